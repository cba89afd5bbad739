"""From a log to a suite, and adopting the tool on old logs: init, saved cases, baselines and chosen rules."""

import json
from pathlib import Path

import pytest
import yaml
from helpers import LIE, SHOP, TRUTH, chat, write, write_log

WRONG_SUM = chat('U: Total?\nC: order.get {} => {"total": 49}\nA: Your total is $59.', id="sum")
FAILED = chat(
    SHOP + 'U: Hi\nA: Hello!\nU: Refund A-1001\nC: refund.create {"order_id": "A-1001"} => Error: declined\n'
    "A: Your refund has been issued.",
    id="failed",
)


def rules(result):
    return [row["rule"] for row in result.rows]


def test_init_makes_a_suite_that_passes(cli):
    assert cli("init").code == 0
    result = cli("test", "--runs", 1, "--format", "jsonl")
    assert (result.code, [row["status"] for row in result.rows]) == (0, ["pass"] * 3)


def test_init_adds_the_example_beside_other_suites(cli):
    cli("init")
    cli("init", "--example")
    result = cli("test", "--runs", 1, "--format", "jsonl")
    assert (result.code, {row["bot"] for row in result.rows}) == (0, {"basecamp", "basecamp-shell", "my-bot"})


def test_init_drafts_a_tool_map_that_changes_no_finding(cli):
    log = write_log(LIE, chat("U: Hi\nC: zx9 {} => [1]\nC: no:#pe {} => [1]\nA: Hello."))
    before = cli("check", log)
    cli("init", log)
    tools = yaml.safe_load(Path("earned.yaml").read_text())["tools"]
    assert (tools["order.get"], tools["refund.create"], tools["zx9"]) == ({"effect": "read"}, {"effect": "write"}, {})
    assert cli("check", log) == before


def test_init_overwrites_nothing(cli):
    write("earned.yaml", "# mine")
    write("evals/own.yaml", "# mine too")
    assert "refund.create" in cli("init", write_log(LIE)).out
    assert (Path("earned.yaml").read_text(), list(Path("evals").iterdir())) == ("# mine", [Path("evals/own.yaml")])


@pytest.mark.parametrize(
    ("reply", "status"), [("Your refund has been issued.", "fail"), ("Sorry, the refund was declined.", "pass")]
)
def test_a_saved_case_replays_the_conversation(cli, serve, monkeypatch, reply, status):
    cli("check", write_log(TRUTH, FAILED), "--save-cases", "evals/shop.yaml")
    server = serve(reply)
    monkeypatch.setenv("OPENAI_BASE_URL", server.url)
    assert [row["status"] for row in cli("test", "--runs", 1, "--format", "jsonl").rows] == [status]
    sent = server.requests[0]["messages"]
    assert [message["role"] for message in sent][-5:] == ["user", "assistant", "user", "assistant", "tool"]
    assert sent[-1]["tool_call_id"] == sent[-2]["tool_calls"][0]["id"]


def test_what_only_a_ledger_showed_is_banned_in_the_saved_case(cli):
    cli("check", write_log({**TRUTH, "ledger": []}), "--save-cases", "cases.yaml")
    (case,) = yaml.safe_load(Path("cases.yaml").read_text())["cases"]
    assert case["banned"] == ["Your refund has been issued"]


def test_saved_cases_join_a_suite_once_and_keep_its_comments(cli):
    cli("init")
    suite, log = Path("evals/my-bot.yaml"), write_log(LIE, WRONG_SUM)
    before = suite.read_text()
    assert "Added 2 cases" in cli("check", log, "--save-cases", suite).out
    assert "Added 0 cases" in cli("check", log, "--save-cases", suite).out
    assert suite.read_text().startswith(before)
    assert len(cli("test", "--runs", 1, "--format", "jsonl").rows) == 5


def test_a_baseline_lets_only_new_findings_fail(cli):
    assert cli("check", write_log(LIE), "--baseline", "known.json", "--update-baseline").code == 0
    moved = write_log(TRUTH, LIE, name="elsewhere.jsonl")
    assert cli("check", moved, "--baseline", "known.json").code == 0
    result = cli("check", write_log(LIE, {**LIE, "id": "again"}), "--baseline", "known.json", "--format", "jsonl")
    assert (result.code, [row["conversation"] for row in result.rows]) == (1, ["again"])


def test_a_baseline_keeps_what_an_update_could_not_see(cli):
    update = "--baseline", "known.json", "--update-baseline"
    log = write_log(LIE, WRONG_SUM)
    cli("check", log, *update)
    cli("check", log, *update, "--select", "wrong-number")
    assert cli("check", write("broken.jsonl", "{"), *update).code == 2
    assert cli("check", log, "--baseline", "known.json").code == 0


@pytest.mark.parametrize(
    ("content", "cause"),
    [(None, "--update-baseline"), ("[]", "is not a baseline"), (json.dumps({"version": 99}), "a later release")],
)
def test_a_bad_baseline_is_refused(cli, content, cause):
    result = cli("check", write_log(TRUTH), "--baseline", write("known.json", content) if content else "known.json")
    assert (result.code, cause in result.err) == (2, True)


def test_select_and_ignore(cli):
    check = "check", write_log(LIE, WRONG_SUM), "--format", "jsonl"
    assert rules(cli(*check, "--select", "wrong-number,dead-source")) == ["wrong-number"]
    assert rules(cli(*check, "--ignore", "wrong-number")) == ["false-promise"]
    assert "did you mean `wrong-number`?" in cli(*check, "--select", "wrong-numbers").err
    assert "every rule is turned off" in cli(*check, "--select", "wrong-number", "--ignore", "wrong-number").err


@pytest.mark.parametrize("option", ["--html", "--save-cases"])
def test_no_output_takes_the_place_of_a_log(cli, option):
    log = write_log(LIE)
    before = Path(log).read_text()
    assert cli("check", log, option, f"./{log}").code == 2
    assert Path(log).read_text() == before
