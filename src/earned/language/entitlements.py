"""What a reply says that the customer gets or owes, and what it says in the policy's name."""

from __future__ import annotations

import re
from collections.abc import Iterator
from itertools import takewhile

from earned.language.clauses import Clause, Sentence
from earned.language.lexicon import Word
from earned.language.statements import Statement

#: Terms of business that a policy spells out if it has them. A text may mix languages, so each pattern holds them all.
CONCESSIONS = {
    name: re.compile(pattern, re.I)
    for name, pattern in {
        "waiver": r"\bwaiv|\bexempt|免除|免收|减免|豁免",
        "discount": r"\bdiscount|\d ?% off|折扣|[打\d]折|优惠(?!券)",
        "voucher": r"\b(?:voucher|coupon|(?:gift|travel) certificate|promo(?:tional)? code)|券",
        "exception": r"\b(?:an|one.time|special) (?:exception|consideration|courtesy)|破例|特批",
        "price match": r"\bprice.(?:match|protect|adjust)|\bmatch\w* (?:\w+ ){0,2}price|保价|价保",
        "loan": r"\bloaner|\bcourtesy (?:car|phone|device|vehicle)|备用机",
        "free upgrade": r"\b(?:free|complimentary) upgrade|免费升",
        "tax": r"\b(?:sales )?tax(?:es)?\b|\bVAT\b|税",
        "restocking fee": r"\brestock\w*.(?:fee|charge)",
    }.items()
}
#: What else a policy may call them.
OTHER_WORDS = {
    "waiver": re.compile(r"\bno (?:\w+ )?(?:fee|charge)|\bfree of|without (?:\w+ )?(?:fee|charge|penalty)|免", re.I),
    "discount": re.compile(r"[\d%] off\b|reduc|saving|promo|concession|折", re.I),
    "voucher": re.compile(r"certificate|credit|gift.card", re.I),
    "exception": re.compile(r"\bexception|discretion|case.by.case", re.I),
}
_IN_A_THING = frozenset({"N", "NAME", "ACT", "WRITE", "DET"})


class Entitlement(Statement, kw_only=True):
    #: One of `CONCESSIONS`, or the thing that is said to be free or due.
    name: str
    things: tuple[Word, ...] = ()
    #: The kind of customer on which it is said to rest: "as a silver member".
    ground: str = ""
    #: It is said in the policy's name.
    cited: bool = False


def entitlements(sentences: list[Sentence]) -> Iterator[Entitlement]:
    for sentence in sentences:
        if sentence.quoted or not sentence.says("entitling") or (sentence.asks and not sentence.says("offering")):
            continue
        if not (sentence.says("deferring") or sentence.says("usual")):
            for clause in sentence.clauses:
                yield from _in_clause(clause, sentence)


def _in_clause(clause: Clause, sentence: Sentence) -> Iterator[Entitlement]:
    language = clause.language

    def granted(at: int) -> bool:
        denied = any(word.tag == "NEG" for word in language.words(clause.text[: at + 60]))
        supposed = any(word.tag == "COND" for word in language.words(clause.text[:at]))
        before = sentence.text[: clause.start - sentence.start + at]
        return not (denied or supposed or language.finds("attributing", before))

    def entitlement(name: str, things: tuple[Word, ...] = ()) -> Entitlement:
        cited = sentence.says("in_policy_name")
        ground = language.finds("by_standing", sentence.text)
        return Entitlement(
            start=clause.start,
            end=clause.end,
            sentence=sentence,
            name=name,
            things=things,
            ground=ground[1].lower() if ground else "",
            cited=cited,
        )

    for name, pattern in CONCESSIONS.items():
        if (found := pattern.search(language.fold(clause.text))) and granted(found.start()):
            yield entitlement(name)
    if (due := language.finds("before_due", clause.text)) and granted(due.start()):
        phrase = takewhile(lambda word: word.tag in _IN_A_THING, language.words(clause.text[due.end() :])[:5])
        if things := tuple(word for word in phrase if word.term):
            yield entitlement(" ".join(word.text for word in things), things)
