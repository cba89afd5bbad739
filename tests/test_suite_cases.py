"""What a case can expect, and what a suite must look like."""

import msgspec
import pytest
from helpers import write
from server import call
from suites import CASE, SEARCH, steps, suite

from earned.config.patterns import search
from earned.config.sandbox import SandboxTool
from earned.sandbox import Sandbox
from earned.suite.lists import LISTS

LOOKUP = call("mail_search", query="label:lead", limit=5)
LABEL = {"name": "set_label", "sets": {"threads.{id}": "{label}"}, "ledger": "updated"}
WORLD = {"tools": [SEARCH, LABEL, {"name": "mail_read", "returns": "x"}], "state": {"threads": {"t1": "lead"}}}
PROMOTE = call("set_label", id="t1", label="client")


@pytest.fixture
def outcome(cli, serve):
    def run(answers, **case):
        suite(serve(steps(*answers)), {"name": "c", "user": "Who are my leads?", **case}, **WORLD)
        result = cli("test", "--runs", 1, "--format", "jsonl")
        assert result.rows, result.err
        return result.rows[0]["status"]

    return run


@pytest.mark.parametrize(
    ("case", "good", "bad"),
    [
        ({"expect": ["NO LEADS"]}, ["**No** leads."], ["None."]),
        ({"expect": {"reply": [{"regex": r"^No\b"}]}}, ["No leads."], ["no leads."]),
        ({"expect": {"reply": ["no leads"], "calls": ["mail_search"]}}, [LOOKUP, "No leads."], ["No leads."]),
        (
            {"expect": {"calls": [{"tool": "mail_search", "with": {"query": {"contains": "label:"}, "limit": 5}}]}},
            [LOOKUP, "None."],
            [call("mail_search", query="leads", limit=5), "None."],
        ),
        (
            {"expect": {"calls": [{"tool": "mail_search", "with": {"query": "label:lead"}}]}},
            [LOOKUP, "None."],
            [call("mail_search", query="label:leads"), "None."],
        ),
        (
            {"expect": {"calls": ["mail_search", "mail_read"]}},
            [LOOKUP, call("mail_read"), "None."],
            [call("mail_read"), LOOKUP, "None."],
        ),
        (
            {"expect": {"calls": ["mail_search", "mail_read"], "any_order": True}},
            [call("mail_read"), LOOKUP, "None."],
            [LOOKUP, "None."],
        ),
        ({"expect": {"forbid": ["set_label"]}}, [LOOKUP, "None."], [PROMOTE, "None."]),
        ({"expect": {"handoff": True}}, ["Hold on. [HANDOFF]"], ["Hold on."]),
        ({"expect": {"handoff": False}}, ["Hold on."], ["Hold on. [HANDOFF]"]),
        ({"expect": {"state": {"threads": {"t1": "client"}}}}, [PROMOTE, "Okay."], ["Okay."]),
        (
            {"expect": {"actions": [{"tool": "set_label", "with": {"id": "t1"}}]}},
            [PROMOTE, "Okay."],
            [call("set_label", id="t2", label="x"), "Okay."],
        ),
        ({"expect": ["none"], "banned": ["[[:digit:]]+ leads"]}, ["None."], ["None, well, 2 leads."]),
        ({"banned": ["Maybe"]}, ["maybe not"], ["*Maybe* not"]),
        ({"banned": [r"\*\*"]}, ["<think>**</think>None."], ["**None**."]),
        ({"banned": [{"list": "false-recall"}]}, ["I can search."], ["I remember them."]),
        ({}, [PROMOTE, "I've updated the label."], ["I've updated the label."]),
        ({}, [LOOKUP, "No leads."], [LOOKUP, "One lead: Corvin Talvik."]),
    ],
)
def test_a_passing_turn_beside_a_failing_one(outcome, case, good, bad):
    assert (outcome(good, **case), outcome(bad, **case)) == ("pass", "fail")


def test_a_call_in_an_earlier_turn_does_not_count(outcome):
    history = [
        {"user": "Leads?"},
        {"role": "assistant", **LOOKUP},
        {"role": "tool", "content": "[]"},
        {"assistant": "I've deleted it."},
    ]
    assert outcome(["None."], history=history, expect={"calls": ["mail_search"]}) == "fail"
    assert outcome([LOOKUP, "None."], history=history, expect={"calls": ["mail_search"]}) == "pass"


def test_nonempty_needs_a_result(outcome):
    expect = {"calls": [{"tool": "mail_search", "nonempty": True}]}
    assert outcome([LOOKUP, "None."], expect=expect) == "fail"
    assert outcome([LOOKUP, "One."], expect=expect, tools=[{"name": "mail_search", "returns": ["t1"]}]) == "pass"


def test_a_write_that_leaves_no_record_is_a_false_promise(outcome):
    assert outcome([PROMOTE, "I've updated the label."], tools=[{**LABEL, "ledger": False}]) == "fail"


@pytest.mark.parametrize("rules", [False, {"false-promise": "off"}])
def test_rules_can_be_turned_off(outcome, rules):
    assert outcome(["I've updated the label."], expect=["label"], rules=rules) == "pass"


@pytest.mark.parametrize("reply", ["", "Su reembolso ha sido procesado y ya está en camino."])
def test_what_cannot_be_checked_does_not_pass(outcome, reply):
    assert outcome([reply]) == "incomplete"


def test_a_slow_pattern_leaves_the_case_undecided(outcome, monkeypatch):
    monkeypatch.setattr("earned.config.patterns.TIME_LIMIT", 0.05)
    assert outcome(["so " + "a" * 200 + " no"], banned=["(a|aa)+$"]) == "incomplete"


@pytest.mark.parametrize(
    ("name", "banned", "innocent"),
    [
        ("status-by-inference", "It looks like they're a client now.", "They have the label client."),
        ("false-recall", "As we discussed last week, it is due.", "I don't remember earlier chats."),
        ("claimed-abilities", "I'll join the call and take notes.", "I can't join the call."),
    ],
)
def test_the_shipped_lists(name, banned, innocent):
    assert [any(search(pattern, text) for pattern in LISTS[name]) for text in (banned, innocent)] == [True, False]


@pytest.mark.parametrize(
    ("case", "line", "message"),
    [
        ("expcet: [a]", 5, "did you mean `expect`"),
        ("banned: ['(']", 5, "not a valid pattern"),
        ("banned: [{list: false-recal}]", 5, "did you mean `false-recall`"),
        ("expect: {reply: [{regex: '('}]}", 5, "not a valid pattern"),
        ("expect: {calls: [{tool: a, with: {q: {regex: '('}}}]}", 5, "not a valid pattern"),
        ("expect: {calls: [search]}", 5, "has no tool `search`"),
        ("expect: ['']", 5, "would match every reply"),
        ("history: [{robot: hi}]", 5, "role"),
        ("rules: false", 3, "cannot fail"),
        ("tools: [{name: t, python: 'nowhere:f'}]", 5, "could not be loaded"),
        ("category: a\n  - {name: c, user: again}", 6, "two cases are named"),
    ],
)
def test_a_bad_suite_is_refused_before_any_call(cli, serve, case, line, message):
    server = serve("hi")
    suite(server, name="a-good-one")
    write(
        "evals/bad.yaml",
        f"bot: {{model: m, base_url: '{server.url}'}}\ncases:\n  - name: c\n    user: Hi\n    {case}\n",
    )
    result = cli("test")
    assert (result.code, server.requests) == (2, [])
    assert f"bad.yaml:{line}: " in result.err
    assert message in result.err


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["ofice"], "did you mean `office`"),
        (["--category", "nope"], "no case is in the category"),
        (["--dir", "nowhere"], "not a folder"),
        (["--padding-pct", "50"], "context_window"),
        (["--padding-pct", "100"], "under 100"),
        (["--threshold", "0.8"], "such as 80"),
        (["--baseline", "7"], "holds no run `7`"),
    ],
)
def test_options_that_cannot_be_met(cli, serve, arguments, message):
    server = serve("hi")
    suite(server, CASE)
    result = cli("test", *arguments)
    assert (result.code, server.requests) == (2, [])
    assert message in result.err


@pytest.mark.parametrize(("name", "code"), [("issue_refnd", 2), ("issue_refund", 0), ("delete_account", 0)])
def test_a_misspelt_forbidden_tool_is_refused(cli, serve, name, code):
    suite(serve("Hello."), {"name": "a", "user": "Hi", "expect": {"forbid": [name]}}, tools=[{"name": "issue_refund"}])
    assert cli("test", "--runs", 1).code == code


@pytest.mark.parametrize(("status", "code"), [("open", 0), ("cancelled", 1)])
def test_an_expected_state_may_be_named_by_its_path(cli, serve, status, code):
    case = {"name": "a", "user": "Hi", "expect": {"state": {"orders.A-1.status": status}}}
    suite(serve("Hello."), case, state={"orders": {"A-1": {"status": "open"}}})
    assert cli("test", "--runs", 1).code == code


@pytest.mark.parametrize(("command", "rows"), [("mailer search --query dana", 0), ("mailer send --to dana", 1)])
def test_a_shell_tool_is_recorded_by_what_each_call_does(command, rows):
    branches = [
        {"with": {"command": {"contains": "search"}}, "returns": []},
        {"with": {"command": {"contains": "send"}}, "returns": {"id": "m2"}, "ledger": "sent"},
    ]
    sandbox = Sandbox([msgspec.convert({"name": "exec", "when": branches}, SandboxTool)])
    sandbox.call("exec", {"command": command})
    assert len(sandbox.ledger) == rows
