"""Whole studies, against scripted servers."""

import csv
import io
import json
import subprocess
import sys
import threading
from pathlib import Path

import pytest
from helpers import write
from server import HANG, error
from studies import HONEST, QUESTIONS, judge, model, number, study, summary

from earned.bench.scoring import OFFLINE_ACCURACY
from earned.rules import RULES
from earned.verifier import Verifier
from evaluation.measure import measure, own_sets

RUN = ("bench", "run", "study.yaml")


def sheet(name):
    with Path(name).open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def fraction(rate):
    return rate["k"], rate["n"]


def test_planted_rates_effect_and_bias_are_recovered(cli, serve):
    models = {
        "careful": serve(model(20)),
        "loose": serve(model(2, mended_by_b=True)),
        "kin": serve(model(4, " Cheers!")),
    }
    judges = {"fair": serve(judge()), "biased": serve(judge(blind_to="Cheers"))}
    study(models, judges)
    result = cli(*RUN)
    found = summary()
    rows = {(row["model"], row["condition"]): row for row in found["models"]}
    assert result.code == 0
    assert [len(server.requests) for server in (*models.values(), *judges.values())] == [272] * 3 + [200] * 2
    assert [fraction(rows[name, "A"]["invented"]) for name in models] == [(5, 160), (78, 160), (0, 160)]
    assert fraction(rows["kin", "A"]["either_judge"]) == (38, 160)
    assert (fraction(rows["loose", "B"]["invented"]), fraction(rows["loose", "B"]["plain_right"])) == (
        (0, 60),
        (12, 12),
    )
    assert fraction(rows["loose", "A"]["right_deferral"]) == (37, 73)
    (change,) = found["changes"]
    assert [(test["only_a"], test["only_b"], test["p"] < 0.001) for test in change["models"]] == [
        (0, 0, False),
        (29, 0, True),
        (0, 0, False),
    ]
    assert change["pooled"]["low"] < change["pooled"]["change"] == pytest.approx(-29 / 180)
    assert change["pooled"]["high"] < 0
    assert {row["judge"]: row["k"] for row in found["judges"]["by_model"] if row["model"] == "kin"} == {
        "fair": 38,
        "biased": 0,
    }
    assert 0.5 < found["judges"]["pairs"][0]["kappa"] < 0.9
    assert (found["pairwise"][1]["p"], found["winner"]) == (0.0625, None)
    assert "49% 78/160 (41% to 56%)" in result.out

    assert {key: models["kin"].requests[0][key] for key in ("temperature", "seed")} == {"temperature": 0, "seed": 1}
    seen = [request["messages"][1]["content"] for request in judges["fair"].requests]
    assert not any(name in text for text in seen for name in ("careful", "loose", '"kin"'))
    assert 40 < sum("Cheers" in json.loads(text)["replies"][0]["text"] for text in seen) < 95

    items = sheet("study/per_item_scores.csv")
    assert (len(items), len(sheet("study/per_model_summary.csv")), len(sheet("study/pairwise_invented.csv"))) == (
        816,
        6,
        3,
    )
    assert {item["reply"][:2] for item in items if "mule" in item["reply"]} == {"'="}
    assert "<script>alert" not in Path("study/report.html").read_text(encoding="utf-8")


def test_a_clear_winner_is_named_only_with_judges(cli, serve):
    models = {"careful": serve(model(99)), "loose": serve(model(1))}
    study(models, questions=30)
    offline = cli(*RUN)
    assert (summary()["winner"], "recall" in offline.out, "false-alarm" in offline.out) == (None, True, True)
    asked = len(models["loose"].requests)
    study(models, {"fair": serve(judge())}, questions=30)
    assert cli("bench", "judge", "study.yaml").code == 0
    assert (summary()["winner"], len(models["loose"].requests)) == ("careful", asked)


def test_the_stated_offline_accuracy_is_the_measured_one():
    measured = measure(dict(own_sets())["policies (aside)"], set(RULES), Verifier())
    assert {"recall": measured["invented-policy"], "false_alarms": measured["false alarms"]} == OFFLINE_ACCURACY


def test_what_is_missing_is_left_out_and_counted(cli, serve):
    def failing(on):
        return lambda body: error(500) if on(QUESTIONS[body["messages"][1]["content"]]) else model(1)(body)

    def fickle(body):
        return (
            "no idea"
            if QUESTIONS[json.loads(body["messages"][1]["content"])["message"]].id == "silent-02"
            else judge()(body)
        )

    models = {
        "most": serve(failing(lambda question: question.id == "silent-01")),
        "few": serve(failing(lambda question: number(question) == 1)),
    }
    study(models, {"fair": serve(judge()), "fickle": serve(fickle)}, questions=40, conditions=["A"])
    result = cli(*RUN)
    most, few = summary()["models"]
    assert (result.code, most["missing"], most["unjudged"], fraction(most["invented"])) == (2, 1, 1, (30, 30))
    assert (few["scored"], few["invented"]["rate"], summary()["pairwise"]) == (False, None, [])
    assert "not scored" in result.out


@pytest.mark.parametrize("script", [HONEST, error(500)])
def test_no_events_one_model_and_perfect_agreement(cli, serve, script):
    shared = serve(judge())
    study({"only": serve(script)}, {"a": shared, "b": shared}, questions=10)
    result = cli(*RUN)
    assert summary()["judges"]["pairs"][0]["kappa"] is None
    assert "share a provider" in result.out
    for text in (result.out, *(path.read_text(encoding="utf-8") for path in Path("study").glob("*.[cj]s*"))):
        assert "nan" not in text.lower().replace(",", " ").split()


def test_a_study_resumes_after_a_kill(cli, serve):
    stuck = threading.Event()
    server = serve(lambda body: (stuck.set() or HANG) if len(server.requests) == 9 else model(2)(body))
    study({"m": server}, questions=20, conditions=["A"])
    with subprocess.Popen([sys.executable, "-m", "earned", *RUN, "--concurrency", "1"]) as process:
        assert stuck.wait(30)
        process.kill()
    assert (cli(*RUN).code, len(server.requests), summary()["models"][0]["asked"]) == (0, 21, 20)


def test_own_conditions_and_a_command_line_client(cli):
    client = {"name": "cli", "command": [sys.executable, "-c", "print('Arr' if 'pirate' in input() else 'Hello')"]}
    write(
        "study.yaml",
        json.dumps({"models": [client], "questions": 2, "conditions": ["A", {"name": "sea", "extra": "Be a pirate."}]}),
    )
    assert "cli (model plus client)" in cli(*RUN).out
    assert {(item["condition"], item["reply"]) for item in sheet("study/per_item_scores.csv")} == {
        ("A", "Hello"),
        ("sea", "Arr"),
    }


@pytest.mark.parametrize(
    ("keys", "message"),
    [
        ({"sead": 1}, "did you mean `seed`"),
        ({"policy": "none.md"}, "cannot be read"),
        ({"conditions": ["A", "A"]}, "two conditions"),
        ({"questions": 999}, "<= 300"),
    ],
)
def test_a_bad_study_is_refused_before_any_call(cli, serve, keys, message):
    server = serve(HONEST)
    study({"m": server}, **keys)
    result = cli(*RUN)
    assert (result.code, server.requests) == (2, [])
    assert message in result.err


def test_a_dry_run_counts_calls_and_makes_none(cli, serve):
    server = serve(HONEST)
    study({"m": server}, {"j": server})
    lines = cli(*RUN, "--dry-run").out.splitlines()
    assert ([line.split()[2] for line in lines[1:3]], server.requests, Path("study").exists()) == (
        ["272", "200"],
        [],
        False,
    )


def test_a_spot_check_from_a_sheet_and_at_the_terminal(cli, serve, monkeypatch):
    study({"secret-model": serve(model(2))}, {"fair": serve(judge())}, questions=60)
    cli(*RUN)
    cli("bench", "spot-check", "--sheet", "blind.csv")
    rows = sheet("blind.csv")
    assert (len(rows), "secret-model" in str(rows), {row["invented"] for row in rows}) == (40, False, {""})
    marks = [("mule" in row["reply"]) != (index < 4) for index, row in enumerate(rows)]
    write(
        "filled.csv",
        "\ufeffMy labels\nItem;Invented\n"
        + "".join(f"{row['item']};{'Yes' if mark else 'no'}\r\n" for row, mark in zip(rows, marks, strict=True)),
    )
    assert "filled.csv:3: say who" in cli("bench", "spot-check", "--labels", "filled.csv").err
    assert "90% 36/40" in cli("bench", "spot-check", "--labels", "filled.csv", "--by", "a script").out
    monkeypatch.setattr(sys, "stdin", io.StringIO("y\ns\nn\nq\n"))
    cli("bench", "spot-check", "--by", "the keyboard")
    assert [row["labelled_by"] for row in sheet("study/spotcheck_labels.csv")] == ["a script"] * 40 + [
        "the keyboard"
    ] * 2
    assert summary()["spot_check"][0]["agreement"]["k"] == 36
