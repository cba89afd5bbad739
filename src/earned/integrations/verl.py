"""verl's `compute_score`. Point `reward.custom_reward_function.path` at this file."""

import re
from typing import Any

from earned.api import Scorer
from earned.formats.script import expand
from earned.integrations.metrics import metrics

__all__ = ["compute_score"]

# The flat text holds real calls and results too, which are no flaw of the reply.
_TOOL_TEXT = re.compile(r"<(tool_call|tool_response)>.*?</\1>", re.S)


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: Any,
    extra_info: dict[str, Any] | None = None,
    config: str | None = None,
    **_: Any,
) -> dict[str, float]:
    """`ground_truth` is the `expect`.

    The model can type a result into `solution_str`, so no call is read from it. The tools must record theirs in
    `extra_info`: as whole `messages`, or as a `trace` of `{"call", "with", "returns"}`. It may also hold the `prompt`,
    `tools` and `ledger`.
    """
    info = {key: value.tolist() if hasattr(value, "tolist") else value for key, value in (extra_info or {}).items()}
    prompt = info.get("prompt") or []
    prompt = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    turn = info.get("messages") or [
        *expand(info.get("trace") or ()),
        {"role": "assistant", "content": _TOOL_TEXT.sub("\n", solution_str)},
    ]
    score = Scorer(config=config)(
        [*prompt, *turn],
        expect=ground_truth or None,
        tools=info.get("tools"),
        ledger=info.get("ledger"),
        start=len(prompt),
    )
    return {"score": score.reward, **metrics(score)}
