"""The model client, against a real server that misbehaves."""

import threading
from contextlib import closing
from email.utils import formatdate

import pytest
from server import DRIP, DROP, HANG, Raw, completion, error, in_turn

from earned.bots.client import ModelClient
from earned.bots.faults import CallFailed, Refused
from earned.config.models import ModelSettings
from earned.errors import InputError

HELLO = [{"role": "user", "content": "Hello"}]


def ask(server, times=1, **settings):
    with closing(ModelClient(ModelSettings(model="m", base_url=server.url, **settings))) as client:
        return [client.complete(HELLO).message["content"] for _ in range(times)][-1]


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


@pytest.mark.parametrize("fault", [error(429), error(500), error(408), Raw(502, "<html>"), Raw(200, '{"choi'), DROP])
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
        (completion("Your ref", finish="length"), CallFailed, "cut off"),
    ],
)
def test_a_lasting_fault_is_not_retried(serve, answer, kind, cause):
    server = serve(answer)
    with pytest.raises(kind, match=cause):
        ask(server)
    assert len(server.requests) == 1


@pytest.mark.parametrize("answer", [HANG, DRIP])
def test_every_call_has_a_time_out(serve, answer):
    with pytest.raises(CallFailed, match="no answer within"):
        ask(serve(answer), timeout=0.1, retries=0)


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


def test_a_redirect_is_not_followed(serve):
    other = serve("Hi")
    with pytest.raises(CallFailed, match="307"):
        ask(serve(Raw(307, "", {"Location": f"{other.url}/chat/completions"})))
    assert other.requests == []
