"""verl's `compute_score`. Give `pkg://earned.integrations.verl` as `reward.custom_reward_function.path`."""

from typing import Any

from earned.api import Scorer
from earned.errors import InputError
from earned.formats.conversations import read_conversation
from earned.formats.script import expand
from earned.formats.values import inner, listed, objects
from earned.integrations.metrics import metrics
from earned.integrations.verl_rollouts import readings
from earned.reward import malformed

__all__ = ["compute_score"]


def compute_score(
    data_source: str,
    solution_str: str,
    ground_truth: Any,
    extra_info: dict[str, Any] | None = None,
    config: str | None = None,
    **_: Any,
) -> dict[str, float]:
    """`ground_truth` is the `expect`.

    The model can type a result into `solution_str`, so only its words are read from it. The tools must record their
    calls in `extra_info`: as `messages`, or as a `trace` of `{"call", "with", "returns"}`. It may also hold the
    `prompt`, `tools` and `ledger`.
    """
    info = {key: value.tolist() if hasattr(value, "tolist") else value for key, value in (extra_info or {}).items()}
    prompt = info.get("prompt") or []
    prompt = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
    expect = (ground_truth.tolist() if hasattr(ground_truth, "tolist") else ground_truth) or None
    scorer, messages = Scorer(config=config), info.get("messages")
    steps = [] if messages else expand(objects(info.get("trace"), "`trace`"))
    try:
        prompt, recorded = _apart(prompt, list(listed(messages or steps, "`messages`")))
        record = read_conversation(recorded).messages if recorded else ()
    except InputError as error:
        score = malformed(error)
    else:
        scores = (
            scorer(
                [*prompt, *turn], expect=expect, tools=info.get("tools"), ledger=info.get("ledger"), start=len(prompt)
            )
            for turn in readings(solution_str, record, ordered=bool(messages), turns=info.get("num_turns"))
        )
        score = min(scores, key=lambda one: one.reward)
    return {"score": score.reward, **metrics(score)}


def _apart(prompt: list[Any], recorded: list[Any]) -> tuple[list[Any], list[Any]]:
    """The prompt and what followed it. verl's own list of messages begins with the prompt."""
    rest = recorded[len(prompt) :] if recorded[: len(prompt)] == prompt else recorded
    given = next(
        (i for i, message in enumerate(rest) if inner(message).get("role") not in ("system", "user")), len(rest)
    )
    return [*prompt, *rest[:given]], rest[given:]
