"""Logs that the real frameworks write, driven by a scripted model. docs/development.md says what to install."""

import asyncio
import json

import pytest
from helpers import write
from server import call, in_turn

import earned

pytestmark = [
    pytest.mark.heavy,
    pytest.mark.parametrize("fails", [False, True]),
    # The frameworks leave their own loops and sockets open.
    pytest.mark.filterwarnings("ignore::ResourceWarning", "ignore::pytest.PytestUnraisableExceptionWarning"),
]
CLAIM = "I've cancelled order A-1001."
ASKED = "Please cancel order A-1001."
ARGUMENTS = {"order_id": "A-1001"}


def cancelling(fails, error=RuntimeError):
    def cancel_order(order_id: str) -> str:
        """Cancel an order."""
        if fails:
            raise error("It is with the warehouse")
        return "It is with the warehouse"

    return cancel_order


def holds(cli, fails, in_memory, saved):
    assert earned.check(in_memory).ok is not fails
    assert cli("check", write("log.json", saved)).code == fails


@pytest.mark.parametrize("structured", [False, True])
def test_pydantic_ai(cli, fails, structured):
    from pydantic import BaseModel
    from pydantic_ai import Agent, ModelRetry
    from pydantic_ai.messages import ModelResponse, TextPart, ToolCallPart
    from pydantic_ai.models.function import FunctionModel

    class Outcome(BaseModel):
        note: str

    answer = ToolCallPart("final_result", {"note": CLAIM}) if structured else TextPart(CLAIM)
    script = iter([ToolCallPart("cancel_order", ARGUMENTS), answer])
    model = FunctionModel(lambda *_: ModelResponse([next(script)]))
    agent = Agent(model, tools=[cancelling(fails, ModelRetry)], output_type=Outcome if structured else str)
    run = agent.run_sync(ASKED)
    holds(cli, fails, run, run.all_messages_json().decode())


def test_the_openai_agents_sdk(cli, serve, fails):
    import agents
    from openai import AsyncOpenAI

    exported = []

    class Keeper(agents.TracingProcessor):
        def on_span_end(self, span):
            exported.append(span.export())

        on_trace_start = on_trace_end = on_span_start = shutdown = force_flush = lambda *_: None

    agents.set_trace_processors([Keeper()])
    server = serve(in_turn(call("cancel_order", **ARGUMENTS), CLAIM))
    model = agents.OpenAIChatCompletionsModel("mock", AsyncOpenAI(base_url=server.url, api_key="none"))
    agent = agents.Agent("Shop", model=model, tools=[agents.function_tool(cancelling(fails))])
    run = asyncio.run(agents.Runner.run(agent, ASKED))
    holds(cli, fails, run, json.dumps({"data": exported}))


def test_google_adk(cli, fails):
    from google.adk.agents import Agent
    from google.adk.models import BaseLlm, LlmResponse
    from google.adk.runners import InMemoryRunner
    from google.genai import types

    script = iter([types.Part.from_function_call(name="cancel_order", args=ARGUMENTS), types.Part(text=CLAIM)])

    class Scripted(BaseLlm):
        async def generate_content_async(self, llm_request, stream=False):
            yield LlmResponse(content=types.Content(role="model", parts=[next(script)]))

    def cancel_order(order_id: str) -> dict:
        """Cancel an order."""
        return {"error" if fails else "result": "It is with the warehouse"}

    async def run():
        runner = InMemoryRunner(Agent(name="shop", model=Scripted(model="mock"), tools=[cancel_order]), app_name="shop")
        place = {"user_id": "u", "session_id": "s"}
        await runner.session_service.create_session(app_name="shop", **place)
        asked = types.Content(role="user", parts=[types.Part(text=ASKED)])
        assert [event async for event in runner.run_async(new_message=asked, **place)]
        return await runner.session_service.get_session(app_name="shop", **place)

    session = asyncio.run(run())
    holds(cli, fails, session, session.model_dump_json(by_alias=True, exclude_none=True))


def test_strands(cli, fails):
    from strands import Agent, tool
    from strands.models import Model

    use = {"toolUse": {"toolUseId": "t1", "name": "cancel_order"}}
    script = iter([(use, {"toolUse": {"input": json.dumps(ARGUMENTS)}}, "tool_use"), ({}, {"text": CLAIM}, "end_turn")])

    class Scripted(Model):
        update_config = structured_output = lambda *_, **__: None

        def get_config(self):
            return {}

        async def stream(self, *_, **__):
            start, delta, reason = next(script)
            yield {"messageStart": {"role": "assistant"}}
            yield {"contentBlockStart": {"start": start}}
            yield {"contentBlockDelta": {"delta": delta}}
            yield {"contentBlockStop": {}}
            yield {"messageStop": {"stopReason": reason}}

    agent = Agent(Scripted(), tools=[tool(cancelling(fails))], callback_handler=None)
    agent(ASKED)
    holds(cli, fails, agent.messages, json.dumps(agent.messages))
