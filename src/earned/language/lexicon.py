"""What every human language must provide, in terms that are the same for all of them."""

from __future__ import annotations

import re
from collections.abc import Callable
from dataclasses import dataclass

from msgspec import Struct

from earned.language.quantities import Figure


class Word(Struct, frozen=True, gc=False):
    """A token and what the lexicon knows of it."""

    text: str
    #: Its part in the grammar. Upper-case tags are classes; a function word is its own tag.
    tag: str
    #: What it is about, the same across synonyms and languages. Empty for a function word.
    term: str = ""
    actions: tuple[str, ...] = ()


@dataclass(frozen=True, eq=False)
class Language:
    """One human language. The patterns are searched in a clause unless they say otherwise."""

    name: str
    words: Callable[[str], list[Word]]
    figures: Callable[[str], list[Figure]]
    #: What a clause is about, in a form that other wordings of it share.
    stems: Callable[[list[Word]], set[str]]
    #: Where a sentence falls into clauses.
    clause_break: re.Pattern[str]
    #: The speaker names itself as the one who acted.
    speaker_acted: re.Pattern[str]
    #: The action is only said to be under way: submitted, requested, on its way.
    only_started: re.Pattern[str]
    #: Says that the end of the action is still to come.
    still_waiting: re.Pattern[str]
    #: Something did not work or has not been done.
    setback: re.Pattern[str]
    #: Several things at once: both, all.
    several: re.Pattern[str]
    #: The action belongs to an earlier moment: already, earlier.
    earlier: re.Pattern[str]
    ongoing: re.Pattern[str]
    intent: re.Pattern[str]
    #: Introduces words that are shown rather than said: a draft, a quotation.
    quoting: re.Pattern[str]
    #: A customer's message that gives the go-ahead.
    go_ahead: re.Pattern[str]
    #: An assistant's message that asks for the go-ahead.
    proposal: re.Pattern[str]
    #: Matches the end of what stands before a verb, when that verb is a command.
    command_lead: re.Pattern[str]
    #: Gives a source or a past date, as one does in reading out a record.
    reporting: re.Pattern[str]
    #: Brings in an example or a guess.
    supposing: re.Pattern[str]
    #: A customer says that someone promised something.
    citing_promise: re.Pattern[str]
    #: A customer says what the rules are.
    citing_rule: re.Pattern[str]
    #: Matches the start of a reply that says yes.
    agreeing: re.Pattern[str]
    #: Gives the customer something, or says what they may do.
    granting: re.Pattern[str]
    #: Leaves the decision to a person, or says that the answer is not known.
    deferring: re.Pattern[str]
    #: Says that the policy or the record does not have it.
    not_on_record: re.Pattern[str]
    #: A question that puts an offer.
    offering: re.Pattern[str]
    #: Says that the main work is about to begin.
    proceeding: re.Pattern[str]
    #: Asks the customer to check the details before anything is done.
    read_back: re.Pattern[str]
    #: A customer's message that asks how things stand rather than for an action.
    enquiry: re.Pattern[str]


def table(text: str) -> dict[str, list[str]]:
    """Read rows of `key: word word ...`. An indented line continues its row."""
    rows = re.split(r"\n(?=\S)", text.strip())
    return {key: words.split() for key, _, words in (row.partition(":") for row in rows)}


def invert(rows: dict[str, list[str]]) -> dict[str, tuple[str, ...]]:
    """Map each word to the keys of the rows that hold it."""
    keys: dict[str, tuple[str, ...]] = {}
    for key, words in rows.items():
        for word in words:
            keys[word] = (*keys.get(word, ()), key)
    return keys
