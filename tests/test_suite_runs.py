"""Repeats, faults, padding, the store and the outputs, through the real command against a real server."""

import json
import shutil
import signal
import subprocess
import sys
import threading
from pathlib import Path
from xml.etree import ElementTree

import pytest
from server import HANG, Raw, call, completion, error, in_turn
from suites import CASE, SEARCH, counts, steps, suite

from earned.cli import test as bot_test
from earned.cli.common import DATA

JSONL = ("--format", "jsonl", "--concurrency", 1)
QUICK = {"retries": 0, "timeout": 0.2}


@pytest.mark.parametrize(
    ("answers", "threshold", "expected", "code"),
    [
        (["no", "hi"], 80, (4, 1, 0, "pass"), 0),
        (["no", "hi"], 81, (4, 1, 0, "fail"), 1),
        (["no", "no", "hi"], 75, (3, 2, 0, "fail"), 1),
        ([error(500), "hi"], 75, (4, 0, 1, "pass"), 0),
        ([HANG, "no", "hi"], 75, (3, 1, 1, "incomplete"), 2),
        ([Raw(200, "{"), "no", "no", "hi"], 75, (2, 2, 1, "fail"), 1),
        ([completion("hi", finish="length")], 75, (0, 0, 5, "incomplete"), 2),
        ([error(400, code="context_length_exceeded")], 0, (0, 0, 5, "incomplete"), 2),
    ],
)
def test_the_threshold_and_errors_decide_a_case(cli, serve, answers, threshold, expected, code):
    suite(serve(in_turn(*answers)), settings=QUICK)
    result = cli("test", "--threshold", threshold, *JSONL)
    assert (counts(result), result.code) == ([expected], code)


def test_the_threshold_holds_for_each_case_and_repeats_are_real(cli, serve):
    server = serve("hi")
    suite(server, *({**CASE, "name": str(n)} for n in range(9)), {**CASE, "expect": ["bye"]})
    assert [cli("test").code, cli("test").code, len(server.requests)] == [1, 1, 100]


def test_429s_and_500s_are_retried(cli, serve):
    suite(serve(in_turn(error(429), error(500), "hi")))
    assert counts(cli("test", *JSONL)) == [(5, 0, 0, "pass")]


@pytest.mark.parametrize("refusal", [error(429, "out of credit", type="insufficient_quota"), error(401, "out of luck")])
def test_a_refusal_stops_the_run_at_once(cli, serve, refusal):
    server = serve(in_turn("hi", refusal))
    suite(server)
    result = cli("test", *JSONL)
    assert (result.code, len(server.requests), counts(result)) == (2, 2, [(1, 0, 4, "incomplete")])
    assert "out of" in result.err


def test_a_tool_loop_has_a_limit(cli, serve):
    server = serve(call("mail_search"))
    suite(server, tools=[SEARCH], settings={"max_steps": 3})
    assert (counts(cli("test", "--runs", 1, *JSONL)), len(server.requests)) == ([(0, 0, 1, "incomplete")], 3)


def test_concurrency_is_used_and_limited(cli, serve):
    together, inside, most = threading.Barrier(3), [], []

    def script(_):
        inside.append(1)
        together.wait(5)
        most.append(len(inside))
        together.wait(5)
        inside.pop()
        return "hi"

    suite(serve(script))
    assert (cli("test", "--runs", 6, "--concurrency", 3).code, max(most)) == (0, 3)


def tokens(body):
    return sum(len(message["content"]) for message in body["messages"]) // 4


def test_padding_is_sized_seeded_and_neutral(cli, serve):
    server = serve("hi")
    suite(
        server,
        {**CASE, "user": "Any heartbeat or voice note about the pond?"},
        settings={"context_window": 262144, "system": "Be brief."},
    )
    cli("test", "--runs", 2, "--padding-pct", 50)
    first, second = server.requests
    system, *padding, question = first["messages"]
    assert first == second
    assert 130_000 < tokens(first) < 132_000
    assert (system["content"], question["role"]) == ("Be brief.", "user")
    assert [message["role"] for message in padding] == ["user", "assistant"] * (len(padding) // 2)
    assert not any(word in json.dumps(padding).lower() for word in ("heartbeat", "voice", "note", "pond"))


def test_a_sweep_names_what_decays_and_where(cli, serve):
    suite(
        serve(lambda body: "hi" if tokens(body) < 6000 else "what"),
        CASE,
        {**CASE, "name": "steady", "expect": ["h"]},
        settings={"context_window": 10000},
    )
    result = cli("test", "--padding-pct", "0,25,50,75,90")
    assert result.code == 1
    assert [line for line in result.out.splitlines() if "Decays" in line] == ["Decays: office: greets at 75% padding"]


@pytest.mark.parametrize(("window", "truncated"), [(10**6, []), (4096, [50, 75, 90]), (14000, [90])])
def test_silent_truncation_is_marked(cli, serve, window, truncated):
    suite(
        serve(lambda body: completion("hi", prompt_tokens=min(window, tokens(body) + 20))),
        settings={"context_window": 18000},
    )
    result = cli("test", "--runs", 1, "--padding-pct", "0,20,50,75,90", *JSONL)
    assert [
        row["padding_pct"] for row in result.rows if row["truncated"] and row["status"] == "incomplete"
    ] == truncated
    assert result.code == (2 if truncated else 0)


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_run_that_is_stopped_half_way_resumes(cli, serve, how):
    stuck, model = threading.Event(), steps(call("mail_search"), "hi")

    def script(body):
        if len(server.requests) == 6:
            stuck.set()
            return HANG
        return model(body)

    server = serve(script)
    suite(server, tools=[SEARCH])
    with subprocess.Popen(
        [sys.executable, "-m", "earned", "test", *map(str, JSONL)], stdout=subprocess.PIPE, stderr=subprocess.PIPE
    ) as process:
        assert stuck.wait(30)
        process.send_signal(how)
        out, _ = process.communicate(timeout=30)
    if how == signal.SIGINT:
        assert (process.returncode, json.loads(out)["passed"]) == (2, 2)
    result = cli("test", "--resume", *JSONL)
    assert (counts(result), len(server.requests)) == ([(5, 0, 0, "pass")], 11)
    assert "25 completion" not in result.err
    assert "50 completion tokens" in result.err


def test_a_changed_suite_is_not_resumed(cli, serve):
    server = serve("hi")
    suite(server)
    cli("test")
    suite(server, settings={"system": "New prompt"})
    result = cli("test", "--resume")
    assert result.code == 2
    assert "differs in suites" in result.err


def test_a_baseline_shows_what_got_worse_and_better(cli, serve):
    server = serve("hi")
    suite(server, CASE, {**CASE, "name": "parts", "expect": ["bye"]}, {**CASE, "name": "same", "expect": []})
    cli("test")
    server.script = lambda _: "bye"
    changes = cli("test", "--baseline", 1).out.partition("Against run 1:\n")[2].partition("\n\n")[0]
    assert changes.splitlines() == [
        "  worse   office: greets: 5/5 pass -> 0/5 fail",
        "  better  office: parts: 0/5 fail -> 5/5 pass",
    ]


def test_a_failure_shows_its_transcript_and_span_safely(cli, serve):
    suite(serve("hi, \x1b[2J<it> seems so"), {**CASE, "banned": ["seems"]}, {**CASE, "name": "fine"})
    result = cli("test", "--junit", "out/junit.xml")
    assert "user | Hello" in result.out
    assert " ^^^^^\n" in result.out
    assert "\x1b" not in result.out
    root = ElementTree.parse("out/junit.xml").getroot()
    assert (root.get("tests"), root.get("failures")) == ("2", "1")
    assert "<it> seems" in root.find(".//failure").text


@pytest.mark.parametrize(
    ("tool", "dead"), [(SEARCH, False), ({**SEARCH, "when": [{"with": {"q": "label:leads"}, "returns": [1]}]}, True)]
)
def test_a_query_that_never_finds_anything_is_a_dead_source(cli, serve, tool, dead):
    suite(serve(steps(call("mail_search", q="label:lead"), "hi")), tools=[tool])
    assert ("dead-source" in cli("test").out) == dead


@pytest.mark.parametrize(
    ("arguments", "rows"),
    [
        ("", 12),
        ("basecamp", 12),
        ("--category leads basecamp", 2),
        ("--runs 10 --threshold 80", 12),
        ("--padding-pct 50 basecamp", 12),
        ("--padding-pct 0,25,50,75,90 basecamp --category meetings", 10),
    ],
)
def test_the_example_runs_offline(cli, arguments, rows):
    Path("evals").mkdir()
    shutil.copy(DATA / "basecamp.yaml", "evals")
    result = cli(*arguments.split(), "--format", "jsonl", command=bot_test)
    assert (result.code, len(result.rows)) == (0, rows)


@pytest.mark.parametrize(("option", "summary"), [(["--earned"], "1 failed, 1 passed"), ([], "no tests ran")])
def test_pytest_collects_suites_when_asked(serve, option, summary):
    suite(serve("hi"), CASE, {**CASE, "name": "parts", "expect": ["bye"]})
    assert summary in subprocess.run([sys.executable, "-m", "pytest", *option], capture_output=True, text=True).stdout
