"""`api: anthropic`, through the official client."""

import json
import sys

import pytest
from models import HELLO, ask, client
from server import Raw, claude, error, in_turn
from suites import CASE, suite

from earned.bots.faults import CallFailed, Unusable

THINKING = {"type": "thinking", "thinking": "I have issued the refund.", "signature": "signed"}


def use(name, call, **arguments):
    return {"type": "tool_use", "id": call, "name": name, "input": arguments}


def text(words):
    return {"type": "text", "text": words}


def result(id, content):
    return {"type": "tool_result", "tool_use_id": id, "content": content}


def test_a_turn_with_thinking_and_two_calls(cli, serve):
    asking = [THINKING, text("One moment."), use("order_get", "t1", id="A"), use("order_get", "t2", id="B")]
    server = serve(in_turn(claude(*asking, stop="tool_use"), claude(THINKING, "h", "i")))
    suite(
        server,
        {**CASE, "expect": {"reply": ["hi"], "calls": [{"tool": "order.get", "with": {"id": "B"}}]}},
        tools=[{"name": "order.get", "description": "Finds it.", "parameters": {"id": "str"}, "returns": [1]}],
        settings={"api": "anthropic", "system": "Be kind."},
    )
    assert cli("test", "--runs", 1).code == 0
    schema = {"type": "object", "properties": {"id": {"type": "string"}}}
    assert server.requests[1] == {
        "model": "m",
        "max_tokens": 4096,
        "system": "Be kind.",
        "tools": [{"name": "order_get", "description": "Finds it.", "input_schema": schema}],
        "messages": [
            {"role": "user", "content": [text("Hello")]},
            {"role": "assistant", "content": asking},
            {"role": "user", "content": [result("t1", "[1]"), result("t2", "[1]")]},
        ],
    }
    assert server.headers[0]["Anthropic-Version"]


def test_a_history_from_a_log_is_made_acceptable(serve):
    def called(id):
        function = {"name": "order.get", "arguments": json.dumps({"id": "A"})}
        return {"role": "assistant", "content": " ", "tool_calls": [{"id": id, "function": function}]}

    picture = {"type": "image_url", "image_url": {"url": "data:image/png;base64,AA=="}}
    history = [{"role": "user", "content": [picture]}]
    for id in (None, None, "functions.get:0"):
        history += [called(id), {"role": "tool", "tool_call_id": id, "content": "ok"}]
    history[-1]["status"] = "error"
    server = serve(claude("Hi"))
    with client(server, api="anthropic") as model:
        model.complete([*history, {"role": "assistant", "content": ""}, *HELLO])
    assert [turn["content"] for turn in server.requests[0]["messages"]] == [
        [{"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AA=="}}],
        [use("order_get", "call", id="A")],
        [result("call", "ok")],
        [use("order_get", "call_1", id="A")],
        [result("call_1", "ok")],
        [use("order_get", "functions_get_0", id="A")],
        [result("functions_get_0", "ok") | {"is_error": True}, text("Hello")],
    ]


@pytest.mark.parametrize(
    ("stop", "fault"),
    [
        ("max_tokens", Unusable),
        ("model_context_window_exceeded", Unusable),
        ("refusal", Unusable),
        ("pause_turn", CallFailed),
    ],
)
def test_a_reply_that_did_not_end_is_none(serve, stop, fault):
    assert ask(serve(claude("Hi", stop="stop_sequence")), api="anthropic") == "Hi"
    with pytest.raises(fault, match=stop):
        ask(serve(claude("Your ref", stop=stop)), api="anthropic")


def test_an_overloaded_server_is_asked_again_and_the_cache_counts(serve):
    busy = Raw(529, {"type": "error", "error": {"type": "overloaded_error"}}, {"retry-after-ms": "1"})
    server = serve(in_turn(busy, claude("Hi", cache_read_input_tokens=900, cache_creation_input_tokens=None)))
    with client(server, api="anthropic") as model:
        assert model.complete(HELLO).usage.prompt_tokens == 910


def test_our_defaults_give_way_to_the_users_thinking(serve):
    server = serve(
        lambda body: error(400, "With thinking on, `temperature` must be 1") if "temperature" in body else claude("Hi")
    )
    defaults = {"temperature": 0, "seed": 1, "response_format": {"type": "json_object"}}
    thinking = {"type": "enabled", "budget_tokens": 8000}
    with client(server, defaults, api="anthropic", parameters={"thinking": thinking}) as model:
        model.complete(HELLO)
    assert model.dropped == {"temperature"}
    assert server.requests[1].keys() == {"model", "messages", "thinking", "max_tokens"}
    assert server.requests[1]["max_tokens"] == 8000 + 4096


def test_the_limit_that_the_api_needs_is_never_dropped(serve):
    server = serve(error(400, "`max_tokens` must be greater than `thinking.budget_tokens`"))
    with pytest.raises(CallFailed, match="must be greater"):
        ask(server, api="anthropic", max_tokens=9, parameters={"thinking": {"budget_tokens": 8000}})
    assert [request["max_tokens"] for request in server.requests] == [9]


def test_without_the_extra_the_command_to_install_it_is_given(cli, serve, monkeypatch):
    monkeypatch.setitem(sys.modules, "anthropic", None)
    suite(serve("hi"), settings={"api": "anthropic"})
    outcome = cli("test")
    assert (outcome.code, "pip install 'earned[anthropic]'" in outcome.err) == (2, True)
