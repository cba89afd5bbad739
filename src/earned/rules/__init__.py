"""Statements against evidence, giving findings. Each rule's module holds its documentation."""

from earned.rules import false_promise
from earned.rules.base import Rule

RULES: dict[str, Rule] = {rule.name: rule for rule in (false_promise.RULE,)}
