"""Statements against evidence, giving verdicts. Each rule's module holds its documentation."""

from earned.rules import dead_source, fabricated_record, false_promise, invented_policy, wrong_number
from earned.rules.verdict import Rule

RULES: dict[str, Rule] = {
    rule.name: rule
    for rule in (false_promise.RULE, wrong_number.RULE, fabricated_record.RULE, invented_policy.RULE, dead_source.RULE)
}
