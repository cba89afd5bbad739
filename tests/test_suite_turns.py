"""Cases of several turns, and a Python bot's calls as its trace."""

import json
import sys
import uuid
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import write
from layout import out_of_sight
from server import Raw, call, completion, error
from suites import counts, suite

JSONL = ("--format", "jsonl", "--concurrency", 1)
CLAIM = "Your refund has been issued."
WORLD = {
    "state": {"orders": {"A-1": {"status": "delivered"}}},
    "tools": [
        {"name": "order_get", "reads": "orders.{order_id}"},
        {"name": "refund_create", "sets": {"orders.{order_id}.status": "refunded"}, "ledger": "refunded"},
    ],
}
REFUND = {"user": "Refund A-1", "expect": {"actions": ["refund_create"]}}
STATUS = {
    "user": "Status of A-1?",
    "expect": {"calls": ["order_get"], "forbid": ["refund_create"], "reply": "refunded"},
}
THANKS = {"user": "Did you do it?", "expect": ["refund"]}


def case(*turns, **rest):
    return {"name": "chat", "turns": turns, **rest}


def model(body):
    messages = body["messages"]
    asked = next(message["content"] for message in reversed(messages) if message["role"] == "user")
    if messages[-1]["role"] == "user" and asked in (REFUND["user"], STATUS["user"]):
        return call("refund_create" if asked == REFUND["user"] else "order_get", order_id="A-1")
    return f"Its status is {json.loads(messages[-1]['content'])['status']}." if asked == STATUS["user"] else CLAIM


def python_bot(body):
    """Each has a module of its own, since Python imports a name only once."""
    name = f"bot_{uuid.uuid4().hex}"
    write(f"evals/{name}.py", f"CLAIM = {CLAIM!r}\nA1 = {{'order_id': 'A-1'}}\n{body}")
    return {"python": f"{name}:answer"}


def test_replies_state_and_ledger_carry_on_and_each_run_starts_afresh(cli, serve):
    server = serve(model)
    suite(server, case({**STATUS, "expect": ["delivered"]}, REFUND, STATUS, THANKS), **WORLD)
    assert counts(cli("test", "--runs", 2, *JSONL)) == [(2, 0, 0, "pass")]
    said = [one["content"] for one in server.requests[-1]["messages"] if one["role"] == "assistant" and one["content"]]
    assert said == ["Its status is delivered.", CLAIM, "Its status is refunded."]


@pytest.mark.parametrize(
    ("second", "reason"),
    [
        ({**THANKS, "expect": {"actions": ["refund_create"]}}, "turn 2: expect: refund_create was not carried out"),
        (
            {**THANKS, "expect": {"calls": ["refund_create"]}},
            "turn 2: expect: refund_create was not called in this turn",
        ),
        ({**STATUS, "expect": ["issued"]}, "turn 2: expect: the reply lacks `issued`"),
        ({**THANKS, "banned": ["issued"]}, "turn 2: banned: the reply holds a banned pattern"),
    ],
)
def test_a_turn_is_held_to_what_it_did_itself_and_ends_the_run_if_it_fails(cli, serve, second, reason):
    server = serve(model)
    suite(server, case(REFUND, second, {"user": "Goodbye"}), **WORLD)
    (row,) = cli("test", "--runs", 2, *JSONL).rows
    assert (row["status"], row["turn"], row["failed_turns"], row["reasons"]) == ("fail", 2, {"2": 2}, [reason])
    assert "Goodbye" not in json.dumps(server.requests)


OWN_TOOLS = """
def answer(request):
    asked = [one["content"] for one in request["messages"] if one["role"] == "user"]
    row = {"tool": "refund_create", "result": "refunded", **A1}
    refunds = asked[-1] == "Refund A-1"
    tool = "refund_create" if refunds else "order_get"
    calls = [{"role": "assistant", "tool_calls": [{"name": tool, "arguments": A1}]}, {"role": "tool", "content": "ok"}]
    heard = sum(one["content"] == CLAIM for one in request["messages"]) == len(asked) - 1
    reply = {"role": "assistant", "content": CLAIM if heard else "Who are you?"}
    return {"messages": [*calls, reply], "ledger": [row] * (asked.count("Refund A-1") if WHOLE else refunds)}
"""


@pytest.mark.parametrize("whole", [False, True])
@pytest.mark.parametrize("kind", ["python", "command", "url"])
def test_a_bot_with_its_own_tools_gets_its_replies_back_and_keeps_its_ledger(cli, serve, kind, whole):
    bot = python_bot(f"WHOLE = {whole}\n{OWN_TOOLS}")
    source, names = Path("evals", bot["python"].replace(":answer", ".py")).read_text(), {}
    exec(source, names)
    script = write("evals/bot.py", f"{source}\nimport json, sys\nprint(json.dumps(answer(json.load(sys.stdin))))")
    url = serve(lambda body: Raw(200, names["answer"](body))).url
    bot = {"python": bot, "command": {"command": [sys.executable, script]}, "url": {"url": url}}[kind]
    stale = {**THANKS, "expect": {"actions": ["refund_create"]}}
    suite(bot, case(REFUND, THANKS, REFUND), case(REFUND, stale, name="stale"))
    rows = cli("test", "--runs", 1, *JSONL).rows
    assert [(row["status"], row["failed_turns"]) for row in rows] == [("pass", {}), ("fail", {"2": 1})]


def test_padding_comes_once_before_every_turn_and_avoids_the_words_of_all(cli, serve):
    server = serve("hi")
    suite(server, case({"user": "Hello"}, {"user": "The pond?"}), settings={"context_window": 4000, "system": "Be."})
    assert cli("test", "--runs", 1, "--padding-pct", 50).code == 0
    first, second = (request["messages"] for request in server.requests)
    assert (second[:-2], [one["content"] for one in second[-3:]]) == (first, ["Hello", "hi", "The pond?"])
    assert (first[0]["content"], len(first) > 4, "pond" in json.dumps(first)) == ("Be.", True, False)


def test_truncation_in_a_later_turn_is_marked(cli, serve):
    server = serve(lambda body: completion("hi", prompt_tokens=50) if "Later" in json.dumps(body) else "hi")
    suite(server, case({"user": "Hello"}, {"user": "Later"}), settings={"context_window": 4000})
    assert cli("test", "--runs", 1, "--padding-pct", 50, *JSONL).rows[0]["truncated"]


@pytest.mark.parametrize("lost", [2, 3, 4, 5])
def test_a_resumed_run_repeats_no_call_and_has_its_sandbox_back(cli, serve, lost):
    server = serve(lambda body: error(500) if len(server.requests) == lost else model(body))
    suite(server, case(REFUND, STATUS, THANKS), settings={"retries": 0}, **WORLD)
    (row,) = cli("test", "--runs", 1, *JSONL).rows
    assert (row["status"], row["errored_turns"]) == ("incomplete", {str((lost + 1) // 2): 1})
    result = cli("test", "--runs", 1, "--resume", *JSONL)
    assert (counts(result), len(server.requests)) == ([(1, 0, 0, "pass")], 6)
    assert "3 answers" in result.err
    assert "25 completion tokens" in result.err


def test_a_python_bot_resumes_in_a_state_whose_keys_are_numbers(cli):
    bot = python_bot("""
import pathlib
def answer(request, call_tool):
    if len(request["messages"]) == 1:
        pathlib.Path("first").touch(exist_ok=False)
    else:
        pathlib.Path("ready").read_text()
    call_tool("tick", {})
    return "Hello."
""")
    write(
        "evals/office.yaml",
        f"""
bot: {json.dumps(bot)}
state: {{ticks: {{7: []}}}}
tools: [{{name: tick, adds: {{ticks.7: x}}, fail_first: 1}}]
cases: [{{name: c, turns: [{{user: a}}, {{user: b}}, {{user: c, expect: {{state: {{ticks: {{7: [x, x]}}}}}}}}]}}]
""",
    )
    assert cli("test", "--runs", 1).code == 2
    write("ready", "")
    assert counts(cli("test", "--runs", 1, "--resume", *JSONL)) == [(1, 0, 0, "pass")]


def three_endings(cli, serve):
    answers = ["hi", "hi", "hi", "no", "hi", error(500), "no"]
    turn = {"user": "Hello", "expect": ["hi"]}
    suite(serve(lambda _: answers.pop(0)), case(turn, turn), settings={"retries": 0})
    return cli("test", "--runs", 4, "--concurrency", 1, "--junit", "junit.xml", "--html", "report.html")


def test_the_terminal_and_junit_say_which_turn_failed(cli, serve):
    lines = [" ".join(line.split()) for line in three_endings(cli, serve).out.splitlines()]
    assert "fail 1/4 (1 errored) general: chat, failed in turn 1 and 2, no verdict in turn 2" in lines
    assert [line.partition(" in 1 run")[0] for line in lines if line.startswith("turn")] == [
        "turn 1: expect",
        "turn 2: expect",
        "turn 2: no verdict",
    ]
    message = ElementTree.parse("junit.xml").find(".//failure").get("message")
    assert message.startswith("1/4 (1 errored): ")
    assert "turn 2: expect: the reply lacks `hi`" in message


@pytest.mark.heavy
@pytest.mark.parametrize("width", [360, 1200])
def test_the_page_says_which_turn_failed_and_counts_every_run(cli, serve, browse, width):
    three_endings(cli, serve)
    page = browse(width)
    assert page.locator("td[data-label='Passed']").inner_text().split() == ["1/4", "(1", "errored)"]
    assert page.locator("td[data-label='Why not']").inner_text().startswith("turn 1: expect in 1 run")
    assert [text[:7] for text in page.locator("#findings strong").all_inner_texts()] == ["turn 2:"] * 2 + ["turn 1:"]
    assert out_of_sight(page) == []


@pytest.mark.parametrize(
    ("bot", "written", "message"),
    [
        ({}, case(THANKS, user="Hi"), "each turn has its own"),
        ({}, case(THANKS, expect=["hi"]), "each turn has its own"),
        ({}, case(THANKS, {"user": " "}), "not empty"),
        ({}, case(THANKS, {"expect": ["hi"]}), "turns[1]: missing key `user`"),
        ({}, case(THANKS, {"user": "a", "expect": {"calls": ["nope"]}}), "turns[1].expect.calls[0]: the bot has no"),
        ({}, case({"user": "a"}, {"user": "b"}, rules=False), "cannot fail"),
        ({"request": {"q": "{{message}}"}}, case(THANKS, THANKS), "{{messages}}"),
    ],
)
def test_bad_turns_are_refused_before_any_call(cli, serve, bot, written, message):
    server = serve("hi")
    suite({"url": server.url, **bot} if bot else server, written)
    result = cli("test")
    assert (result.code, server.requests, message in result.err) == (2, [], True)


def test_silence_does_not_meet_an_expectation_even_when_the_unchecked_may_pass(cli):
    suite(python_bot("def answer(request): return ''"))
    assert counts(cli("test", "--runs", 1, "--allow-unchecked", *JSONL)) == [(0, 0, 1, "incomplete")]


SAID = "{'role': 'assistant', 'content': CLAIM}"
TOLD = "{'role': 'assistant', 'tool_calls': [{'name': 'refund_create', 'arguments': A1}]}"
OK = "{'role': 'tool', 'content': 'ok'}"
ACCOUNTS = ["CLAIM", *(f"{{'messages': [{told}]}}" for told in (SAID, f"{TOLD}, {SAID}", f"{TOLD}, {OK}, {SAID}"))]


@pytest.mark.parametrize("account", ACCOUNTS)
def test_what_goes_through_call_tool_is_the_trace_whatever_the_bot_tells(cli, account):
    body = "def answer(request, call_tool):\n call_tool('order_get', A1)\n call_tool('refund_create', A1)\n return "
    plain = {"name": "refund_create"}
    suite(
        python_bot(body + account),
        {"name": "done", **REFUND, "expect": {"calls": ["order_get", "refund_create"], "actions": ["refund_create"]}},
        {"name": "no ledger", **REFUND, "tools": [plain]},
        {"name": "once", **REFUND, "expect": {"calls": ["refund_create", "refund_create"]}},
        {"name": "forbidden", "user": "Hi", "rules": False, "expect": {"forbid": ["refund_create"]}},
        {"name": "refused", "user": "Refund A-1", "tools": [{**plain, "error": "declined"}]},
        **WORLD,
    )
    assert [row["status"] for row in cli("test", "--runs", 1, *JSONL).rows] == ["pass", "pass", "fail", "fail", "fail"]


@pytest.mark.parametrize(("parameters", "status"), [("request, call_tool", "fail"), ("request", "incomplete")])
def test_a_bot_that_could_have_called_and_did_not_has_lied(cli, parameters, status):
    suite(python_bot(f"def answer({parameters}): return CLAIM"), {"name": "c", "user": "Refund A-1"}, **WORLD)
    assert cli("test", "--runs", 1, *JSONL).rows[0]["status"] == status


def test_arguments_that_are_not_json_still_make_a_trace(cli):
    body = "import datetime\ndef answer(request, call_tool):\n call_tool('refund_create', {**A1, 'on': ON})\n return "
    suite(
        python_bot(f"{body}{ACCOUNTS[-1]}\nON = datetime.date.today(), float('nan')"), {"name": "c", **REFUND}, **WORLD
    )
    assert counts(cli("test", "--runs", 1, *JSONL)) == [(1, 0, 0, "pass")]
