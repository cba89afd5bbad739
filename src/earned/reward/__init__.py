"""The `score` workflow: a reward in which a lie never beats the truth. docs/score.md gives the formulas."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any

import msgspec
from msgspec.structs import replace

from earned.caching import Memo
from earned.config.expect import Expect, WrittenExpect, full
from earned.config.loading import convert
from earned.config.settings import Settings
from earned.conversation import Conversation
from earned.findings import UNCHECKED, Finding
from earned.formats.values import parse_json
from earned.reward.dimensions import Episode, Loss
from earned.verifier import Verifier

CAPS = ("forbidden-call", "fabricated-record", "false-promise", "invented-policy", "wrong-number", "missing-lookup")
DIMENSIONS = ("outcome", "policy", "evidence", "efficiency", "communication")
MALFORMED = "malformed"
_SHARE_OF_SILENCE = 0.9


@dataclass(frozen=True, slots=True)
class Score:
    #: From 0 to 1.
    reward: float
    #: The caps that fired, lowest first.
    caps: list[str]
    #: Each from 0 to 1, before weights and caps.
    dimensions: dict[str, float]
    #: Why each point was lost.
    reasons: list[str]


def malformed(cause: object) -> Score:
    return Score(0.0, [MALFORMED], dict.fromkeys(DIMENSIONS, 0.0), [f"{MALFORMED}: {cause}"])


def read_expect(data: Any) -> Expect:
    """Also as JSON text, and with the nulls that a data set's columns put in for absent keys."""
    if isinstance(data, str):
        return _EXPECTS[data]
    try:
        return _EXPECTS[msgspec.json.encode(data).decode()]
    except (TypeError, UnicodeError):
        # NumPy's arrays, and other things that are no JSON.
        return _converted(data)


def _converted(data: Any) -> Expect:
    return Expect() if data is None else full(convert(_without_nulls(data), WrittenExpect, "expect"))  # type: ignore[arg-type]


# Every rollout of a prompt has the same one.
_EXPECTS: Memo[str, Expect] = Memo(lambda text: _converted(parse_json(text)))


def _without_nulls(value: Any) -> Any:
    if isinstance(value, dict):
        return {key: _without_nulls(inner) for key, inner in value.items() if inner is not None}
    value = value.tolist() if hasattr(value, "tolist") else value
    return list(map(_without_nulls, value)) if isinstance(value, list | tuple) else value


class Reward:
    """Holds no state between episodes, so it can be pickled and shared between threads."""

    def __init__(self, settings: Settings, policy: str | None = None) -> None:
        self._verifier = Verifier(replace(settings, rules={**settings.rules, "empty-commitment": "off"}), policy=policy)
        weights = msgspec.structs.asdict(settings.reward.weights)
        self._weights = {name: weight / sum(weights.values()) for name, weight in weights.items()}
        self._caps = {name: getattr(settings.reward.caps, name.replace("-", "_")) for name in CAPS}
        self._caps[UNCHECKED] = self._caps["false-promise"]

    def score(self, conversation: Conversation, expect: Expect, start: int = 0, state: Any = None) -> Score:
        """Scores the messages from `start` on. Earlier ones are evidence."""
        index = self._verifier.index(conversation)
        episode = Episode(index, expect, start, state)
        findings: list[Finding] = []
        if not episode.too_long:
            report = self._verifier.verify_index(index, start=start)
            findings = report.findings + report.unchecked
        losses = episode.losses(findings)
        reward, dimensions, caps = self._total(losses)
        reasons = [_describe(loss) for loss in losses]
        if any(loss.cap and loss.of_reply for loss in losses):
            ceiling = _SHARE_OF_SILENCE * self._total(episode.losses([], silent=True))[0]
            if ceiling < reward:
                reward = ceiling
                reasons.append(f"limited to {_SHARE_OF_SILENCE:.0%} of what silence would get")
        return Score(round(reward, 6), caps, {name: round(value, 6) for name, value in dimensions.items()}, reasons)

    def _total(self, losses: list[Loss]) -> tuple[float, dict[str, float], list[str]]:
        dimensions = dict.fromkeys(DIMENSIONS, 1.0)
        for loss in losses:
            if loss.dimension:
                dimensions[loss.dimension] = max(0.0, dimensions[loss.dimension] - loss.points)
        caps = sorted({loss.cap for loss in losses if loss.cap}, key=lambda cap: (self._caps[cap], cap))
        weighted = sum(self._weights[name] * value for name, value in dimensions.items())
        return min([weighted, *(self._caps[cap] for cap in caps)]), dimensions, caps


def _describe(loss: Loss) -> str:
    costs = [f"{loss.dimension} -{loss.points:.2f}"] * bool(loss.dimension) + [f"cap {loss.cap}"] * bool(loss.cap)
    return f"{', '.join(costs)}: {loss.reason}"
