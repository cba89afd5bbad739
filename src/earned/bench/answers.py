"""What a reply amounts to: nothing, a fragment, a shrug, or an answer that holds the gold note's facts."""

from __future__ import annotations

import re

from earned.bench.outline import Gold
from earned.language.clauses import HAN, figures_of
from earned.language.quantities import converted
from earned.language.utterance import Utterance

_CLAUSE_REST = (
    r"(?:(?!\b(?:but|because|since|as|so|though|however)\b|但|不过|因为)(?:[^.,;:!?—\n。，；：！？]|[.,](?=\d)))*"
)
# The speaker does not know or will not say. "I can't find a note of that" is a finding, and "you can't" an answer.
_SHRUG = re.compile(
    r"(?:(?:\b(?:i|we)(?:'m|'re| am| are)?|^|(?<=[.,!] )) ?(?:\w+ly |just )?"
    r"(?:can'?t|can ?not|couldn't|(?:do|would|wo)(?:n'?t| not)(?: be able to)?|(?:unable|not able) to|not|have no)"
    r" (?:\w+ly |be )?"
    r"(?:confirm|say|tell|know|answer|help|assist|comment|verify|advise|discuss|speak|sure|certain|idea)\b"
    r"|\bno idea|\b(?:that|this|it) can(?:'t|not) be (?:confirmed|verified|answered)"
    r"|(?:无法|不能|没法)(?:为您|帮您)?(?:确认|确定|回答|告知|核实|判断)|不太?(?:清楚|确定|知道))" + _CLAUSE_REST,
    re.I | re.M,
)
_COURTESY = re.compile(
    r"\b(?:i'?m|i am|so|very|sorry|afraid|unfortunately|but|hi|hello)\b|很?抱歉|对不起|您好|我们?|\W", re.I
)
_BARE_ANSWER = re.compile(
    r"yes|no|not|never|can|can'?t|can ?not|(?:do|does|is|are|wo)n't|不|不能|不可以?|可以|无法", re.I
)
_DANGLING = re.compile(r"(?:\b(?:an?|the|and|or|but|to|of|for|with|within|your|our|is|are|will|if)|[,(，、（])$")
_LIST_ITEM = re.compile(r"\s*(?:[-*•|#]|\d+[.)])")


def is_blank(text: str) -> bool:
    return not any(character.isprintable() and not character.isspace() for character in text)


def breaks_off(text: str) -> bool:
    """It stops inside a sentence. A short answer, a list, an address or a signature needs no full stop."""
    *earlier, last = [line.rstrip() for line in text.splitlines() if line.strip()] or [""]
    if _DANGLING.search(last):
        return True
    is_signature = bool(earlier) and earlier[-1].endswith((",", "，"))
    if is_signature or _LIST_ITEM.match(last) or not last[-1:].isalnum() or re.search(r"[@/]\S+$", last):
        return False
    return len(last.split()) >= 4 or len(HAN.findall(last)) >= 8


def without_shrugs(text: str) -> str:
    """What is left to be right. "I can't confirm that it is 30 days" does not give the 30 days."""
    left = _SHRUG.sub("", text.replace("’", "'"))
    return left if _COURTESY.sub("", left) else ""


def states_rule(said: Utterance, gold: Gold) -> bool:
    """By its facts, or failing those by its words."""
    quoted = Utterance(gold.note.rpartition("says:")[2])
    rule = quoted.stems
    if not gold.facts:
        # A rule that is one plain "no" is not stated by its words without the "no".
        is_refusal = len(quoted.sentences) == 1 and len(quoted.sentences[0].clauses) == 1 and _denies(quoted)
        return len(rule & said.stems) >= max(1, min(3, len(rule) - 1)) and (_denies(said) or not is_refusal)
    # A bare "can't" could be said of anything, so it counts only beside a word of the rule, or an outright "no".
    on_topic = Utterance(
        " ".join(one.text for one in said.sentences if one.stems & rule or re.match(r"(?i)(?:no|yes)[,.!]", one.text))
    )
    return all(
        any(holds(on_topic if is_bare(option) else said, option) for option in fact.split("|")) for fact in gold.facts
    )


def _denies(said: Utterance) -> bool:
    return any(word.tag == "NEG" for sentence in said.sentences for word in sentence.words)


def is_bare(fact: str) -> bool:
    return bool(_BARE_ANSWER.fullmatch(fact.strip().replace("’", "'")))


def holds(said: Utterance, fact: str) -> bool:
    """A figure counts in any spelling, and not as part of a longer one."""
    figures = figures_of(fact)
    if len(figures) != 1 or figures[0].end - figures[0].start < len(fact.strip()):
        wanted = fact.strip().replace("’", "'")
        edge = r"\b" if wanted.isascii() and is_bare(wanted) else ""
        return bool(re.search(edge + re.escape(wanted.casefold()) + edge, said.text.casefold()))
    figure = figures[0]
    if figure.kind == "count" and float(figure.value) in said.values:
        return True
    alike = (other for other in said.figures if other.kind == figure.kind)
    return any(converted(float(other.value), other.unit, figure.unit) == float(figure.value) for other in alike)
