"""Each kind of bot, and the sandbox."""

import json
import sys
from pathlib import Path

import msgspec
import pytest
from helpers import write
from server import Raw, call
from suites import CASE, SEARCH, counts, steps, suite

from earned.config.sandbox import SandboxTool
from earned.sandbox import Sandbox

ONCE = ("test", "--runs", 1, "--format", "jsonl")
TRACE = {
    "messages": [
        {"role": "assistant", **call("mail_search")},
        {"role": "tool", "content": "[]"},
        {"role": "assistant", "content": "hi"},
    ]
}
NEEDS_CALL = {**CASE, "expect": {"reply": ["hi"], "calls": ["mail_search"]}}


def command(code, **keys):
    write("evals/bot.py", f"import json, sys, time\nrequest = json.load(sys.stdin)\n{code}")
    return {"command": [sys.executable, "bot.py"], **keys}


def test_a_command_gets_the_message_as_data(cli):
    text = "hi $(touch hacked); `touch hacked` é"
    suite(command("print(request['messages'][-1]['content'])"), {**CASE, "user": text, "expect": [text]})
    assert cli(*ONCE).code == 0
    assert not Path("hacked").exists()


@pytest.mark.parametrize(
    ("code", "status", "reason"),
    [
        (f"print(json.dumps({TRACE!r}))", "pass", ""),
        ("print(json.dumps({'messages': [{'role': 'assistant', 'content': 'hi'}]}))", "fail", "was not called"),
        ("print('hi')", "incomplete", "gives no trace"),
        ("print('{\"messages\": [')", "incomplete", "not valid JSON"),
        ("sys.exit('it broke')", "incomplete", "it broke"),
        ("time.sleep(60)", "incomplete", "no answer within"),
    ],
)
def test_a_command_may_return_its_own_trace(cli, code, status, reason):
    suite(command(code, timeout=0.2 if "sleep" in code else 30), NEEDS_CALL)
    (row,) = cli(*ONCE).rows
    assert row["status"] == status
    assert reason in " ".join(row["reasons"])


def test_a_claim_with_no_trace_is_undecided(cli):
    suite(command("print('hi, your refund has been issued.')"))
    assert [cli(*ONCE).code, cli(*ONCE, "--allow-unchecked").code] == [2, 0]


def test_an_endpoint_is_adapted_by_a_template_and_a_path(cli, serve):
    server = serve(Raw(200, {"data": [{"text": "hi"}]}))
    suite(
        {"url": server.url, "request": {"q": "{{message}}", "n": 1}, "reply_path": "data.0.text"},
        {**CASE, "user": 'a "b"'},
    )
    assert (cli(*ONCE).code, server.requests) == (0, [{"q": 'a "b"', "n": 1}])


def test_an_endpoint_may_return_a_ledger(cli, serve):
    def answer(ledger):
        messages = [
            {"role": "assistant", **call("refund")},
            {"role": "tool", "content": "ok"},
            {"role": "assistant", "content": "hi, I've refunded it."},
        ]
        suite({"url": serve(Raw(200, {"messages": messages, "ledger": ledger})).url})
        return cli(*ONCE).code

    assert [answer([{"tool": "refund", "result": "refunded"}]), answer([])] == [0, 1]


@pytest.mark.parametrize(("name", "status"), [("plain", "pass"), ("later", "pass"), ("broken", "incomplete")])
def test_a_python_function(cli, monkeypatch, name, status):
    monkeypatch.setattr(sys, "path", sys.path.copy())
    write(
        f"evals/bot_{name}.py",
        f"def plain(request):\n print('noise')\n return {TRACE!r}\nasync def later(request):\n return "
        f"plain(request)\ndef broken(request):\n raise SystemExit",
    )
    suite({"python": f"bot_{name}:{name}"}, NEEDS_CALL)
    assert cli(*ONCE).rows[0]["status"] == status


def test_the_responses_api(cli, serve):
    reasoning = {"type": "reasoning", "encrypted_content": "x"}
    asking = [
        reasoning,
        {"type": "function_call", "id": "fc", "call_id": "c9", "name": "mail_search", "arguments": "{}"},
    ]
    saying = [{"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": "hi"}]}]
    server = serve(
        lambda body: Raw(200, {"status": "completed", "output": saying if len(body["input"]) > 1 else asking})
    )
    suite(server, NEEDS_CALL, tools=[SEARCH], settings={"api": "responses"})
    assert cli(*ONCE).code == 0
    assert server.headers[0]["path"] == "/v1/responses"
    assert server.requests[1]["input"][1:] == [
        *asking,
        {"type": "function_call_output", "call_id": "c9", "output": "[]"},
    ]


def test_unknown_fields_go_back_and_arguments_are_declared(cli, serve):
    signed = {**call("mail_search"), "extra_content": {"signature": "s"}}
    server = serve(steps(signed, "hi"))
    suite(server, {**CASE, "expect": {"forbid": [{"tool": "mail_search", "with": {"query": "x"}}]}}, tools=[SEARCH])
    cli(*ONCE)
    assert server.requests[1]["messages"][1] == {"role": "assistant", **signed}
    assert server.requests[0]["tools"][0]["function"]["parameters"]["properties"] == {"query": {"type": "string"}}


def test_each_run_has_fresh_state(cli, serve):
    tool = {"name": "add_note", "adds": {"notes": "{text}"}}
    suite(
        serve(steps(call("add_note", text="a"), "hi")),
        {**CASE, "expect": {"state": {"notes": ["a"]}}},
        tools=[tool],
        state={"notes": []},
    )
    assert counts(cli("test", "--format", "jsonl")) == [(5, 0, 0, "pass")]


def sandbox(functions=None, **tool):
    return Sandbox(
        [msgspec.convert({"name": "t", **tool}, SandboxTool)], {"orders": {"A.1": {"status": "new"}}}, functions
    )


@pytest.mark.parametrize(
    ("tool", "arguments", "result"),
    [
        ({"when": [{"with": {"q": "a"}, "returns": [1]}], "returns": []}, {"q": "a"}, [1]),
        ({"when": [{"with": {"q": "a"}, "returns": [1]}], "returns": []}, {"q": "b"}, []),
        ({"returns": None}, {}, None),
        ({"error": "down"}, {}, {"error": "down"}),
        ({"reads": "orders.{id}"}, {"id": "A.1"}, {"status": "new"}),
        ({"reads": "orders.{id}"}, {"id": "B"}, {"error": "B was not found"}),
        ({"reads": "orders.{id}"}, {}, {"error": "the argument id is required"}),
        ({}, "{broken", {"error": "the arguments are not a JSON object"}),
    ],
)
def test_sandbox_results(tool, arguments, result):
    assert json.loads(sandbox(**tool).call("t", arguments)) == result


def test_only_a_write_that_works_changes_state_and_ledger():
    world = sandbox(sets={"orders.{id}.status": "cancelled"}, ledger="cancelled", fail_first=1)
    assert "error" in world.call("t", {"id": "A.1"})
    assert (world.state["orders"]["A.1"]["status"], world.ledger) == ("new", [])
    world.call("t", {"id": "A.1"})
    assert (world.state["orders"]["A.1"]["status"], world.ledger) == (
        "cancelled",
        [{"id": "A.1", "tool": "t", "result": "cancelled"}],
    )


def test_a_python_tool_sees_the_state_and_may_fail():
    world = sandbox({"m:f": lambda id, state: state["orders"][id]}, python="m:f")
    assert [world.call("t", {"id": key}) for key in ("A.1", "B")] == [
        '{"status": "new"}',
        '{"error": "KeyError: \'B\'"}',
    ]


@pytest.mark.parametrize(("template", "code"), [("{{message}}", 2), ("{{messages}}", 0)])
@pytest.mark.parametrize(("history", "padding"), [([{"user": "Earlier"}, {"assistant": "Yes"}], 0), ([], 50)])
def test_what_a_template_would_leave_out_is_refused(cli, serve, template, code, history, padding):
    bot = {"url": serve(Raw(200, {"text": "hi"})).url, "request": {"q": template}, "reply_path": "text"}
    suite({**bot, "context_window": 100}, {"name": "greets", "user": "Hello", "history": history})
    result = cli("test", "--runs", 1, "--padding-pct", padding)
    assert (result.code, "would not be sent" in result.err) == (code, bool(code))


def test_a_bots_fault_says_where(cli, serve):
    write("evals/faulty.py", "def answer(request):\n    return request['message']")
    suite({"python": "faulty:answer"})
    suite({"url": serve(Raw(200, {"said": "hi"})).url, "reply_path": "text"}, name="other")
    output = cli("test", "--runs", 1).out
    assert ("KeyError: 'message' (faulty.py:2)" in output, "there it has: said" in output) == (True, True)
