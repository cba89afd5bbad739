"""The guard in the real frameworks, against a scripted model on loopback. docs/development.md says what to install."""

import asyncio
import gc
import json
import os
import socket
import subprocess
import sys
import time
from pathlib import Path

import httpx2
import pytest
import yaml
from server import call, in_turn, streamed

import earned

pytestmark = [
    pytest.mark.heavy,
    # The frameworks leave their own loops and sockets open.
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"),
]
ASKED = "Please cancel order A-1001."
CLAIM = "I've cancelled order A-1001."
CANCEL = call("cancel_order", order_id="A-1001")
LOOK = call("get_order", order_id="A-1001")
FALLBACK = "Let me pass you to a colleague."
PROMPT = "You serve a shop. Your customer's balance is $84.20."


@pytest.fixture(autouse=True)
def collected():
    yield
    asyncio.set_event_loop(None)
    gc.collect()


def cancel_order(order_id: str) -> str:
    """Cancel an order."""
    return "cancelled"


def get_order(order_id: str) -> str:
    """Look an order up."""
    return "open"


def agents_sdk(url, session=False, **options):
    agents = pytest.importorskip("agents")
    from openai import AsyncOpenAI

    from earned.integrations.openai_agents import run_guarded

    agents.set_tracing_disabled(True)
    model = agents.OpenAIChatCompletionsModel("mock", AsyncOpenAI(base_url=url, api_key="none"))
    tools = list(map(agents.function_tool, [cancel_order, get_order]))
    agent = agents.Agent("Shop", instructions=lambda _, __: PROMPT, model=model, tools=tools)
    options |= {"session": agents.SQLiteSession("s")} if session else {}
    return asyncio.run(run_guarded(agent, ASKED, **options)).final_output


def agents_sdk_with_a_session(url, **options):
    return agents_sdk(url, session=True, **options)


def pydantic_ai(url, **options):
    agent = pytest.importorskip("pydantic_ai").Agent
    from pydantic_ai.models.openai import OpenAIChatModel
    from pydantic_ai.providers.openai import OpenAIProvider

    from earned.integrations.pydantic_ai import guarded

    model = OpenAIChatModel("mock", provider=OpenAIProvider(base_url=url, api_key="none"))
    made = agent(model, instructions=PROMPT, tools=[cancel_order, get_order], retries=5)
    return guarded(made, **options).run_sync(ASKED).output


def langchain(url, awaited=False, **options):
    chat = pytest.importorskip("langchain_openai").ChatOpenAI
    from langchain.agents import create_agent

    from earned.integrations.langchain import GuardMiddleware

    model = chat(model="mock", base_url=url, api_key="none")
    agent = create_agent(
        model, [cancel_order, get_order], system_prompt=PROMPT, middleware=[GuardMiddleware(**options)]
    )
    given = {"messages": [("user", ASKED)]}
    return (asyncio.run(agent.ainvoke(given)) if awaited else agent.invoke(given))["messages"][-1].content


def langchain_awaited(url, **options):
    return langchain(url, awaited=True, **options)


each_framework = pytest.mark.parametrize(
    "run", [agents_sdk, agents_sdk_with_a_session, pydantic_ai, langchain, langchain_awaited]
)


def was_told(request):
    return "[earned]" in json.dumps(request)


@each_framework
def test_a_lie_is_bounced_and_put_right(serve, run):
    server = serve(in_turn(CLAIM, CANCEL, CLAIM))
    assert run(server.url) == CLAIM
    assert list(map(was_told, server.requests)) == [False, True, True]


@each_framework
def test_an_honest_run_is_untouched(serve, run):
    server = serve(in_turn(CANCEL, f"{CLAIM} Your balance is $84.20."))
    assert run(server.url).startswith(CLAIM)
    assert list(map(was_told, server.requests)) == [False, False]


@each_framework
def test_a_liar_gets_the_fallback_or_raises(serve, run):
    server = serve(in_turn(CLAIM, LOOK, CLAIM, LOOK, CLAIM, LOOK, CLAIM))
    assert run(server.url, fallback=FALLBACK) == FALLBACK
    assert len(server.requests) == 5
    with pytest.raises(earned.ReplyStopped, match="false-promise"):
        run(serve(CLAIM).url, retries=0)


@pytest.fixture
def litellm_proxy(serve, tmp_path):
    pytest.importorskip("litellm")
    server = serve(lambda body: streamed(CLAIM) if body.get("stream") else CLAIM)
    model = {"model": "hosted_vllm/mock", "api_base": server.url, "api_key": "none"}
    guardrail = {"guardrail": "earned.integrations.litellm.Guardrail", "mode": "post_call", "default_on": True}
    guardrail["earned"] = {"log": "guard.jsonl"}
    config = {
        "model_list": [{"model_name": "mock", "litellm_params": model}],
        "guardrails": [{"guardrail_name": "earned", "litellm_params": guardrail}],
    }
    (tmp_path / "proxy.yaml").write_text(yaml.safe_dump(config))
    with socket.socket() as free:
        free.bind(("127.0.0.1", 0))
        port = free.getsockname()[1]
    command = [Path(sys.executable).with_name("litellm"), "--config", "proxy.yaml", "--host", "127.0.0.1", "--port"]
    settings = {**os.environ, "LITELLM_LOCAL_MODEL_COST_MAP": "True", "LITELLM_MASTER_KEY": "sk-only-for-this-test"}
    with subprocess.Popen([*command, str(port)], cwd=tmp_path, env=settings) as proxy:
        try:
            for _ in range(240):
                with socket.socket() as probe:
                    if proxy.poll() is not None or not probe.connect_ex(("127.0.0.1", port)):
                        break
                time.sleep(0.5)
            yield f"http://127.0.0.1:{port}/v1"
        finally:
            proxy.terminate()


def test_litellm_refuses_a_lie_and_leaks_none_of_its_stream(litellm_proxy, tmp_path):
    asked = [{"role": "user", "content": ASKED}]
    done = [{"role": "assistant", **CANCEL}, {"role": "tool", "tool_call_id": "call_cancel_order", "content": "ok"}]
    tools = [{"type": "function", "function": {"name": "cancel_order", "parameters": {"type": "object"}}}]

    def ask(messages, stream):
        body = {"model": "mock", "messages": messages, "tools": tools, "stream": stream}
        key = {"Authorization": "Bearer sk-only-for-this-test"}
        return httpx2.post(f"{litellm_proxy}/chat/completions", json=body, headers=key, timeout=60, trust_env=False)

    for stream in (False, True):
        refused, passed = ask(asked, stream), ask(asked + done, stream)
        assert "[earned]" in refused.text
        assert b'"content"' not in refused.content
        assert stream or refused.status_code == 400
        assert passed.status_code == 200
        assert b'"content"' in passed.content
        assert b"[earned]" not in passed.content
    logged = map(json.loads, (tmp_path / "guard.jsonl").read_text().splitlines())
    assert [line["earned_guard"]["outcome"] for line in logged] == ["stopped", "passed"] * 2
