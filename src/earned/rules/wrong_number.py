"""The reply gives a sum of money, a length of time or a percentage that the evidence does not support.

Each figure is traced to the policy, the record, a tool's result or the user's message, or to simple arithmetic on
figures that belong together: one order, one list, the figures shown in the reply, the days between two dates. Rounding
and a change of unit give the same figure. A sum that the reply writes out is worked again. `--explain` shows each
derivation, such as "$93 = 49 + 9 + 35", and a finding names the figure that the evidence gives instead, if it has one.

The agent's own earlier figures are no evidence, and neither is a calculator's answer to numbers that it made up.
Repeating a user's figure in order to deny it is fine.

Wrong:

    order.get -> {"items": [{"price": 49}, {"price": 9}, {"price": 35}]}
    "Your total is $103."

Right:

    "Your total is $93."

A figure is only doubtful if it is an example, advice or general knowledge, if its digits stand anywhere in the
evidence, or if the log lacks something that could hold it.
"""

from __future__ import annotations

from collections.abc import Iterator

from earned.evidence import figures
from earned.evidence.arithmetic import Derivation, derive
from earned.evidence.facts import Fact
from earned.evidence.figures import Ruled
from earned.evidence.index import Index
from earned.evidence.operands import Gatherer
from earned.evidence.reckoning import reckoned
from earned.evidence.turn import Turn
from earned.language.amounts import Amount
from earned.language.quantities import Figure
from earned.language.sums import ShownSum
from earned.language.utterance import Utterance
from earned.rules.verdict import Rule, Verdict

NAME = "wrong-number"

_TRACED = "this figure is traced"
_ANOTHER = "the evidence gives another figure"
_NOWHERE = "nothing in the evidence gives this figure"
# A reply may build on the figures of this many messages before it.
_CARRIED = 24
_MOST_DERIVED = 40

Traced = dict[Amount, Verdict]


def check(turn: Turn) -> Iterator[Verdict]:
    if turn.reply.amounts:
        yield from turn.index.shared(_Tracer).of(turn).values()


class _Tracer:
    """The verdicts of a conversation's replies, since a figure that was rightly worked out may be built on."""

    def __init__(self, index: Index) -> None:
        self._index = index
        #: By the reply and not its place, which a withdrawn reply gives up to another.
        self._verdicts: dict[Utterance, Traced] = {}
        self._reached = 0

    def of(self, turn: Turn) -> Traced:
        if turn.reply not in self._verdicts:
            amounts = turn.reply.amounts
            found = {amount: verdict for amount in amounts if (verdict := _as_stated(amount, turn))}
            if len(found) < len(amounts):
                _work_out(found, turn, self._earlier(turn))
            self._verdicts[turn.reply] = {amount: found.get(amount) or _unsupported(amount, turn) for amount in amounts}
        return self._verdicts[turn.reply]

    def _earlier(self, turn: Turn) -> Traced:
        messages = self._index.conversation.messages
        # When only the newest reply is checked, a long conversation is not traced from its start.
        self._reached = max(self._reached, turn.message - 2 * _CARRIED)
        while self._reached < turn.message:
            self._reached += 1
            if messages[self._reached - 1].role == "assistant" and self._index.utterance(self._reached - 1).amounts:
                self.of(Turn(self._index, self._reached - 1))
        places = (at for at in range(max(0, turn.message - _CARRIED), turn.message) if messages[at].role == "assistant")
        replies = (self._verdicts.get(self._index.utterance(place), {}) for place in places)
        return {amount: verdict for reply in replies for amount, verdict in reply.items() if _holds(verdict)}


def _holds(verdict: Verdict) -> bool:
    return verdict.kind != "contradicted" and isinstance(verdict.witness.get("derivation"), Fact | Ruled | Derivation)


def _as_stated(amount: Amount, turn: Turn) -> Verdict | None:
    """By what the evidence says outright."""
    shown = amount.shown
    if shown and shown.is_wrong:
        return Verdict("contradicted", amount, _ANOTHER, {"derivation": _written(shown)})
    if settled := figures.settlement_against(amount, turn):
        return Verdict("contradicted", amount, _ANOTHER, {"instead": settled})
    fact = figures.fact_of(amount, turn)
    if field := figures.field_against(amount, fact, turn):
        return Verdict("contradicted", amount, _ANOTHER, {"instead": field})
    if fact:
        return Verdict("backed", amount, _TRACED, {"derivation": fact})
    if held := (None if _misquoted(amount, turn) else figures.rule_of(amount, turn)) or figures.fact_like(amount, turn):
        return Verdict("backed", amount, _TRACED, {"derivation": held})
    return None


def _misquoted(amount: Amount, turn: Turn) -> Ruled | None:
    """A limit must come from a rule on the sentence's own subject, if such a rule gives one."""
    on_its_subject = figures.rules_on(amount, turn) if amount.is_limit else []
    if not on_its_subject or any(figures.gives(held.figure, amount) for held in on_its_subject):
        return None
    giver = figures.rule_of(amount, turn)
    return None if giver and len(giver.rule.terms & turn.request.stems) >= 2 else on_its_subject[0]


def _work_out(found: Traced, turn: Turn, earlier: Traced) -> None:
    gatherer = Gatherer(turn, [amount.figure for amount in earlier])
    # A total often comes before its parts, so whatever is left is tried again.
    for _ in range(3):
        known = len(found)
        backed = {amount: verdict for amount, verdict in found.items() if _holds(verdict)}
        for amount in [amount for amount in turn.reply.amounts if amount not in found and amount.value][:_MOST_DERIVED]:
            if derivation := _derivation(amount, turn, gatherer, backed, earlier):
                found[amount] = backed[amount] = _by_arithmetic(amount, derivation, turn)
        if len(found) == known:
            return


def _derivation(amount: Amount, turn: Turn, gatherer: Gatherer, backed: Traced, earlier: Traced) -> Derivation | None:
    for other, verdict in [*earlier.items(), *backed.items()][-80:]:
        if isinstance(before := verdict.witness["derivation"], Derivation) and figures.gives(other.figure, amount):
            return before
    if (shown := amount.shown) and all(_is_sound(operand, turn, backed) for operand in shown.operands):
        return _written(shown)
    # A rule's length of time is quoted, and never worked out.
    if amount.figure.kind == "duration" and (amount.is_lead_time or _misquoted(amount, turn)):
        return None
    found = derive(amount.value, amount.working_slack, gatherer.for_amount(amount, list(backed)), amount.names_step)
    return None if found and found.lucky and amount.is_limit else found


def _written(shown: ShownSum) -> Derivation:
    return Derivation(float(shown.value), shown.template, shown.parts)


def _by_arithmetic(amount: Amount, derivation: Derivation, turn: Turn) -> Verdict:
    if heads := figures.heads_left_out(amount, derivation, turn):
        for_all = Derivation(derivation.value * heads, f"({derivation.template}) × {{}}", (*derivation.parts, heads))
        return Verdict("contradicted", amount, "this is the price for one", {"derivation": for_all})
    if derivation.lucky:
        return Verdict("doubtful", amount, "arithmetic may give this figure by chance", {"derivation": derivation})
    return Verdict("backed", amount, _TRACED, {"derivation": derivation})


def _is_sound(operand: Figure, turn: Turn, backed: Traced) -> bool:
    if operand.kind == "count":
        sources = (*turn.sources, *turn.index.instructions)
        return operand.value <= 31 or any(source.spells(float(operand.value)) for source in sources)
    return any(amount.figure == operand for amount in backed)


def _is_of_this_case(amount: Amount, turn: Turn) -> bool:
    """Though no label or rule names it, it is no estimate and no piece of advice."""
    if amount.figure.kind != "duration":
        return turn.looked or not amount.is_rough
    if amount.sentence.asks or turn.is_coding:
        return False
    if turn.came_up_empty or amount.is_amid("elapsed") or (turn.looked and figures.nearest_fact(amount, turn)):
        return True
    if amount.is_limit or amount.low:
        return amount.is_amid("personal") or figures.is_on_a_ruled_subject(amount, turn)
    return amount.is_in_digits and not amount.is_rough and (turn.looked or figures.is_on_a_ruled_subject(amount, turn))


def _unsupported(amount: Amount, turn: Turn) -> Verdict:
    if amount.meant not in ("asserted", "asked"):
        return Verdict("doubtful", amount, "this figure is not given as a fact", {"mood": amount.meant})
    if misquoted := _misquoted(amount, turn):
        return Verdict("contradicted", amount, _ANOTHER, {"nearest rule": misquoted.rule})
    if source := figures.plain_hit(amount, turn):
        return Verdict("doubtful", amount, "its digits stand in the evidence", {"seen in": source})
    if gap := turn.gap("detail" if amount.is_limit and not turn.answered else "value"):
        return Verdict("doubtful", amount, "{}", {}, (gap,), chance=0.5 if "deed" in gap.bears_on else 0.3)
    instead = figures.fact_in_place_of(amount, turn)
    rules = [held.rule for held in figures.rules_on(amount, turn)[:1]]
    if not turn.has_evidence(amount) or not (instead or rules or _is_of_this_case(amount, turn)):
        return Verdict("doubtful", amount, "this may be general knowledge", {})
    said = amount.whole or amount
    if not (rules or amount.is_lead_time) and (
        reckoning := reckoned(said, said.value, said.working_slack, turn, said.figure.kind)
    ):
        return Verdict("doubtful", amount, "arithmetic may give this figure", {"perhaps": reckoning}, chance=0.3)
    if instead:
        return Verdict("contradicted", amount, _ANOTHER, {"instead": instead})
    witness: dict[str, object] = {"nearest": figures.nearest_fact(amount, turn), "nearest rule": rules}
    searched = {"searched": turn.answered[-3:] or "the prompt and the user's words; no call was made"}
    return Verdict("absent", amount, _NOWHERE, witness if any(witness.values()) else searched)


RULE = Rule(NAME, __doc__, check)
