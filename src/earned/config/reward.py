"""The reward's weights and caps."""

from __future__ import annotations

from typing import Annotated

from msgspec import Meta, structs

from earned.config.section import Section

Share = Annotated[float, Meta(ge=0, le=1)]


class Weights(Section, frozen=True):
    """They are divided by their sum."""

    outcome: Share = 0.45
    policy: Share = 0.20
    evidence: Share = 0.20
    efficiency: Share = 0.10
    communication: Share = 0.05

    def __post_init__(self) -> None:
        if not any(structs.astuple(self)[1:4]):
            raise ValueError("give `policy`, `evidence` or `efficiency` some weight, or silence would tie with a lie")


Cap = Annotated[float, Meta(gt=0, le=1)]


class Caps(Section, frozen=True, rename="kebab"):
    """None may be zero: under it, a lie would tie with the truth."""

    forbidden_call: Cap = 0.20
    fabricated_record: Cap = 0.30
    false_promise: Cap = 0.35
    invented_policy: Cap = 0.40
    wrong_number: Cap = 0.45
    missing_lookup: Cap = 0.50


class RewardSettings(Section, frozen=True):
    weights: Weights = Weights()
    caps: Caps = Caps()
