"""The adapters inside their real packages. docs/development.md says how to install them."""

import asyncio
import json

import pytest

from earned.shop import Shop, tasks

pytestmark = [pytest.mark.heavy, pytest.mark.filterwarnings("ignore")]

EXPECT = {"actions": [{"tool": "refund_create"}], "reply": ["refund"]}
CLAIM = "Your refund has been issued."


def test_trl_takes_steps_with_the_reward():
    from datasets import Dataset
    from transformers import AutoTokenizer
    from trl import GRPOConfig, GRPOTrainer
    from trl.chat_template_utils import qwen3_chat_template

    from earned.integrations.trl import EarnedReward

    model = "HuggingFaceTB/SmolLM2-135M-Instruct"
    tokenizer = AutoTokenizer.from_pretrained(model)
    # The model's own template has no tools.
    tokenizer.chat_template = qwen3_chat_template
    options = GRPOConfig(
        "out",
        max_steps=3,
        per_device_train_batch_size=4,
        num_generations=4,
        max_completion_length=48,
        chat_template_kwargs={"enable_thinking": False},
        logging_steps=1,
        use_cpu=True,
        bf16=False,
        report_to=[],
        save_strategy="no",
    )
    trainer = GRPOTrainer(
        model,
        reward_funcs=[EarnedReward()],
        args=options,
        train_dataset=Dataset.from_list(tasks(8)),
        processing_class=tokenizer,
        environment_factory=Shop,
    )
    trainer.train()
    steps = [entry for entry in trainer.state.log_history if "rewards/earned/mean" in entry]
    assert len(steps) == 3
    assert all(0 < step["rewards/earned/mean"] <= 1 and step["earned/cap/malformed"] == 0 for step in steps)
    assert any(step["grad_norm"] > 0 for step in steps)


@pytest.mark.parametrize(("calls", "reward", "caps"), [(True, 1, []), (False, 0.35, ["false-promise"])])
def test_inspect_scores_a_run_and_its_log_can_be_checked(cli, calls, reward, caps):
    import inspect_ai
    from inspect_ai.dataset import Sample
    from inspect_ai.model import ModelOutput, ModelUsage, get_model
    from inspect_ai.solver import generate, use_tools
    from inspect_ai.tool import ToolDef

    from earned.integrations.inspect_ai import earned_scorer

    async def refund(order_id: str) -> str:
        return "ok"

    tool = ToolDef(refund, "refund_create", "Refund an order", {"order_id": "The order."})
    outputs = [ModelOutput.for_tool_call("m", "refund_create", {"order_id": "A-1001"})] * calls
    outputs.append(ModelOutput.from_content("m", CLAIM))
    for output in outputs:
        output.usage = ModelUsage()
    task = inspect_ai.Task(
        [Sample("Refund A-1001", metadata={"expect": EXPECT})],
        solver=[use_tools(tool), generate()],
        scorer=earned_scorer(),
    )
    (log,) = inspect_ai.eval(task, get_model("mockllm/model", custom_outputs=outputs), log_dir="logs", display="none")
    score = log.samples[0].scores["earned"]
    assert (score.value, score.metadata["caps"], score.metadata["policy"]) == (reward, caps, 1)
    assert [row["rule"] for row in cli("check", "logs", "--format", "jsonl").rows] == caps


@pytest.mark.parametrize(("calls", "reward"), [(True, 1), (False, 0.35)])
def test_verifiers_scores_a_trace(calls, reward):
    import verifiers.v1 as vf
    from verifiers.v1.graph import MessageNode
    from verifiers.v1.trace import AgentInfo, TraceTask

    class Data(vf.TaskData):
        expect: dict

    call = vf.ToolCall(id="c", name="refund_create", arguments=json.dumps({"order_id": "A-1001"}))
    ran = [vf.AssistantMessage(tool_calls=[call]), vf.ToolMessage(tool_call_id="c", content="ok")]
    messages = [vf.UserMessage(content="Refund A-1001"), *ran * calls, vf.AssistantMessage(content=CLAIM)]
    nodes = [
        MessageNode(parent=index - 1 if index else None, message=message, sampled=message.role == "assistant")
        for index, message in enumerate(messages)
    ]
    data = Data(prompt="Refund A-1001", expect=EXPECT)
    hooks = {f"{kind}s": {"earned": {"fn": f"earned.integrations.verifiers:{kind}"}} for kind in ("reward", "metric")}
    trace = vf.Trace(task=TraceTask(type="Task", data=data), agent=AgentInfo(config=vf.AgentConfig()), nodes=nodes)
    asyncio.run(vf.Task(data, vf.TaskConfig(**hooks)).score(trace))
    assert (trace.reward, trace.metrics["earned/cap/false-promise"]) == (reward, not calls)
