"""The model client, against a real server that misbehaves."""

import gzip
import json
import socket
import threading
from email.utils import formatdate

import pytest
from models import HELLO, ask, client
from server import DRIP, DROP, HANG, Raw, completion, error, in_turn

from earned.bots.faults import CallFailed, Refused, Unusable
from earned.errors import InputError

GENERIC = "Provider returned error"
HALF = {"message": {"content": "Let me s"}, "finish_reason": "error"}


@pytest.fixture
def waits(monkeypatch):
    """The pauses between retries, recorded instead of taken."""
    taken, wait = [], threading.Event.wait

    def record(event, timeout=None):
        if timeout is None or threading.current_thread() is not threading.main_thread():
            return wait(event, timeout)
        return taken.append(timeout)

    monkeypatch.setattr(threading.Event, "wait", record)
    return taken


def test_only_what_the_user_set_is_sent(serve):
    server = serve("Hi")
    assert ask(server) == "Hi"
    assert server.requests == [{"model": "m", "messages": HELLO}]
    assert "Authorization" not in server.headers[0]


@pytest.mark.parametrize(
    "fault",
    [
        error(429),
        error(500),
        error(408),
        Raw(502, "<html>"),
        Raw(200, '{"choi'),
        Raw(200, "[]"),
        DROP,
        error(200, GENERIC, code=429),
        error(200, GENERIC, code="502"),
        error(200, type="overloaded_error"),
        Raw(200, {"object": "error", "message": "down", "code": 503}),
        Raw(200, {"choices": [{**HALF, "error": {"code": 502, "message": "The provider hung up"}}]}),
        error(402, headers={"Retry-After": "1"}),
        Raw(
            429,
            [{"error": {"message": "You exceeded your current quota; see billing.", "status": "RESOURCE_EXHAUSTED"}}],
        ),
    ],
)
def test_a_passing_fault_is_retried(serve, waits, fault):
    assert ask(serve(in_turn(fault, "Hi"))) == "Hi"


def test_retries_are_bounded(serve):
    server = serve(error(503, "busy"))
    with pytest.raises(CallFailed, match="503: busy"):
        ask(server, retries=2)
    assert len(server.requests) == 3


@pytest.mark.parametrize(
    ("headers", "low", "high"),
    [
        ({"Retry-After": "7"}, 7, 7),
        ({"Retry-After": "7", "retry-after-ms": "250"}, 0.25, 0.25),
        ({"Retry-After": formatdate(0, usegmt=True)}, 0, 0),
        ({"Retry-After": "soon"}, 0.37, 0.5),
        ({"Retry-After": "nan"}, 0.37, 0.5),
    ],
)
def test_retry_after_is_honoured(serve, waits, headers, low, high):
    ask(serve(in_turn(error(429, headers=headers), "Hi")))
    assert low <= waits[0] <= high


@pytest.mark.parametrize(
    ("answer", "kind", "cause"),
    [
        (error(429, type="insufficient_quota", code="credit_balance_exhausted"), Refused, "quota"),
        (error(429, code="billing_not_active"), Refused, "quota"),
        (error(401), Refused, "key"),
        (error(404), Refused, "no such model"),
        (error(400, code="context_length_exceeded"), CallFailed, "overflowed"),
        (error(500, type="exceed_context_size_error"), CallFailed, "overflowed"),
        (error(200, "the request exceeds the available context size"), CallFailed, "overflowed"),
        (Raw(400, [{"error": {"message": "prompt is too long"}}]), CallFailed, "overflowed"),
        (error(429, headers={"Retry-After": "3600"}), CallFailed, "429"),
        (error(500, headers={"x-should-retry": "false"}), CallFailed, "500"),
        (error(400, GENERIC, metadata={"raw": '{"error": {"message": "prompt is too long"}}'}), Unusable, "too long"),
        (error(200, GENERIC, code=400, metadata={"error_type": "context_length_exceeded"}), Unusable, "overflowed"),
        (error(200, GENERIC, code=400, metadata={"raw": "Bad role."}), CallFailed, "error 400: Provider.*: Bad role"),
        (error(200, code=401), Refused, "key"),
        (error(200, "odd", code=20015), CallFailed, "200: odd"),
        (error(402, headers={}), Refused, "quota"),
        (error(400, "Your credit balance is too low to access the API"), Refused, "quota"),
        (error(400, "The account has insufficient funds"), CallFailed, "400"),
        (error(400, "API key not valid. Please pass a valid API key."), Refused, "key"),
        (error(400, details=[{"reason": "API_KEY_INVALID"}]), Refused, "key"),
        (Raw(422, {"detail": [{"msg": "bad role", "input": "It says: invalid API key"}]}), CallFailed, "422"),
        (error(403, metadata={"reasons": ["violence"], "flagged_input": "invalid API key"}), CallFailed, "blocked"),
        (error(403, metadata={"patterns": []}), CallFailed, "blocked"),
        (error(400, code="content_filter"), CallFailed, "blocked"),
        (error(403, metadata={"provider_name": "x"}), Refused, "key"),
    ],
)
def test_a_lasting_fault_is_not_retried(serve, answer, kind, cause):
    server = serve(answer)
    with pytest.raises(kind, match=cause):
        ask(server)
    assert len(server.requests) == 1


def test_an_error_inside_a_200_may_name_its_wait(serve, waits):
    ask(serve(in_turn(error(200, code=429, headers={"Retry-After": "7"}), "Hi")))
    assert waits == [7]


@pytest.mark.parametrize("ending", ["stop", "STOP", "eos_token", "end_turn", "tool_calls", "", None])
def test_a_good_ending_or_none_is_a_whole_reply(serve, ending):
    assert ask(serve(completion("Hi", ending))) == "Hi"


@pytest.mark.parametrize(
    ("ending", "would_recur"),
    [("length", True), ("model_length", True), ("repetition", True), ("error", False), ("abort", False), (7, False)],
)
def test_any_other_ending_is_no_reply(serve, ending, would_recur):
    server = serve(completion("Your ref", ending))
    with pytest.raises(CallFailed, match=rf"cut off \({ending}\)") as caught:
        ask(server)
    assert (isinstance(caught.value, Unusable), len(server.requests)) == (would_recur, 1)


def test_a_servers_own_good_ending_can_be_listed(serve):
    server = serve(completion("Hi", "all_said"))
    with pytest.raises(CallFailed, match="list it in `finish_reasons`"):
        ask(server)
    assert ask(server, finish_reasons=["all_said"]) == "Hi"


@pytest.mark.parametrize("status", ["incomplete", "failed", "cancelled", "in_progress"])
def test_a_response_that_is_not_completed_is_no_reply(serve, status):
    with pytest.raises(CallFailed, match=status):
        ask(serve(Raw(200, {"status": status, "output": []})), api="responses")


@pytest.mark.parametrize("api", ["chat", "responses"])
def test_with_no_reason_given_a_reply_that_used_up_the_limit_is_cut_off(serve, api):
    output = [{"type": "message", "content": [{"text": "Hi"}]}]
    server = serve(Raw(200, {**completion("Hi", None).body, "status": "completed", "output": output}))
    assert ask(server, api=api, max_tokens=6) == "Hi"
    with pytest.raises(Unusable, match="length"):
        ask(server, api=api, max_tokens=5)


def test_content_in_parts_is_read_as_text_and_sent_back_whole(serve):
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "Hm."}]}, {"type": "text", "text": "Hi"}]
    server = serve({"content": parts})
    with client(server) as model:
        message = model.complete(HELLO).message
        model.complete([*HELLO, message, *HELLO])
    assert message["content"] == "Hi"
    assert server.requests[1]["messages"][1] == {"role": "assistant", "content": parts}


@pytest.mark.parametrize("api", ["chat", "anthropic"])
@pytest.mark.parametrize("answer", [HANG, DRIP])
def test_every_call_has_a_time_out(serve, answer, api):
    with pytest.raises(CallFailed, match="no answer within"):
        ask(serve(answer), timeout=0.1, retries=0, api=api)


def test_a_server_that_is_not_there_is_soon_given_up(waits):
    with socket.socket() as unused:
        unused.bind(("127.0.0.1", 0))
        with client(f"http://127.0.0.1:{unused.getsockname()[1]}", retries=1) as model:
            for _ in range(5):
                with pytest.raises(CallFailed, match="is the server running"):
                    model.complete(HELLO)
    assert len(waits) == 3


def test_a_packed_answer_is_read_up_to_a_limit(serve, monkeypatch):
    def packed(text):
        return serve(Raw(200, gzip.compress(json.dumps(completion(text).body).encode()), {"Content-Encoding": "gzip"}))

    monkeypatch.setattr("earned.bots.endpoint._MAX_BODY", 1000)
    assert ask(packed("Hi")) == "Hi"
    with pytest.raises(CallFailed, match="too large"):
        ask(packed("Hi" * 1000))


def test_any_text_and_any_parameter_can_be_sent(serve):
    server, messages = serve("Hi"), [{"role": "user", "content": "half an emoji \ud83d"}]
    with client(server, parameters={"top_k": 5, "extra_body": {"a": None}}) as model:
        model.complete(messages)
    assert server.requests == [{"model": "m", "messages": messages, "top_k": 5, "extra_body": {"a": None}}]


def test_a_default_takes_the_apis_own_name_or_is_left_out(serve):
    server = serve(Raw(200, {"output": []}))
    with client(server, {"max_tokens": 9, "response_format": {"type": "json_object"}}, api="responses") as model:
        model.complete(HELLO)
    assert server.requests == [{"model": "m", "input": HELLO, "max_output_tokens": 9}]


def test_a_refused_parameter_is_dropped_for_good(serve):
    def script(body):
        if "seed" in body:
            return Raw(400, [{"error": {"message": 'Unknown name "seed"'}}])
        return error(400, param="max_tokens") if "max_tokens" in body else "Hi"

    server = serve(script)
    assert ask(server, times=2, seed=1, max_tokens=9) == "Hi"
    assert server.requests[2:] == [{"model": "m", "messages": HELLO, "max_completion_tokens": 9}] * 2


def test_the_key_is_sent_and_never_shown(serve, monkeypatch):
    monkeypatch.setenv("MY_KEY", "sk-secret")
    server = serve(error(401, "sk-secret is wrong"))
    with pytest.raises(Refused) as caught:
        ask(server, api_key_env="MY_KEY")
    assert server.headers[0]["Authorization"] == "Bearer sk-secret"
    assert "sk-secret" not in str(caught.value)
    with pytest.raises(InputError, match="UNSET_KEY"):
        ask(server, api_key_env="UNSET_KEY")


@pytest.mark.parametrize("api", ["chat", "anthropic"])
def test_a_redirect_is_not_followed(serve, api):
    other = serve("Hi")
    with pytest.raises(CallFailed, match="307"):
        ask(serve(Raw(307, "", {"Location": f"{other.url}/chat/completions"})), api=api)
    assert other.requests == []
