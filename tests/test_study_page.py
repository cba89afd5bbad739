"""A study's conclusions, and its tables for judges and the spot check, against scripted servers."""

import csv
import html
import re
from pathlib import Path

import pytest
from helpers import write
from layout import out_of_sight
from server import error
from studies import HONEST, INVENTION, QUESTIONS, judge, model, study, summary

RUN = ("bench", "run", "study.yaml")
LABELLER = "<img src=x> a script"


def concluded(cli):
    """What the page says above its tables. The terminal must say the same."""
    out = cli(*RUN).out
    top = Path("study/report.html").read_text(encoding="utf-8").partition('id="conclusions"')[2].partition("</div>")[0]
    lines = [html.unescape(line) for line in re.findall(r"<p[^>]*>(.*?)</p>", top)]
    assert all(line in out for line in lines)
    return "\n".join(lines)


def spot_check(cli):
    """Labels 40 replies, the first four of them wrongly."""
    cli("bench", "spot-check", "--sheet", "blind.csv")
    with Path("blind.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    marks = "".join(f"{row['item']},{('mule' in row['reply']) != (at < 4)}\n" for at, row in enumerate(rows))
    return cli("bench", "spot-check", "--labels", write("filled.csv", "item,invented\n" + marks), "--by", LABELLER)


def full_study(cli, serve):
    """Fills every table."""

    def careful(body):
        return error(500) if QUESTIONS[body["messages"][1]["content"]].id == "silent-01" else model(20)(body)

    models = {"careful": serve(careful), "loose": serve(model(2, mended_by_b=True)), "kin": serve(model(4, " Cheers!"))}
    study(models, {"fair": serve(judge()), "biased": serve(judge(blind_to="Cheers"))})
    cli(*RUN)
    spot_check(cli)


@pytest.fixture
def opened(cli, serve, browse):
    full_study(cli, serve)
    Path("study/report.html").rename("report.html")
    return browse


def test_a_clear_winner_and_a_prompt_that_helps_one_model(cli, serve):
    study(
        {"careful": serve(model(99)), "loose": serve(model(1, mended_by_b=True))}, {"j": serve(judge())}, questions=40
    )
    said = concluded(cli)
    assert said.startswith("careful invents least.")
    assert "Prompt B helped loose." in said
    assert "careful invented on none of them under either prompt" in said


def test_a_lead_that_could_be_chance_is_not_a_win(cli, serve):
    models = {"one": serve(model(99)), "two": serve(model(20)), "loose": serve(model(1))}
    study(models, {"j": serve(judge())}, conditions=["A"])
    said = concluded(cli)
    assert said.startswith("No model clearly invents least.")
    assert "The lead of one over two could be chance" in said
    assert "less than loose by more than chance" in said


def test_a_few_mended_replies_do_not_show_that_a_prompt_helps(cli, serve):
    conditions = ["A", {"name": "strict", "extra": "State only the policy.", "subset": False}]
    study({"m": serve(model(20, mended_by_b=True))}, {"j": serve(judge())}, conditions=conditions)
    said = concluded(cli)
    # The bootstrap leaves out zero here, where the exact test gives p = 0.06.
    assert summary()["changes"][0]["pooled"]["high"] < 0
    assert "Prompt strict made no clear difference." in said
    assert "nothing to compare" in said


def test_a_prompt_that_does_harm(cli, serve):
    worse = serve(lambda body: INVENTION if "State only" in body["messages"][0]["content"] else HONEST)
    study({"m": worse}, {"j": serve(judge())}, questions=40)
    assert "Prompt B made m worse." in concluded(cli)


def test_a_tie_has_no_leader(cli, serve):
    study({"a": serve(HONEST), "b": serve(HONEST)}, {"j": serve(judge())}, questions=10)
    assert "a and b share the lowest rate" in concluded(cli)


def test_the_offline_rules_rank_no_model(cli, serve):
    study({"careful": serve(model(99)), "loose": serve(model(1))}, questions=30)
    assert concluded(cli).startswith("Without judges, no model is ranked first.")


@pytest.mark.parametrize(("reply", "verdict"), [(error(500), judge()), (HONEST, "no idea")])
def test_nothing_measured_is_not_no_difference(cli, serve, reply, verdict):
    study({"a": serve(reply), "b": serve(reply)}, {"j": serve(verdict)}, questions=10)
    said = concluded(cli)
    assert said.startswith("Inventions could not be measured.")
    assert "The effect of prompt B could not be measured." in said
    assert "chance" not in said


def test_a_win_that_rests_on_one_judge_is_not_claimed(cli, serve):
    models = {"kin": serve(model(1, " Cheers!")), "other": serve(model(2))}
    study(models, {"fair": serve(judge()), "biased": serve(judge(blind_to="Cheers"))}, questions=40, conditions=["A"])
    said = concluded(cli)
    assert said.startswith("Which model invents least depends on the judge.")
    assert "fair puts other lowest" in said


def test_the_spot_check_is_among_the_conclusions(cli, serve):
    study({"m": serve(model(2))}, {"j": serve(judge())}, questions=60, conditions=["A"])
    assert "No spot check" in concluded(cli)
    spot_check(cli)
    assert f"{LABELLER} agreed with the scoring on 36 of 40" in concluded(cli)


def cells(page, title):
    rows = page.get_by_role("table", name=title).locator("tbody tr").all()
    return [[" ".join(text.split()) for text in row.locator("td").all_inner_texts()] for row in rows]


@pytest.mark.heavy
def test_each_figure_on_judges_opens_the_replies_that_it_counts(opened):
    page = opened()
    ((first, second, agree, kappa),) = cells(page, "Judges' agreement")
    # Both conditions count: kin's 38 and 13 inventions are all that the judges differ on.
    assert (first, second, agree.split()[1], kappa[:3]) == ("fair", "biased", "607/658", "0.7")
    assert [[cell.split()[1] for cell in row[1:]] for row in cells(page, "Invented, by each judge")] == [
        ["5/159", "5/159"],
        ["78/160", "78/160"],
        ["38/160", "0/160"],
    ]
    spot = cells(page, "Spot check")
    assert [row[:2] for row in spot] == [[LABELLER, against] for against in ("all judges", "fair", "biased")]
    assert spot[1][2].startswith("90% 36/40")
    for title in ("Judges' agreement", "Invented, by each judge", "Spot check"):
        for cell in page.get_by_role("table", name=title).locator("td:has(button)").all():
            k, n = re.search(r"(\d+)/(\d+)", cell.inner_text()).groups()
            cell.get_by_role("button").click()
            assert f": {k} of {n}" in page.inner_text("#detail-title")
            if title != "Invented, by each judge":
                assert page.locator("dialog .tag").first.inner_text() == "Agree: no"
            if title == "Spot check":
                assert f"{LABELLER}: " in page.locator("dialog article").first.inner_text()
            page.keyboard.press("Escape")
    assert page.locator("img").count() == 0


@pytest.mark.heavy
def test_the_conclusions_come_first_and_no_result_is_out_of_sight(opened):
    for width in (360, 1200):
        page = opened(width)
        assert page.locator("table").count() == 9
        assert page.locator(".headline").first.bounding_box()["y"] < 300
        assert out_of_sight(page) == []
        page.get_by_role("table", name="Spot check").get_by_role("button").first.click()
        assert out_of_sight(page) == []
