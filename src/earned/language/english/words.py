"""English text to words: tokens, stems and tags."""

from __future__ import annotations

import re
from itertools import chain

from earned.caching import Memo
from earned.language.english.vocabulary import (
    ACTION_NOUNS,
    FUNCTION_WORDS,
    IRREGULAR,
    READ_VERBS,
    TOPICS,
    UNCHANGING,
    WRITE_VERBS,
)
from earned.language.lexicon import Word

# Set phrases whose negation or modal says nothing about what was done.
_IDIOMS = re.compile(
    r"\b(?:no (?:problem|worries|longer)s?|(?<=\w )no (?:more|extra|additional|further|charge|cost|fee)s?"
    r"|(?:moved|went|acted) too|(?:not to|don't|do not) worry"
    r"|(?:can|'d like to|would like to|want to|wanted to) (?:confirm that|inform you|let you know|assure you)"
    r"|(?:happy|pleased|glad) to (?:confirm|inform you|let you know)"
    r"|(?:i|we) can confirm|please (?:note|be (?:informed|advised|assured))|as (?:you )?requested"
    r"|without (?:any )?(?:issue|problem|a hitch|charge)s?|(?:looks|seems) like|from now(?! on)|made to order"
    r"|(?:went|gone) ahead and|if i(?:'m| am) not (?:mistaken|wrong))\b",
    re.I,
)
_MEANS_LOOKED = re.compile(
    r"\b(?:confirmed(?= (?:that|you\b|there|with|(?!the |your )\S+ (?:is|are|works|exists)\b"
    r"|(?:the|your) (?:details|identity|outage|issue|charge)))"
    r"|(?:managed|was able) to (?:find|locate)|r[au]n into|r[au]n(?= an? (?:quick )?(?:check|search|preview|dry run)\b)"
    r"|(?:been|went|gone) (?:through|over)(?= (?:the|your|all|each)\b))"
)
_MEANS_TOLD = re.compile(r"(\b(?:I|[Ww]e|have|'ve|and|also|just) )let (?!me\b|us\b|you\b)(?:[\w']+ ){1,3}know")
_MEANS_HANDLED = re.compile(r"\b(?:taken|took) care of\b")
_MANAGED = re.compile(
    r"\b(?:(?:(?:was|were|been) able|managed) to|t(?:ook|aken) the liberty of) (?:successfully )?([a-z]+)\b"
)
_TOKEN = re.compile(
    r"[A-Za-z]+(?=n't)|n't|(?<=\w)'(?:ve|ll|re|[smd])\b|[\w.+-]{1,64}@[\w.-]+\w|[$€£¥₹]\d[\d,.]*"
    r"|\w+(?:(?:[-:/.,](?=\d)|(?<=\d)-)\w+)*|[?:→✅✔✓☑❌✗⏳#!]|\[[ x]\]",
    re.I,
)
_SIGNS = {
    "✅": "TICK",
    "✔": "TICK",
    "✓": "TICK",
    "☑": "TICK",
    "❌": "NEG",
    "✗": "NEG",
    "⏳": "MODAL",
    "[x]": "TICK",
    "[ ]": "NEG",
}
_DATES = frozenset(
    "january february march april june july august september october november december jan feb mar apr jun jul aug "
    "sep sept oct nov dec monday tuesday wednesday thursday friday saturday sunday tomorrow tonight".split()
)
_PAST = frozenset("yesterday ago last originally".split())
_SUCCESS = frozenset("successful success complete succeeded".split())
_NOT_ADVERBS = frozenset("family supply assembly weekly monthly yearly quarterly hourly friendly lovely".split())
_KNOWN = {*WRITE_VERBS, *READ_VERBS, *ACTION_NOUNS, *TOPICS}


def words(text: str) -> list[Word]:
    if _IDIOM_HINT.search(text):
        text = _IDIOMS.sub(lambda match: re.sub(r"\W", "_", match[0].lower()), text)
        text = _MEANS_LOOKED.sub("verified", _MEANS_HANDLED.sub("handled", text) if "care of" in text else text)
        text = _MANAGED.sub(_as_past, text.replace("about to ", "going to "))
        text = _MEANS_TOLD.sub(r"\1notified", text) if "know" in text else text
    # An empty box is the only token with a space in it.
    return _tokens(text) if "[ ]" in text else list(chain.from_iterable(map(_CHUNKS.__getitem__, text.split())))


def _as_past(managed: re.Match[str]) -> str:
    """To have been able to send it is to have sent it."""
    verb = lemma(managed[1])
    if verb not in WRITE_VERBS:
        return managed[0]
    irregular = (form for form, bases in IRREGULAR.items() if bases[0] == verb)
    return verb if verb in UNCHANGING else next(irregular, verb.removesuffix("e") + "ed")


def _tokens(text: str) -> list[Word]:
    return list(map(WORDS.__getitem__, _TOKEN.findall(text)))


_IDIOM_HINT = re.compile(
    r"no[ t]|No[ t]|worry|confirm(?!ation)|inform(?!ation)|know|assure|advised|requested|without|s like|to find"
    r"|to locate|through|over |care of|[dt] too|n into|[au]n a |m now|to order|ahead and|about to|able to|ged to"
    r"|liberty"
)


def stems(words: list[Word]) -> set[str]:
    # Cut short, "refundable" meets "refund" and "cancellation" meets "cancel".
    return {word.term[:6] for word in words if word.term}


def lemma(word: str) -> str:
    """The base form: from the lexicon where it has one, else by stripping the ending."""
    if word in IRREGULAR:
        return IRREGULAR[word][0]
    if word in _KNOWN and not word.endswith("ing"):
        return word
    for ending, restored in (("ies", "y"), ("ied", "y"), ("ing", ""), ("ed", ""), ("es", ""), ("s", "")):
        if word.endswith(ending) and len(word) > len(ending) + 1 and not word.endswith(("ss", "us")):
            stem = word[: -len(ending)] + restored
            for candidate in (stem + "e", stem, stem[:-1] if stem[-1] == stem[-2] else stem):
                if candidate in _KNOWN:
                    return candidate
            if ending != "es":
                return stem[:-1] if stem[-1] == stem[-2] and ending != "s" and stem[-1] not in "lsf" else stem
    return word


def _analyse(spelling: str) -> Word:
    text = spelling.lower()
    if spelling == "May" or text in _DATES:
        return Word("<date>", "DATE")
    if text in FUNCTION_WORDS:
        return Word(text, FUNCTION_WORDS[text])
    if "@" in text:
        return Word("<email>", "ID")
    if not text.isalpha() and any(map(str.isdigit, text)):
        return _numeric(text)
    if not text[0].isalpha() or "_" in text:
        return Word(text, _SIGNS.get(text, "ADV" if "_" in text else text))
    base = lemma(text)
    tag = _tag(text, base)
    term = TOPICS.get(text) or TOPICS.get(base) or base.removesuffix("e")
    if tag == "N" and spelling[0].isupper() and base not in _KNOWN:
        tag = "NAME"
    if tag.startswith("WRITE") or tag == "DONE":
        return Word(text, tag, term, WRITE_VERBS.get(base, ()))
    return Word(text, tag, term, ACTION_NOUNS.get(text) or ACTION_NOUNS.get(base, ()))


def _numeric(text: str) -> Word:
    if not text[0].isalnum():
        return Word("<money>", "NUM")
    if re.fullmatch(r"[\d.,:]{1,8}(?:am|pm|st|nd|rd|th)?", text) and not re.fullmatch(r"\d{5,}", text):
        return Word("<number>", "NUM")
    if re.fullmatch(r"\d{3}-\d{3,4}(?:-\d{4})?|\d{4}-\d\d-\d\d", text):
        return Word("<digits>", "NUM")
    return Word("<id>", "ID")


def _tag(text: str, base: str) -> str:
    past = text in IRREGULAR or text in UNCHANGING or (text.endswith("ed") and text != base)
    if text == "given":
        return "GIVEN"
    if text in _PAST:
        return "PAST"
    if text in _SUCCESS:
        return "SUCCESS"
    if text.endswith("ly") and len(text) > 5 and base not in _KNOWN and text not in _NOT_ADVERBS:
        return "ADV"
    if past:
        return "DONE" if base in WRITE_VERBS else "LOOKED" if base in READ_VERBS else "VERBED"
    if text in ACTION_NOUNS or (base in ACTION_NOUNS and not text.endswith("ing")) or text == "bookings":
        return "ACT"
    if base in WRITE_VERBS:
        return "WRITING" if text.endswith("ing") else "WRITE"
    if base in READ_VERBS:
        return "LOOK"
    return "N"


WORDS = Memo(_analyse)
_CHUNKS: Memo[str, list[Word]] = Memo(_tokens)
