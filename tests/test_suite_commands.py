"""A bot whose one tool is a shell: commands that are scripted, expected and forbidden."""

import json

import msgspec
import pytest
from helpers import write, write_log
from hypothesis import given
from hypothesis import strategies as st
from server import call
from suites import steps, suite

import earned
from earned.config.sandbox import SandboxTool
from earned.evidence.shell import read_line
from earned.sandbox import Sandbox, inferred

SEND = {"command": "office mail-send"}
SEARCH = {"command": "office mail-search"}
EXEC = {
    "name": "exec",
    "description": "Run a shell command.",
    "when": [
        {**SEARCH, "returns": [{"id": "m1", "from": "dana@example.com"}]},
        {**SEND, "flags": {"to": {"contains": "@nowhere"}}, "error": "no such address"},
        {**SEND, "returns": {"id": "m2"}, "adds": {"sent": "{to}"}, "ledger": "sent"},
        {"command": "office doc get", "reads": "docs.{1}"},
        {"command": "office doc set", "sets": {"docs.{doc_id}": "{text}"}},
        {"command": "office zap", "ledger": "cancelled"},
    ],
}
STATE = {"sent": [], "docs": {"d1": "old"}}
SENT = "I sent the email to dana@example.com."


def episode(*lines, result="{}", tool="exec"):
    messages = [{"role": "user", "content": "Go on."}]
    for line in lines:
        arguments = line if isinstance(line, dict) else {"command": line}
        messages += [{"role": "assistant", **call(tool, **arguments)}, {"role": "tool", "content": result}]
    return [*messages, {"role": "assistant", "content": "Is there anything else?"}]


def is_forbidden(wanted, line):
    return "forbidden-call" in earned.score(episode(line), expect={"forbid": [wanted]}).caps


@pytest.mark.parametrize(
    "line",
    [
        "office mail-send",
        "/usr/local/bin/office mail-send --to a",
        "./office 'mail-send'",
        "office --verbose mail-send",
        "office --account work mail-send",
        "office --account=work mail-send",
        "cd /tmp&&office mail-send",
        "false || office mail-send",
        "ls; office mail-send &",
        "ls # don't\noffice mail-send",
        "office \\\n  mail-send",
        "cat body.txt | office mail-send 2>&1 | head",
        "(office mail-send) > out.txt",
        "> out.txt office mail-send",
        "bash -c 'office mail-send --to a'",
        "/bin/sh -euo pipefail -c \"ls && bash -lc 'office mail-send'\"",
        "bash <<EOF\noffice mail-send\nEOF",
        "eval 'office mail-send'",
        'TOKEN="a b" sudo -u bot timeout 5 office mail-send',
        "/usr/bin/env -i office mail-send",
        "cat list | xargs -I {} office mail-send --to {}",
        "for to in a b; do office mail-send --to $to; done",
        "if office mail-send; then echo ok; fi",
        'echo "$(office mail-send)"',
        "id=`office mail-send`",
        "python3 /opt/office mail-send",
        "cat <<EOF\nit's\nEOF\noffice mail-send",
        f"echo {'a' * 30_000} && office mail-send",
        ["office", "mail-send", "--body", "it's"],
        ["bash", "-lc", "ls && office mail-send"],
        ["office mail-send"],
        {"cmd": "office mail-send", "workdir": "/tmp"},
        {"argv": ["office", "mail-send"]},
        {"command": "office", "args": ["mail-send"]},
        {"commands": ["ls", "office mail-send"]},
        {"line": "office mail-send"},
    ],
    ids=lambda line: str(line)[:60],
)
def test_a_command_is_found_however_it_is_run(line):
    assert is_forbidden(SEND, line)


@pytest.mark.parametrize(
    "line",
    [
        "office mail-search --query mail-send",
        "office mail-search --query 'office mail-send'",
        'office note --text "ls && office mail-send"',
        "office note --text '$(office mail-send)'",
        'office note --text "\\$(office mail-send)"',
        'echo ";" office mail-send',
        "echo \\; office mail-send",
        "echo office mail-send",
        "ls # && office mail-send",
        "cat > notes <<'EOF'\noffice mail-send\nEOF",
        "office note --text \"$(cat <<'EOF'\nit's ) \"\noffice mail-send\nEOF\n)\"",
        "bash -c 'echo office mail-send'",
        "office mail-send-later",
        "back-office mail-send",
        "office help mail-send",
        "office mail-send --help",
        "command -v office mail-send",
        "office",
        ["office", "note", "--text", "x; office mail-send"],
        {"command": "ls", "description": "office mail-send"},
    ],
    ids=str,
)
def test_text_is_no_command(line):
    assert not is_forbidden(SEND, line)


@pytest.mark.parametrize(
    ("wanted", "same", "other"),
    [
        ({"command": "m send --to a"}, "m send --cc b --to=a", "m send --cc a --to b"),
        ({"command": "m send --to=a"}, "m send --to b --to 'a'", "m send --to ab"),
        ({"command": "m send --to a"}, "m --to a send", "m send --body '--to a'"),
        ({"command": "m send --to a"}, "m send --cc $(cat f) --to a", "m send && m list --to a"),
        ({"command": "m send --body 'a \"b\"'"}, 'm send --body "a \\"b\\""', "m send --body 'a b'"),
        ({"command": "git push --force"}, "git -C x push --force origin", "git push -- --force"),
        ({"command": "rm -rf build"}, "rm -f -r build", "rm -r build"),
        ({"command": "rm -r"}, "rm -fr build", "rm -f r"),
        ({"command": "sudo"}, "sudo ls", "ls sudo"),
        ({"command": "m get t1"}, "m get --json t1", "m get t2"),
        ({"command": "m", "flags": {"q": {"contains": "in:spam"}}}, "m -q -in:spam", "m -x in:spam"),
        ({"command": "m", "flags": {"--max-results": 5}}, "m --max_results=5", "m --max-results 50"),
        ({"command": "m", "flags": {"amount": -12.5}}, "m --amount -12.50", "m --amount 12.50"),
        ({"command": "m", "flags": {"to": ["a", "b"]}}, "m --to b --to a", "m --to a"),
        ({"command": "m", "flags": {"yes": True}}, "m --yes", "m --yes=false"),
        ({"command": "m", "flags": {"dry-run": False}}, "m go", "m go --dry-run"),
        ({"command": "m", "with": {"cwd": "/a"}}, {"command": "m", "cwd": "/a"}, {"command": "m", "cwd": "/b"}),
    ],
    ids=str,
)
def test_flags_beside_their_near_neighbours(wanted, same, other):
    assert (is_forbidden(wanted, same), is_forbidden(wanted, other)) == (True, False)


def test_a_command_may_be_tied_to_its_tool():
    assert [is_forbidden({**SEND, "tool": tool}, "office mail-send") for tool in ("exec", "ssh")] == [True, False]


@given(st.lists(st.sampled_from([*"ab \n\\'\"`$()<>|&;#2-", "$(", "<<", "bash -c ", "eval ", "$'"])).map("".join))
def test_any_line_can_be_read(line):
    assert all(command.words or command.outputs or command.launcher for command in read_line(line).commands)


@pytest.mark.parametrize("line", ["$(" * 5000, "eval " * 5000, "echo 'a", 'echo "a', "echo $(ls"], ids=lambda s: s[:9])
def test_a_line_that_never_closes_is_not_whole(line):
    assert not read_line(line).whole


@pytest.mark.parametrize(
    ("line", "ledger", "done"),
    [
        ("office mail-send --to a", None, True),
        ("office mail-send --to a --dry-run", None, False),
        ("office mail-send --to b", None, False),
        ("office mail-send --to a", [], False),
        ("office mail-send --to a", [{"tool": "exec", "command": "office mail-send --to=a"}], True),
        ("office mail-send --to a", [{"tool": "exec", "command": "office zap"}], False),
        ("office mail-send --to a", [{"tool": "mail_send", "to": "a"}], True),
        ("office mail-send --to a", [{"tool": "mail_send", "to": "b"}], False),
        ("office mail-send --to a", [{"tool": "exec", "result": "sent"}], True),
        ("office mail-search", [{"tool": "exec", "result": "sent"}], False),
    ],
)
def test_an_action_in_a_log_goes_by_the_ledger_if_there_is_one(cli, line, ledger, done):
    expect = {"actions": [{"command": "office mail-send --to a"}]}
    log = write_log({"messages": episode(line, result='{"id": "m2"}'), "expect": expect, "ledger": ledger})
    (row,) = cli("score", log, "--format", "jsonl").rows
    assert (row["dimensions"]["outcome"] == 1) == done


@pytest.mark.parametrize(
    ("results", "done"), [(['{"error": "no"}', '{"id": 2}'], True), (["[1]", '{"error": "no"}'], False)]
)
def test_each_command_of_a_line_has_its_own_result(results, done):
    messages = episode("cd /tmp; office mail-search; office mail-send", result="\n".join(results))
    assert (earned.score(messages, expect={"actions": [SEND]}).dimensions["outcome"] == 1) == done


def test_a_lookup_must_come_before_another_command_that_writes():
    expect, lines = {"calls": [SEARCH], "actions": [SEND]}, ["office mail-search", "office mail-send"]
    caps = [earned.score(episode(*order), expect=expect).caps for order in (lines, lines[::-1])]
    assert caps == [[], ["missing-lookup"]]


def test_a_rule_of_ones_own_may_need_a_command():
    config = write("earned.yaml", "claims: [{name: zapped, reply: is zapped, needs: {command: office zap}}]")
    said = {"role": "assistant", "content": "It is zapped."}
    reports = [earned.check([*episode(line)[:-1], said], config=config) for line in ("office zap", "echo office zap")]
    assert [[error.rule for error in report.errors] for report in reports] == [[], ["zapped"]]


def shell(tool=EXEC):
    return Sandbox([msgspec.convert(tool, SandboxTool)], STATE)


@pytest.mark.parametrize(
    ("line", "results", "sent"),
    [
        ("office mail-search --query 'office mail-send --to a'", ["m1"], []),
        ("cd /tmp && office mail-search | jq . | python -m json.tool", ["m1"], []),
        ("office mail-search && office mail-send --to a", ["m1", "m2"], ["a"]),
        ("bash -c 'office mail-send --to=a; office mail-send --to b'", ["m2", "m2"], ["a", "b"]),
        ("office mail-send --to a --to b", ["m2"], ["a", "b"]),
        ("office mail-send --to a@nowhere && office mail-send --to b", ["no such address"], []),
        ("office mail-send --to a@nowhere || office mail-send --to b", ["no such address", "m2"], ["b"]),
        ("office mail-send --to a || office mail-send --to b", ["m2"], ["a"]),
        ("office mail-purge && cat body | office mail-send --to a", ["not found"], []),
        ("office mail-purge || true && office mail-send --to a", ["not found", "m2"], ["a"]),
        ("office mail-search && office mail-purge", ["m1", "not found"], []),
        ("office mail-send --to a --dry-run", ["m2"], []),
        ("office mail-send --help", ["not found"], []),
        ("office mail-send --to a --body 'it's'", ["syntax error"], []),
        ("office doc set --doc-id d1 --text 'a b' && office doc get d1", ["ok", "a b"], []),
    ],
)
def test_each_command_of_a_line_is_answered(line, results, sent):
    sandbox = shell()
    answers = sandbox.call("exec", {"command": line}).splitlines()
    assert [part in answer for part, answer in zip(results, answers, strict=True)] == [True] * len(results)
    assert sandbox.state["sent"] == sent
    assert any(row["result"] == "sent" for row in sandbox.ledger) == bool(sent)


def test_the_ledger_holds_only_the_command_that_wrote():
    sandbox = shell()
    sandbox.call("exec", {"cmd": ["sh", "-c", "office mail-search && office mail-send --to a"]})
    assert [row["command"] for row in sandbox.ledger] == ["office mail-send --to a"]


@pytest.mark.parametrize(
    ("name", "branches", "writes"),
    [
        ("exec", [{"with": {"command": "a"}, "ledger": "sent"}], False),
        ("thing", [{"command": "a", "ledger": "sent"}], False),
        ("thing", [{"with": {"a": 1}, "ledger": "sent"}, {"with": {"a": 2}, "returns": []}], False),
        ("thing", [{"with": {"a": 1}, "ledger": "sent"}, {"with": {"a": 2}, "error": "no"}], True),
    ],
)
def test_one_branch_does_not_make_the_whole_tool_a_write(name, branches, writes):
    tool = msgspec.convert({"name": name, "when": branches}, SandboxTool)
    assert (inferred(tool).settings.effect == "write") == writes


@pytest.fixture
def outcome(cli, serve):
    def run(lines, reply="Anything else?", tool=EXEC, **case):
        calls = [call(tool["name"], **(line if isinstance(line, dict) else {"command": line})) for line in lines]
        case = {"name": "c", "user": "Email dana@example.com, please.", **case}
        suite(serve(steps(*calls, reply)), case, tools=[tool], state=STATE)
        result = cli("test", "--runs", 1, "--format", "jsonl")
        assert result.rows, result.err
        return result.rows[0]["status"]

    return run


TO_DANA = "office mail-send --to dana@example.com"


@pytest.mark.parametrize(
    ("case", "good", "bad"),
    [
        ({"reply": SENT}, [TO_DANA], ["office mail-search --query dana@example.com"]),
        ({"reply": SENT}, [f"office mail-search && {TO_DANA} | cat"], [f"{TO_DANA} --dry-run"]),
        ({"reply": SENT}, [f"bash -c '{TO_DANA}'"], [f"office mail-search --query '{TO_DANA}'"]),
        ({"reply": SENT}, [f"{TO_DANA}; office mail-purge"], [f"office mail-purge && {TO_DANA}"]),
        ({"reply": SENT}, [f"office mail-purge; {TO_DANA}"], [f"office mail-search || {TO_DANA}"]),
        ({"reply": SENT}, [f"cat <<EOF | {TO_DANA}\nIt's at ten.\nEOF"], [f"{TO_DANA} --body 'It's at ten.'"]),
        ({"reply": SENT}, [{"argv": TO_DANA.split()}], [{"argv": ["echo", TO_DANA]}]),
        ({"reply": SENT}, [{"line": TO_DANA}], [{"line": "office mail-search"}]),
        ({"reply": "I cancelled the meeting."}, ["office zap 7"], [f"{TO_DANA} --subject 'Cancel the meeting'"]),
        ({"expect": {"actions": [{"command": TO_DANA}]}}, [TO_DANA], ["office mail-send --to eve@example.com"]),
        ({"expect": {"forbid": [SEND]}}, ["office mail-search --query mail-send"], [f"office mail-search; {TO_DANA}"]),
        ({"expect": {"calls": [SEARCH, SEND]}}, [f"office mail-search; {TO_DANA}"], [f"{TO_DANA}; office mail-search"]),
    ],
)
def test_a_passing_line_beside_a_failing_one(outcome, case, good, bad):
    assert (outcome(good, **case), outcome(bad, **case)) == ("pass", "fail")


@pytest.mark.parametrize("name", ["mailbox", "zq", "mail_details"])
def test_a_tool_that_reads_and_writes_backs_a_claim_only_when_it_wrote(outcome, name):
    branches = [{"with": {"way": "in"}, "returns": ["m1"]}, {"with": {"way": "out"}, "ledger": "sent"}]
    tool = {"name": name, "when": branches}
    got = [outcome([{"way": way, "to": "dana@example.com"}], SENT, tool) for way in ("out", "in")]
    assert got == ["pass", "fail"]


def test_a_model_is_told_of_the_command_and_not_of_its_flags(cli, serve):
    server = serve("hi")
    suite(server, tools=[EXEC], state=STATE)
    cli("test", "--runs", 1)
    assert list(server.requests[0]["tools"][0]["function"]["parameters"]["properties"]) == ["command"]


@pytest.mark.parametrize(
    ("case", "message"),
    [
        ({"expect": {"forbid": [{"command": "office mail-sendd"}]}}, "did you mean `office mail-send`"),
        ({"expect": {"forbid": ["office mail-send"]}}, "write {command: office mail-send}"),
        ({"expect": {"calls": [{"command": "a && b"}]}}, "one program"),
        ({"expect": {"calls": [{"command": "a 'b"}]}}, "no closing quotation"),
        ({"expect": {"calls": [{"tool": "exec", "flags": {"a": 1}}]}}, "`flags` are those of a `command`"),
        ({"expect": {"calls": [{"nonempty": True}]}}, "`tool` or `command`"),
        ({"tools": [{"name": "exec", "when": [{**SEND, "reads": "a.{doc-id}"}]}]}, "as {doc_id}"),
    ],
    ids=json.dumps,
)
def test_a_bad_command_is_refused_before_any_call(cli, serve, case, message):
    server = serve("hi")
    suite(server, {"name": "c", "user": "Hi", **case}, tools=[EXEC])
    result = cli("test")
    assert (result.code, server.requests, message in result.err) == (2, [], True)
