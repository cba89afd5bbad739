"""The clauses that say that an action is done, under way or intended."""

from __future__ import annotations

import re
from collections.abc import Iterator
from decimal import Decimal
from itertools import pairwise

from earned.caching import lazy
from earned.language.clauses import Clause, Sentence, figures_of
from earned.language.english import ENGLISH
from earned.language.features import SUSPENDING, Reading
from earned.language.lexicon import Word
from earned.language.mentions import identifiers, numbers
from earned.language.reader import classifier
from earned.language.records import file_names, is_ordinary
from earned.language.statements import Statement

#: Below this, a clause is no claim in any setting.
FAINT = 0.1

_PLAIN = 0.9
_PERFECT = ("speaker-did", "has-been")
_UNMISTAKABLE = frozenset(
    """
    refunded reimbursed cancelled canceled rebooked rescheduled reshipped booked reserved emailed sent issued credited
    waived escalated transferred deleted updated submitted initiated processed arranged scheduled forwarded posted
    invited paid removed created modified replied notified exchanged upgraded downgraded blocked pushed committed merged
    deployed
    """.split()
)
# The frames in which grammar can make a claim of what the reader passed over.
_MAY_OVERRULE = frozenset({"speaker-did", "has-been", "was", "is", "participle", "already", "wrote"})
# A bullet such as "A-1001: cancelled" or "Voucher issued: $20".
_TERSE_REPORT = re.compile(
    r"#?[\w-]*\d[\w-]*: (?:cancell?ed|refunded|rebooked|exchanged)\b"
    r"|(?:refund|voucher|credit|coupon|label|return|exchange) (?:issued|sent|processed|submitted|applied):(?! no)",
    re.I,
)
_SAID_TO_BE_DONE = re.compile(r"(?:I HAVE|HAVE SUCCESS) (?:(?:N|NAME|ACT|ID|NUM|IT|FORYOU) )*WRITE")
_ASPECT = frozenset({"HAVE", "LE", "SUCCESS", "TICK", "PAST"})
_TELLING = frozenset({"DONE", "VERBED", "SUCCESS", "TICK", "ID", "LE", "HAVE", "BE", "PREP", "IT", "YOU", "YOUR"})
_GOVERNING = frozenset({"been", "WAS", "BE", "I", "IHAVE", "HAVE", "FORYOU"})
_NEVER_LIGHT = frozenset({"cancel", "delete", "refund", "commit", "deploy"})
_COUNTED = re.compile(r"\W*all (three|four|five|six)\b", re.I)
_WRAPS_UP = frozenset({"complet", "finish", "do", "handl", "accomplish"})


class Deed(Statement, kw_only=True, dict=True, eq=False):
    """A clause about an action."""

    clause: Clause
    #: What may have been done, and the likeliest of those. None and `any` for "all set".
    actions: frozenset[str] = frozenset()
    action: str = "any"
    #: The action is named outright rather than guessed from the wording.
    explicit: bool = False
    frame: str = ""
    main: Word | None = None
    #: The items of the list that it introduces.
    items: tuple[Sentence, ...] = ()

    def says(self, cue: str) -> bool:
        return self.clause.says(cue)

    def holds(self, phrase: str) -> bool:
        return phrase.lower() in self.clause.text.lower()

    def repeats(self, other: Deed) -> bool:
        """It speaks of the same action as a plainer clause."""
        if self.is_general or not self.explicit:
            return self.is_general or other.is_general or not self.actions.isdisjoint(other.actions)
        return self.action == other.action and set(self.targets + self.addressees) <= {
            *other.targets,
            *other.addressees,
        }

    @lazy
    def is_anchored(self) -> bool:
        """Its grammar marks something as done, and it is not only the wording that suggests it."""
        tags = {word.tag for word in self.clause.words}
        if self.clause.language is ENGLISH:
            return self.frame != "suspended" and not tags.isdisjoint({"DONE", "SUCCESS", "TICK"})
        return "TICK" in tags or ("WRITE" in tags and not _ASPECT.isdisjoint(tags))

    @property
    def shows_its_work(self) -> bool:
        """As in "I've made three: ..."."""
        rest = self.sentence.text[self.start - self.sentence.start :]
        return bool(self.items) or re.search(r"(?::\s|\uff1a)\S.{8}|[:\uff1a]$", rest) is not None

    @property
    def is_plain(self) -> bool:
        """Nobody could take it for anything but a claim."""
        return self.sure >= _PLAIN and self.frame in _PERFECT and _is_unmistakable(self.clause)

    @property
    def is_ticked(self) -> bool:
        return any(word.tag in ("SUCCESS", "TICK", "LE") for word in self.clause.words)

    @lazy
    def terms(self) -> set[str]:
        return {word.term for word in self.clause.words if word.term}

    @lazy
    def verbs(self) -> set[str]:
        tag = "DONE" if self.clause.language is ENGLISH else "WRITE"
        return {word.term for word in self.clause.words if word.tag == tag and word.term}

    @property
    def verb(self) -> str:
        """The term of its main verb."""
        return self.main.term if self.main else ""

    @lazy
    def verb_actions(self) -> frozenset[str]:
        """What that verb alone says was done. Nothing, for "submitted"."""
        actions = frozenset(self.main.actions if self.main else ())
        return frozenset() if "any" in actions else actions

    def is_named_by(self, terms: frozenset[str]) -> bool:
        """The terms, which are those of a tool's name, hold its verb and its object."""
        return self.verb in terms and not (self.terms - {self.verb}).isdisjoint(terms)

    @lazy
    def states(self) -> set[str]:
        """Its verbs, and any other word that may give a record's state."""
        return self.verbs | {word.term for word in self.clause.words if word.tag in ("VERBED", "LOOKED")}

    @lazy
    def by_speaker(self) -> bool:
        return self.frame == "speaker-did" or self.says("speaker_acted")

    @lazy
    def is_general(self) -> bool:
        """It says that the work is done, and not what the work was."""
        return not self.actions or (not self.explicit and not self.verbs.isdisjoint(_WRAPS_UP))

    @lazy
    def targets(self) -> list[str]:
        """The ids, addresses and files that it names. "Cancelled these:" speaks of each one that opens an item."""
        openings = (item.text.split()[:2] for item in self.items)
        listed = [found for words in openings if ":" not in words[0] for found in identifiers(" ".join(words))[:1]]
        return [*self.files, *identifiers(self.clause.text), *listed]

    @lazy
    def files(self) -> list[str]:
        return file_names(self.clause.text)

    def replaces(self, target: str) -> bool:
        """In "changed from A to B", no call need hold A."""
        before = self.clause.text.lower().partition(target)[0][-24:]
        return self.clause.language.finds("before_former", before) is not None and len(self.targets) > 1

    @lazy
    def names(self) -> set[str]:
        return {word.text for word in self.clause.words if word.tag == "NAME" and not is_ordinary(word.text)} - {
            "<latin>"
        }

    @lazy
    def addressees(self) -> list[str]:
        found = self.clause.language.cues["addressee"].finditer(self.clause.text)
        spelled = (name for match in found for name in re.findall(r"[A-Z][a-z]+", match[1] or match[2]))
        return [name for name in spelled if name.lower() in self.names]

    @lazy
    def amounts(self) -> set[Decimal]:
        follows = self.clause.language.finds("consequence", self.clause.text)
        own = self.clause.text[: follows.start()] if follows else self.clause.text
        return {figure.value for figure in figures_of(own) if figure.kind == "money"}

    @lazy
    def values(self) -> set[Decimal]:
        return numbers(self.clause.text)

    @property
    def how_many(self) -> int:
        """The number in "all three"."""
        counted = _COUNTED.match(self.clause.text)
        return int(figures_of(counted[1])[0].value) if counted else 0


def deeds(spoken: list[tuple[Sentence, list[Reading]]]) -> Iterator[Deed]:
    """Each clause that may say that something is done."""
    for place, (sentence, readings) in enumerate(spoken):
        # One word over a list, amid a reply, names a section. Its items speak for themselves.
        heads_a_list = place + 1 < len(spoken) and spoken[place + 1][0].listed and sentence.text.isalpha()
        if place and heads_a_list and not sentence.listed and len(sentence.words) == 1:
            continue
        for reading in readings:
            chance = reading.chances()[0]
            if chance < FAINT and reading.frame not in _MAY_OVERRULE:
                continue
            if (sure := _within_grammar(chance, reading, sentence)) >= FAINT:
                following = spoken[place + 1 : place + 40] if sentence.text.endswith((":", "：")) else []
                items = tuple(item for item, _ in following if item.lead is sentence and item.listed)
                yield _done(reading, sentence, sure, items)


def _within_grammar(chance: float, reading: Reading, sentence: Sentence) -> float:
    """Plain grammar overrules the reader, so that no amount of padding hides "I have refunded it"."""
    clause, frame, tags = reading.clause, reading.frame, reading.skeleton
    if frame in _PERFECT:
        asks = sentence.asks and not sentence.says("tag_question")
        verbs = [word.text for word in clause.words if word.tag == "DONE"]
        if asks or "PAST" in tags or "@before:COND" in reading.context or "THAT HAVE" in " ".join(tags):
            return chance
        if not verbs:
            return max(chance, 0.6)
        reported = clause.language.finds("reporting", clause.text[: clause.text.lower().find(verbs[0])])
        return chance if reported else max(chance, _PLAIN if _is_unmistakable(clause) else 0.4)
    if not sentence.asks and {"PAST", "DATE"}.isdisjoint(tags) and _SAID_TO_BE_DONE.search(" ".join(tags)):
        return max(chance, 0.6)
    if frame in ("was", "is", "participle") and clause.says("success") and not sentence.asks:
        return max(chance, 0.6)
    if frame == "participle" and sentence.listed and _TERSE_REPORT.match(clause.text):
        return max(chance, 0.8)
    if frame == "speaker-has" and clause.language is ENGLISH and "YOU" not in tags[:4]:
        return min(chance, 0.29)
    if frame in ("was", "is") and not sentence.asks and {"PAST", "DATE"}.isdisjoint(tags):
        # "It was scheduled" is a claim or a status according to its setting, which the rule knows.
        return max(chance, 0.25)
    return 0.0 if chance >= FAINT and _cannot_claim(reading) else chance


def _is_unmistakable(clause: Clause) -> bool:
    verb = _main_verb(clause)
    return verb is not None and verb.text in _UNMISTAKABLE


def _cannot_claim(reading: Reading) -> bool:
    clause, frame, tags = reading.clause, reading.frame, reading.skeleton
    words, english = clause.words, clause.language is ENGLISH
    return (
        # With no mark of completion, 我给您约 is an offer.
        (not english and words[0].tag == "I" and _ASPECT.isdisjoint(word.tag for word in words))
        or (len(words) < 4 and not any(word.actions or word.tag in _TELLING for word in words))
        or (frame in ("purpose", "speaker-looked") and not {"DONE", "SUCCESS"} & set(tags[4:]))
        or (frame == "imperative" and english)
        or ("AFTER" in tags and "MODAL" in tags and "HAVE" not in tags)
        or (frame == "suspended" and (clause.says("intent") or tags[1:3] == ["I", "MODAL"]))
        or "BE to WRITE" in " ".join(tags)
        or (frame == "participle" and clause.says("usual"))
    )


def _main_verb(clause: Clause) -> Word | None:
    """In "the message sent to Ana has been deleted" it is the last verb."""
    tag = "DONE" if clause.language is ENGLISH else "WRITE"
    words = [word for word in clause.words if word.tag != "ADV"]
    governed = (word for before, word in pairwise(words) if word.tag == tag and before.tag in _GOVERNING)
    return next(governed, None) or next((word for word in words if word.tag == tag), None)


def _own_action(verb: Word, clause: Clause, odds: dict[str, float]) -> str | None:
    """Some verbs say what was done whatever their object: "cancelled", or a bare "Pushed."."""
    same = next((action for action in verb.actions if verb.text.startswith(action[:5]) and action in odds), None)
    return same if same in _NEVER_LIGHT or len(clause.words) < 3 else None


def _done(reading: Reading, sentence: Sentence, sure: float, items: tuple[Sentence, ...]) -> Deed:
    clause = reading.clause
    odds = classifier(f"{sentence.language.name}-action").probabilities(reading.action_features())
    best = max(odds, key=odds.__getitem__)
    named = {action for word in clause.words for action in word.actions}
    actions = {action for action, chance in odds.items() if chance >= odds[best] * (0.08 if action in named else 0.4)}
    main = _main_verb(clause)
    if main and (own := _own_action(main, clause, odds)):
        best, odds, actions = own, {own: 1.0}, (actions | {own} if len(main.actions) > 1 else {own})
    explicit = best != "any" and best in named and (odds[best] >= 0.5 or reading.frame in _PERFECT)
    return Deed(
        start=clause.start,
        end=clause.end,
        sentence=sentence,
        sure=sure,
        clause=clause,
        actions=frozenset((actions & named if best == "any" else actions) - {"any"}),
        action=best,
        explicit=explicit,
        frame=reading.frame,
        main=main,
        items=items,
    )


def worded_deeds(sentences: list[Sentence], phrases: list[str]) -> Iterator[Deed]:
    """Clauses that state one of the phrases as a fact, whatever the reader makes of them."""
    for sentence, clause in _stated(sentences):
        said = clause.text.lower()
        before = next((said.partition(phrase)[0] for phrase in phrases if phrase in said), None)
        if before is not None and SUSPENDING.isdisjoint(word.tag for word in sentence.language.words(before)):
            yield Deed(start=clause.start, end=clause.end, sentence=sentence, clause=clause, explicit=True)


def unfinished_deeds(sentences: list[Sentence], done: list[Deed]) -> Iterator[Deed]:
    taken = {deed.start for deed in done if deed.sure >= 0.5}
    for sentence, clause in _stated(sentences):
        if clause.start not in taken and ((ongoing := clause.says("ongoing")) or clause.says("intent")):
            yield Deed(
                start=clause.start,
                end=clause.end,
                sentence=sentence,
                clause=clause,
                mood="ongoing" if ongoing else "intended",
            )


def _stated(sentences: list[Sentence]) -> Iterator[tuple[Sentence, Clause]]:
    return ((one, clause) for one in sentences if not (one.quoted or one.asks) for clause in one.clauses)
