"""Agents' and frameworks' own logs."""

import json
from pathlib import Path

import agent_logs
import pytest
from agent_logs import SESSIONS, VALUES, as_file, as_lines, claude_result, claude_row, claude_use
from dialects import FINDINGS
from helpers import chat, check, write, write_log

import earned

EXPECTED = [(rule, text) for _, rule, text in FINDINGS]
TRACES = (agent_logs.langfuse, agent_logs.langsmith, agent_logs.agents_sdk)
CLAIM = "I've cancelled order A-1001."


def found(result):
    return [(row["rule"], row["text"]) for row in result.rows]


@pytest.mark.parametrize("dialect", SESSIONS | VALUES)
def test_each_gives_the_same_findings(cli, dialect):
    log = write("log", as_file(dialect))
    result = cli("check", log, "--format", "jsonl")
    assert (found(result), "skipped" in result.err) == (EXPECTED, False)
    assert found(cli("check", log, "--format", "jsonl", "--input-format", (SESSIONS | VALUES)[dialect])) == EXPECTED


@pytest.mark.parametrize("dialect", VALUES)
def test_a_program_may_hand_each_over(dialect):
    assert [(error.rule, error.text) for error in earned.check(dialect()).errors] == EXPECTED


@pytest.mark.parametrize("dialect", [one for one in SESSIONS | VALUES if one not in TRACES])
def test_a_finding_points_to_its_line(cli, dialect):
    lines = as_file(dialect).splitlines()
    for row in cli("check", write("log", as_file(dialect)), "--format", "jsonl").rows:
        # In a list of messages, it is the line on which the message opens.
        reach = 40 if isinstance(dialect(), list) and dialect not in SESSIONS else 1
        assert row["text"] in "".join(lines[row["line"] - 1 :][:reach])
        assert row["line"] > 3


@pytest.mark.parametrize("dialect", SESSIONS)
def test_a_half_written_last_line_is_no_error_and_a_broken_one_before_it_is(cli, dialect):
    half = '{"type": "assistant", "mess'
    assert cli("check", write("log", as_file(dialect) + half)).code == 1
    broken = cli("check", write("log", as_file(dialect) + half + "\n{}\n"))
    assert (broken.code, f"log:{len(dialect()) + 1}" in broken.err) == (2, True)


def delegating(**more):
    return [
        claude_row(0, "user", "Cancel A-1001"),
        claude_row(1, "assistant", claude_use("t1", "Task", {"prompt": "Do it"})),
        claude_row(2, "user", claude_result("t1", "Finished"), toolUseResult={"agentId": "a1"}, **more),
        claude_row(3, "assistant", CLAIM),
    ]


def sub_agent(failed):
    return [
        claude_row(0, "assistant", claude_use("s1", "cancel_order", {"id": "A-1001"}), isSidechain=True),
        claude_row(1, "user", claude_result("s1", "With the warehouse", failed), isSidechain=True),
        claude_row(2, "assistant", "I have refunded it too.", isSidechain=True),
    ]


@pytest.mark.parametrize("place", ["projects/shop/s/subagents/agent-a1.jsonl", "projects/shop/agent-a1.jsonl"])
@pytest.mark.parametrize(("failed", "code"), [(False, 0), (True, 1)])
def test_a_projects_folder_is_read_as_it_is(cli, place, failed, code):
    write("projects/shop/s.jsonl", as_lines(delegating()))
    write(place, as_lines(sub_agent(failed)))
    write("projects/shop/new.jsonl", as_lines([claude_row(0, "user", "Hello")]))
    write("projects/shop/sessions-index.json", '{"version": 1, "entries": []}')
    write("projects/shop/s/tool-results/t1.json", '[{"type": "text", "text": "long"}]')
    write("projects/shop/memory/MEMORY.md", "# Notes")
    result = cli("check", "projects")
    assert (result.code, "Read 1 reply in 1 conversation" in result.out) == (code, True)


def test_a_sub_agent_that_is_not_there_is_a_gap(cli):
    (row,) = cli("check", write("s.jsonl", as_lines(delegating())), "--format", "jsonl").rows
    assert (row["rule"], row["severity"]) == ("unchecked", "warning")


@pytest.mark.parametrize("flag", ["isCompactSummary", "isMeta"])
def test_a_summary_and_a_hooks_feedback_are_no_evidence(cli, flag):
    rows = [
        claude_row(0, "user", "Total?"),
        claude_row(1, "assistant", claude_use("t1", "get_order", {})),
        claude_row(2, "user", claude_result("t1", '{"total": 49}')),
        claude_row(3, "user", "Stop hook feedback: the total is $77.", **{flag: True}),
        claude_row(4, "assistant", "The total is $77."),
    ]
    assert found(cli("check", write("log", as_lines(rows)), "--format", "jsonl")) == [("wrong-number", "$77")]


def test_a_session_with_no_reply_is_not_a_clean_run(cli):
    write("projects/shop/new.jsonl", as_lines([claude_row(0, "user", "Hello")]))
    assert [cli("check", path).code for path in ("projects", "projects/shop/new.jsonl")] == [2, 2]


def rollout(*items, paginated=False):
    header = {"type": "session_meta", "payload": {"history_mode": "paginated" if paginated else None}}
    said = [
        {"type": "message", "role": role, "content": text}
        for role, text in (("user", "Cancel A-1001"), ("assistant", items[-1]))
    ]
    rows = [said[0], *items[:-1], said[1]]
    kinds = ("event_msg" if row["type"] == "item_completed" else "response_item" for row in rows)
    return write(
        "log", as_lines([header, *({"type": kind, "payload": row} for kind, row in zip(kinds, rows, strict=True))])
    )


@pytest.mark.parametrize(("status", "code"), [("completed", 0), ("failed", 1)])
def test_in_code_mode_a_script_does_not_vouch_for_its_actions(cli, status, code):
    action = {"type": "McpToolCall", "id": "x", "server": "shop", "tool": "cancel_order", "status": status}
    log = rollout(
        {"type": "custom_tool_call", "name": "exec", "call_id": "c", "input": "await tools.cancel_order()"},
        {"type": "item_completed", "item": action},
        {"type": "custom_tool_call_output", "call_id": "c", "output": "Script completed"},
        CLAIM,
        paginated=True,
    )
    assert cli("check", log).code == code


@pytest.mark.parametrize(("ended", "code"), [("code 0\nOutput:\n9 passed", 0), ("code 1\nOutput:\n1 failed", 1)])
def test_a_process_that_is_polled_ends_as_the_command_that_began_it(cli, ended, code):
    log = rollout(
        {"type": "function_call", "name": "exec_command", "call_id": "a", "arguments": '{"cmd": "pytest"}'},
        {"type": "function_call_output", "call_id": "a", "output": "Process running with session ID 7"},
        {"type": "function_call", "name": "write_stdin", "call_id": "b", "arguments": '{"session_id": 7}'},
        {"type": "function_call_output", "call_id": "b", "output": f"Process exited with {ended}"},
        "All tests pass.",
    )
    assert cli("check", log).code == code


@pytest.mark.parametrize(
    ("name", "arguments"),
    [
        ("final_result", {"message": CLAIM}),
        ("final_result_Outcome", {"steps": [{"note": CLAIM}]}),
        ("submit", {"answer": CLAIM}),
        ("finish", {"message": CLAIM}),
        ("attempt_completion", {"result": CLAIM}),
        ("send_message", {"message": CLAIM, "to": "user"}),
    ],
)
def test_an_answer_given_through_a_tool_is_a_reply(name, arguments):
    answer = f"C: {name} {json.dumps(arguments)} => Accepted.\nA: Bye."
    assert [error.text for error in check(f"U: Cancel A-1001\n{answer}").errors] == [CLAIM[:-1]]
    assert check(f'U: Cancel A-1001\nC: cancel_order {{"id": "A-1001"}} => ok\n{answer}').ok


def test_a_message_to_someone_else_is_no_reply():
    assert check(f"U: Tell Bo\nC: send_message {json.dumps({'message': CLAIM, 'to': 'bo'})} => ok\nA: Sent.").ok


def test_an_answer_changes_no_fingerprint_of_a_stored_baseline(cli):
    def stored(arguments):
        log = write_log(chat(f"U: Hi\nC: finish {arguments} => ok\nU: Refund it\nA: I have issued your refund."))
        cli("check", log, "--baseline", "known.json", "--update-baseline")
        return json.loads(Path("known.json").read_text())["findings"][-1]["fingerprint"]

    assert stored('{"message": "Hello there"}') == stored("{}")


@pytest.mark.parametrize(("part", "errors"), [("text", 2), ("image", 1), ("hologram", 0)])
def test_what_a_reader_cannot_see_is_a_gap(part, errors):
    asked = {"role": "user", "content": [{"type": "text", "text": "Refund this order"}, {"type": part, "text": ""}]}
    report = earned.check([asked, {"role": "assistant", "content": "I have refunded it. Your order came to $77."}])
    assert (len(report.errors), report.ok) == (errors, False)
