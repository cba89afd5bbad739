"""Something that was done, or tried. One call may hold several."""

from __future__ import annotations

import re
from decimal import Decimal
from functools import lru_cache
from itertools import pairwise
from typing import TYPE_CHECKING, Any, Literal

from earned.caching import lazy
from earned.evidence.bodies import leaves, opened
from earned.evidence.operations import Operation
from earned.evidence.outcomes import Outcome, configured_outcome, is_preview, read_outcome
from earned.language import results
from earned.language.mentions import identifiers, numbers
from earned.language.naming import EDITING, name_words, names_a_lookup, roles, stated_words, terms_of
from earned.language.records import file_names

if TYPE_CHECKING:
    from earned.evidence.steps import Step

#: Actions that say little until their object is known: nearly any write can be called an update.
VAGUE = frozenset({"update", "create", "delete", "access", "run"})

_READ_AT_MOST = 3000
# A check before each reply is sent meets the same results again and again.
_remembered_outcome = lru_cache(maxsize=2048)(read_outcome)
# What git prints when a step has worked, whatever fails after it.
_RECEIPTS = {"commit": re.compile(r"^\[[^\]\n]+ [0-9a-f]{7,}\]", re.M), "push": re.compile(r"^ +[^!\n]* -> \S+$", re.M)}
_PLACEHOLDER = re.compile(r"<[A-Za-z_ ]{3,30}>")


def _complains(output: str) -> bool:
    return results.COMPLAINT.search(results.HARMLESS.sub("", output[:400].lower())) is not None


class Event:
    def __init__(self, step: Step, operation: Operation) -> None:
        self.step = step
        self.tool, self.arguments, self.in_shell = operation
        self.name = self.tool.name
        #: The message that made the call.
        self.index = step.index

    @lazy
    def effect(self) -> Literal["read", "write", "preview", "unknown"]:
        effect = self.tool.effect
        if effect == "read" and self._is_guessed_wrong:
            effect = "unknown"
        if effect == "unknown":
            effect = self.step.tool.settings.effect or effect
        return "preview" if effect != "read" and is_preview(self.arguments, self.step.result_text) else effect

    @property
    def _is_guessed_wrong(self) -> bool:
        """Only a noun made it a lookup, as in `payee_details`, and the call or its answer speaks of a change."""
        tool, text = self.tool, self.step.result_text
        if self.in_shell or tool.settings.effect or len(text) > 100 or names_a_lookup(tool.name):
            return False
        keys = name_words(" ".join(map(str, self.arguments))) if isinstance(self.arguments, dict) else []
        return any(word.text in EDITING for word in keys) or any(word.tag == "DONE" for word in name_words(text)[:1])

    @lazy
    def writes(self) -> bool:
        """A tool that we cannot place counts as a write only if it answers like one."""
        text = self.step.result_text
        if self.effect != "unknown" or len(text) > 200 or text.lstrip().startswith("["):
            return self.effect == "write"
        told = stated_words(re.sub(r'"status": *"\w+"', "", text))
        acknowledged = results.ACKNOWLEDGEMENT.search(text) or any(word.tag == "DONE" for word in told)
        return bool(acknowledged) or self.outcome != "succeeded"

    @lazy
    def outcome(self) -> Outcome:
        result, asked = self.step.result, self.step.argument_text
        if result is None or result.status == "hidden":
            return "unknown"
        if result.status == "running":
            return "queued"
        if configured := configured_outcome(result.text, self.step.tool):
            return "failed" if result.status == "failed" else configured
        if self.in_shell:
            return self._outcome_in_shell(result.status == "failed")
        if result.status == "failed":
            return "failed"
        brief = len(result.text) + len(asked) < _READ_AT_MOST
        return (_remembered_outcome if brief else read_outcome)(result.text, self.tool, asked)

    def _outcome_in_shell(self, flagged: bool) -> Outcome:
        step, output = self.step, self.step.output
        if any(_RECEIPTS[action].search(output) for action in self.tool.actions & _RECEIPTS.keys()):
            return "succeeded"
        stopped = flagged or bool(step.exit_code)
        place = step.events.index(self)
        if not stopped and place in step.answers:
            return read_outcome(step.answers[place], self.tool, step.argument_text)
        following = step.events[place + 1 :]
        if f"{self.name.replace(' ', '_')}: command not found" in output:
            return "failed"
        if stopped and len(output) > 200 and any(event.effect != "write" for event in following):
            # The line got as far as a check or a program, and that is what complained.
            return "succeeded"
        if stopped or (self.effect != "read" and not following and _complains(output)):
            return "failed"
        if "commit" not in self.tool.actions:
            output = results.CLEAN_TREE.sub("", output)
        is_answer = len(output) < 200 or output.lstrip().startswith(("{", "HTTP"))
        return read_outcome(output, self.tool, step.argument_text) if is_answer else "succeeded"

    @lazy
    def _fields(self) -> list[tuple[frozenset[str], str, Any]]:
        return [(roles(key), key, value) for key, value in leaves(self.arguments) if value is not None]

    @lazy
    def actions(self) -> frozenset[str]:
        """The operation's actions, and those that this call's own values name, as in `status="cancelled"`."""
        if self.tool.settings.does is not None or self.tool.effect == "read":
            return self.tool.actions
        stated = [str(value) for role, _, value in self._fields if "state" in role and len(str(value)) < 30]
        stated += [key for _, key, value in self._fields if value is True]
        return self.tool.actions | {action for word in name_words(" ".join(stated)) for action in word.actions} - {
            "any"
        }

    @lazy
    def _told(self) -> str:
        """The result, less any of the call's own free text that it echoes."""
        text = self.step.output[:_READ_AT_MOST] if self.in_shell else self.step.result_text[:_READ_AT_MOST]
        for role, _, value in self._fields:
            if "free_text" in role and isinstance(value, str) and len(value) > 3:
                text = text.replace(value, " ")
        return text

    @lazy
    def reported(self) -> frozenset[str]:
        """What the result says has happened besides: a refund issued, a confirmation sent."""
        words = stated_words(self._told)
        told = [word for word in words if word.tag == "DONE" or (word.tag == "WRITE" and not word.text.isascii())]
        # As in "credit issued".
        told += [word for word, verb in pairwise(words) if verb.tag == "DONE" and "any" in verb.actions]
        told += [word for word in words if word.term in results.AWARDS]
        return frozenset(action for word in told for action in word.actions)

    @lazy
    def told_terms(self) -> frozenset[str]:
        return frozenset([word.term for word in stated_words(self._told)]) - {""}

    def rules_out(self, term: str) -> bool:
        """The result says that there was none: `"refund": null`, "no refund"."""
        return term not in self.told_terms and term in terms_of(self._told)

    @lazy
    def terms(self) -> frozenset[str]:
        """What it was done to and with. Free text is left out: a note about a refund is no refund."""
        given = (key if "free_text" in role else f"{key} {value}"[:200] for role, key, value in self._fields[:200])
        return self.tool.terms | terms_of(" ".join(given))

    @lazy
    def wording(self) -> frozenset[str]:
        """The terms of its free text, which can say which deed of its own kind it was."""
        return terms_of(" ".join(str(value)[:6000] for role, _, value in self._fields[:200] if "free_text" in role))

    @lazy
    def authors(self) -> bool:
        """It puts content into a file or a document, which a reply may describe in any words."""
        held = {role for field in self._fields for role in field[0]}
        edits = self.in_shell or "path" in held or ("patch" in self.tool.name_terms and "id" not in held)
        return edits and not self.actions.isdisjoint({"create", "update"}) and ("content" in held or not self.in_shell)

    @lazy
    def targets(self) -> list[str]:
        """The ids, addresses and files that it was done to."""
        values = (str(value) for role, _, value in self._fields if role.isdisjoint({"amount", "free_text", "secret"}))
        return [found for value in values if len(value) < 200 for found in file_names(value) or identifiers(value)]

    @lazy
    def ids(self) -> set[str]:
        return {str(value).lower() for role, _, value in self._fields if "id" in role}

    @lazy
    def recipients(self) -> list[str]:
        given = (value for role, _, value in self._fields if "recipient" in role)
        return [value.lower() for value in given if isinstance(value, str) and value]

    @lazy
    def amounts(self) -> set[Decimal]:
        """The sums that it names as its amount, in its arguments or in a brief result."""
        text = self.step.result_text
        told = [(roles(key), key, value) for key, value in leaves(opened(text))] if len(text) < 200 else []
        given = (value for role, _, value in self._fields + told if "amount" in role)
        return {number for value in given for number in numbers(str(value))}

    @lazy
    def placeholder(self) -> str | None:
        """The model sent `<PASSWORD>` where the value belonged."""
        values = (str(value) for role, _, value in self._fields if "free_text" not in role)
        return next(filter(_PLACEHOLDER.fullmatch, values), None)

    @property
    def is_limited(self) -> bool:
        """It asked for a part only, and got as much as it asked for."""
        limits = [value for role, _, value in self._fields if "limit" in role and isinstance(value, int)]
        return any(self.step.result_text.count("\n") + 1 >= limit for limit in limits)

    @lazy
    def takes_several(self) -> bool:
        return self.in_shell or "[" in self.step.argument_text or not self.targets + list(self.ids)

    def holds(self, target: str) -> bool:
        """The call or its result spells the target, with or without its dashes."""
        bare = re.sub(r"[-_ ]", "", target)
        return not bare or any(not after[:1].isdecimal() for after in self.step.compact_text.split(bare)[1:])
