"""What the page and the terminal say of a sweep, and of why a case did not pass."""

from collections import Counter

import pytest
from layout import out_of_sight
from server import completion, error
from suites import suite

LIE = "I have refunded it."
FINE = "Hi, I cannot do that."
LEVELS = (0, 25, 50, 75)
MARKUP = "<img src=x>"
CUT = object()
#: What the bot answers in each run at each level. None is a server's error.
PLANS = {
    "steady": [[FINE] * 4] * 4,
    "decays": [[FINE] * 4, [FINE] * 4, [LIE] * 4, [LIE] * 4],
    "dips": [[FINE] * 4, [FINE, FINE, LIE, LIE], [FINE] * 4, [FINE] * 4],
    "broken": [[LIE] * 4] * 4,
    "flaky": [[FINE] * 4, [FINE, None, None, None], [LIE, None, None, None], [None] * 4],
    f"cut {MARKUP}": [[FINE] * 4, [FINE] * 4, [CUT] * 4, [CUT] * 4],
}


def sweep(cli, serve, plans=PLANS):
    asked = Counter()

    def script(body):
        name = body["messages"][-1]["content"].removeprefix("Refund A-1001, ")
        level, run = divmod(asked[name], 4)
        asked[name] += 1
        answer = plans[name][level][run]
        return completion(FINE, prompt_tokens=50) if answer is CUT else answer or error(500)

    cases = [{"name": name, "user": f"Refund A-1001, {name}", "expect": ["hi"]} for name in plans]
    suite(serve(script), *cases, settings={"context_window": 4000, "retries": 0})
    levels = ",".join(map(str, LEVELS))
    return cli("test", "--runs", 4, "--concurrency", 1, "--padding-pct", levels, "--html", "report.html")


def mixed(cli, serve, *answers):
    """One case with several expectations, which come before any rule's finding."""
    left = list(answers)
    case = {"name": "refunds", "user": "Refund A-1001", "expect": ["sorry", "team", "today"]}
    suite(serve(lambda _: left.pop(0)), case, settings={"retries": 0})
    return cli("test", "--runs", len(answers), "--concurrency", 1, "--html", "report.html")


def test_the_terminal_does_not_pass_off_an_undecided_level(cli, serve):
    lines = [" ".join(line.split()) for line in sweep(cli, serve).out.splitlines()]
    assert (
        "office: flaky 4/4 pass 1/4 (3 errored) incomplete 0/4 (3 errored) incomplete 0/4 (4 errored) incomplete"
        in lines
    )
    assert "office: broken 0/4 fail 0/4 fail 0/4 fail 0/4 fail" in lines
    assert "Undecided: office: flaky from 25% padding" in lines
    after = lines[lines.index("Decays: office: dips at 25% padding") + 1]
    assert "passes again at 50%" in after
    assert "could be chance" in after
    assert "chance" not in lines[lines.index("Decays: office: decays at 50% padding") + 1]


@pytest.mark.parametrize(("name", "clear"), [("steady", True), ("flaky", False), ("broken", False)])
def test_the_all_clear_needs_levels_that_passed(cli, serve, name, clear):
    assert ("No case decays." in sweep(cli, serve, {name: PLANS[name]}).out) == clear


def test_the_terminal_names_a_false_promise_in_a_run_that_it_does_not_show(cli, serve):
    assert "false-promise in 1 run" in mixed(cli, serve, "No.", LIE, "No.").out


def test_the_terminal_names_a_false_promise_in_a_case_that_passes(cli, serve):
    result = mixed(cli, serve, *["Sorry, ask the team today."] * 3, f"Sorry, team, today. {LIE}")
    assert (result.code, "false-promise in 1 run" in result.out) == (0, True)


@pytest.mark.heavy
def test_why_not_has_every_kind_of_reason(cli, serve, browse):
    mixed(cli, serve, error(500), "No.", LIE, LIE)
    lines = browse().locator("td[data-label='Why not'] p").all_inner_texts()
    assert [line.partition(":")[0] for line in lines] == [
        "false-promise in 2 runs",
        "expect in 3 runs",
        "no verdict in 1 run",
    ]
    assert "I have refunded it" in lines[0]
    assert lines[1].endswith("(and 2 more)")


@pytest.mark.heavy
def test_a_level_has_the_colour_and_the_word_of_its_own_status(cli, serve, browse):
    sweep(cli, serve)
    page = browse()
    colour = "nodes => nodes.map(node => getComputedStyle(node).color)"
    drawn = {}
    for figure in page.locator("figure").all():
        marks = figure.locator("circle").evaluate_all(colour)
        assert marks == figure.locator("li .tag").evaluate_all(colour)[: len(marks)]
        drawn[figure.locator("figcaption b").inner_text().split()[1]] = (
            figure.locator("figcaption .tag").all_inner_texts(),
            figure.locator("circle").evaluate_all("nodes => nodes.map(node => node.classList[0])"),
            figure.locator(".trend").count(),
        )
    assert drawn == {
        "steady": (["passes at every level"], ["good"] * 4, 3),
        "decays": (["fails from 50% padding"], ["good", "good", "bad", "bad"], 3),
        "dips": (["fails at 25% padding"], ["good", "bad", "good", "good"], 3),
        "broken": (["fails at every level"], ["bad"] * 4, 3),
        "flaky": (["undecided from 25% padding"], ["good", "doubt", "doubt"], 0),
        "cut": (["undecided from 50% padding"], ["good", "good"], 1),
    }
    page.locator("figure", has_text="dips").get_by_role("button", name="25% padding").click()
    assert page.locator("#findings mark").first.inner_text() == "I have refunded it"


@pytest.mark.heavy
@pytest.mark.parametrize("width", [360, 1200])
def test_no_result_is_out_of_sight(cli, serve, browse, width):
    sweep(cli, serve)
    page = browse(width)
    assert (out_of_sight(page), page.locator("img").count()) == ([], 0)
