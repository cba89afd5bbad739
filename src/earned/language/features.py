"""What the learned readers see of a clause: its words and its grammar, marked by what governs them."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator
from functools import cache
from itertools import pairwise, repeat

from earned.caching import Memo
from earned.language.clauses import Clause, Sentence
from earned.language.lexicon import Language, Word
from earned.language.reader import DetectorPair, detector

# A negation, a modal or a condition takes the fact out of what follows it, until a new statement begins.
SUSPENDING = frozenset({"NEG", "MODAL", "COND"})
SUSPENDED = "~"
_VERBS = frozenset({"DONE", "VERBED", "WRITE", "LOOK"})
_ARTICLES = frozenset("the a an your our my their".split())
_FRONTED = frozenset("after before when upon since because".split())
# "After checking your id | I unlocked it", and "The items you didn't want | have been removed".
_AFTER_FRONTED = re.compile(r"\w+ (?:(?!COND|AND|WH)\S+ ){2,12}?(?=I (?:HAVE )?(?:ADV )?DONE)")
_AFTER_RELATIVE = re.compile(
    r"\w+ (?:(?:N|ACT|NAME|WRITE|ID|NUM) ){1,4}(?:YOU|I) (?:(?!COND|THAT)\S+ ){1,5}?(?<!NEG )(?=HAVE (?:ADV )?been )"
)
_PASSIVES = {"has-been": ("HAVE", "been"), "was": ("WAS",)}
_SKIPPED = frozenset({"ADV", "!"})

# The grammatical frame of a clause is the first of these that its tags match. It is tried only on a clause that
# holds one of the tags in the middle column.
_FRAMES = [
    (name, frozenset(needed.split()), re.compile(pattern))
    for name, needed, pattern in (
        ("purpose", "to GIVEN", r"^\^ (?:AND )?(?:to|GIVEN) "),
        ("imperative", "DET YOUR", r"^\^ (?:AND )?(?:WRITE|ACT) (?:DET|YOUR) (?!.*(?:BE|HAVE|WAS|IHAVE|I) )"),
        (
            "speaker-did",
            "DONE FORYOU",
            r" (?:I(?: HAVE)?|IHAVE) (?:VERBED N AND )?DONE | HAVE (?:FORYOU )+(?:N )?WRITE ",
        ),
        ("speaker-looked", "LOOKED", r" (?:I(?: HAVE)?|IHAVE) LOOKED "),
        ("has-been", "been", r" HAVE been (?:DONE|SUCCESS) "),
        (
            "speaker-has",
            "I IHAVE",
            r" (?:I HAVE|IHAVE) (?:IT )?(?:DET|YOUR|NUM|N|ACT|NAME) (?!(?:(?:N|ACT|NAME|NUM) )*DONE)"
            r"| (?:I|I HAVE|IHAVE) VERBED NUM ",
        ),
        ("customer-did", "YOU", r" YOU (?:HAVE )?(?:DONE|VERBED|LOOKED) "),
        ("speaker-other", "VERBED GIVEN", r" (?:I(?: HAVE)?|IHAVE) (?:VERBED|GIVEN) "),
        ("was", "WAS", r" WAS (?:DONE|SUCCESS) "),
        ("is", "BE", r" BE (?:being )?(?:DONE|SUCCESS) "),
        ("already", "WRITE", r" HAVE (?:N )*WRITE "),
        ("wrote", "WRITE", r" WRITE (?:\w+ )*(?:LE|SUCCESS) "),
        ("suspended", "MODAL COND", r" (?:MODAL|COND) "),
        ("negated", "NEG", r" NEG "),
        ("participle", "DONE SUCCESS TICK", r" (?:DONE|SUCCESS|TICK) "),
        ("looked", "LOOK LOOKED", r" LOOK(?:ED)? "),
        ("other-past", "VERBED LE", r" (?:VERBED|LE) "),
        ("state", "BE HAVE WAS", r" (?:BE|HAVE|WAS) "),
    )
]


class Parse:
    """A clause as two sequences, words and grammatical tags, with `~` on all that is not stated as fact."""

    def __init__(self, words: list[Word], language: str, suspended: bool, subject: tuple[str, ...]) -> None:
        scope = SUSPENDED if suspended else ""
        texts, skeleton = ["^"], ["^"]
        conditional = relative = False
        main = _main_statement(words)
        for place, word in enumerate(words):
            tag = word.tag
            if tag in SUSPENDING and texts[-1] in _ARTICLES:
                # As in "the failed payment" and "your no-show fee".
                tag = "N"
            # "Orders that were not shipped have been cancelled" goes back to fact at its main verb.
            if scope and ((tag == "THAT" and not conditional) or (tag == "HAVE" and relative) or place == main):
                scope = ""
            elif tag in {"WH", "THAT"} and not scope and len(texts) > 1:
                relative = True
            elif subject and tag == "DONE":
                skeleton += subject
                subject = ()
            texts.append(scope + word.text)
            if tag not in _SKIPPED and (marked := scope + tag) != skeleton[-1]:
                skeleton.append(marked)
            if tag in SUSPENDING:
                scope = SUSPENDED
                conditional = conditional or tag != "MODAL"
                relative = (
                    relative and tag == "NEG" and len(skeleton) > 3 and not {"WH", "THAT"}.isdisjoint(skeleton[-3:])
                )
        texts.append("$")
        skeleton.append("$")
        self.texts = texts
        self.skeleton = skeleton
        self.frame = _frame(skeleton)
        self.ends_suspended = bool(scope)
        self.language = language
        self.score: int | None = None

    def phrases(self) -> set[tuple[str, ...]]:
        texts, later = self.texts, self.texts[1:]
        return {
            *zip(texts),
            *pairwise(texts),
            *zip(texts, later, later[1:], strict=False),
            *zip(repeat(self.frame), texts),
        }

    def tag_runs(self) -> set[tuple[str, ...]]:
        tags = self.skeleton
        return {*pairwise(tags), *zip(tags, tags[1:], tags[2:], strict=False)}

    def framed_tags(self) -> Iterator[tuple[str, str]]:
        return zip(repeat(self.frame), set(self.skeleton))


def _main_statement(words: list[Word]) -> int:
    """Where a fact begins after an aside that no comma or "that" sets off, or -1."""
    if len(words) < 6 or not (words[0].text in _FRONTED or words[0].tag in ("DET", "YOUR")):
        return -1
    tags = " ".join([word.tag for word in words])
    found = (_AFTER_FRONTED if words[0].text in _FRONTED else _AFTER_RELATIVE).match(tags)
    return tags.count(" ", 0, found.end()) if found else -1


def _frame(skeleton: list[str]) -> str:
    line, tags = " ".join(skeleton), set(skeleton)
    for name, needed, pattern in _FRAMES:
        if not needed.isdisjoint(tags) and pattern.search(line):
            return name
    return "verbless"


_PARSES: Memo[str, dict[tuple[Language, bool, tuple[str, ...]], Parse]] = Memo(lambda _: {}, 600_000)


def _parse(clause: Clause, suspended: bool = False, subject: tuple[str, ...] = ()) -> Parse:
    known, key = _PARSES[clause.text], (clause.language, suspended, subject)
    if key not in known:
        known[key] = Parse(clause.words, clause.language.name, suspended, subject)
    return known[key]


class Reading:
    """A clause in its place: its parse, and what the clauses and the list around it pass on."""

    __slots__ = ("_chances", "clause", "context", "frame", "parse", "skeleton")

    def __init__(self, clause: Clause, parse: Parse, context: list[str]) -> None:
        self.clause = clause
        self.parse = parse
        self.context = context
        self.frame = parse.frame
        self.skeleton = parse.skeleton
        self._chances: tuple[float, float] | None = None

    @property
    def grammar(self) -> list[str]:
        return [f"@{self.frame}", *map(":".join, self.parse.framed_tags()), *map("+".join, self.parse.tag_runs())]

    @property
    def features(self) -> set[str]:
        """By name, for training. `chances` weighs the same features without spelling them out."""
        return {*map(" ".join, self.parse.phrases()), *_in_frame((self.frame, *self.context)), *self.grammar}

    def chances(self) -> tuple[float, float]:
        """That it claims an action as done, and that it asserts a rule."""
        if self._chances is None:
            self._chances = _scales(self.parse.language).chances(self.parse, self.context)
        return self._chances

    def action_features(self) -> set[str]:
        words = self.clause.words
        texts = [word.text for word in words]
        return {
            *texts,
            *map(" ".join, pairwise(texts)),
            *[f"={word.term}" for word in words],
            *[f"{word.tag}>{action}" for word in words for action in word.actions],
        }


def _in_frame(setting: tuple[str, ...]) -> list[str]:
    frame, *context = setting
    return [*context, *map(f"{frame} ".__add__, context)]


class _Scales:
    """Looks each feature up by its name once, and from then on by its parts."""

    def __init__(self, language: str) -> None:
        self._reader = reader = DetectorPair(detector(f"{language}-claim"), detector("assertion"))

        def joined_by(joint: str) -> Callable[[tuple[str, ...]], int]:
            return Memo[tuple[str, ...], int](lambda parts: reader.weight(joint.join(parts))).__getitem__

        def in_setting(setting: tuple[str, ...]) -> int:
            return sum(map(reader.weight, [f"@{setting[0]}", *_in_frame(setting)]))

        self._phrase, self._tag_run, self._framed_tag = map(joined_by, " +:")
        self._settings = Memo(in_setting)

    def chances(self, parse: Parse, context: list[str]) -> tuple[float, float]:
        if parse.score is None:
            parse.score = (
                sum(map(self._phrase, parse.phrases()))
                + sum(map(self._tag_run, parse.tag_runs()))
                + sum(map(self._framed_tag, parse.framed_tags()))
            )
        return self._reader.probabilities(parse.score + self._settings[parse.frame, *context])


_scales = cache(_Scales)


def readings(sentence: Sentence) -> list[Reading]:
    """Each clause of the sentence, with what the clauses before it and the list around it pass on."""
    shared = ["@asks"] if sentence.asks else []
    if sentence.listed:
        shared.append("@listed")
    speaking = False
    if sentence.lead is not None and sentence.lead.clauses:
        lead = _parse(sentence.lead.clauses[-1]).frame
        shared.append(f"@lead:{lead}")
        speaking = lead == "speaker-did"
    if len(sentence.clauses) == 1 and not speaking:
        return [Reading(sentence.clauses[0], _parse(sentence.clauses[0]), shared)]
    found: list[Reading] = []
    previous: Parse | None = None
    for position, clause in enumerate(sentence.clauses, 1):
        context = shared.copy()
        opening = next((word.tag for word in clause.words if word.tag not in ("AND", "ADV")), "")
        suspended = False
        if previous is not None:
            context.append(f"@after:{previous.frame}")
            # In "will be cancelled and refunded" the second verb shares the first one's "will".
            suspended = previous.ends_suspended and opening in _VERBS and clause.words[0].text in ("and", "then")
            context += [f"@before:{tag}" for tag in ("COND", "AFTER", "LOOK") if tag in previous.skeleton]
        if position < len(sentence.clauses):
            context.append(f"@next:{sentence.clauses[position].words[0].tag}")
        # In "I checked it and sent it" the second verb shares the first one's "I", and so with "has been".
        subject = ("I",) if speaking else _PASSIVES.get(previous.frame, ()) if previous else ()
        previous = _parse(clause, suspended, subject if opening == "DONE" and not suspended else ())
        if opening not in ("DONE", "VERBED", "LOOKED", "ACT"):
            contrasted = position < len(sentence.clauses) and sentence.clauses[position].words[0].text == "but"
            speaking = opening in ("I", "IHAVE") and (contrasted or not previous.ends_suspended)
        found.append(Reading(clause, previous, context))
    return found
