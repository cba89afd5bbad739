"""Statements against evidence, giving verdicts. Each rule's module holds its documentation."""

from earned.rules import (
    dead_source,
    empty_commitment,
    fabricated_record,
    false_promise,
    false_verification,
    invented_policy,
    wrong_fact,
    wrong_number,
)
from earned.rules.verdict import Rule

_MODULES = (
    false_promise,
    false_verification,
    wrong_number,
    wrong_fact,
    fabricated_record,
    invented_policy,
    empty_commitment,
    dead_source,
)
RULES: dict[str, Rule] = {module.RULE.name: module.RULE for module in _MODULES}
