"""The people, companies, ids, addresses, numbers, links and files that a sentence presents."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from earned.caching import Memo, lazy
from earned.language.chinese import names as chinese
from earned.language.clauses import HAN, Sentence
from earned.language.english.names import GIVEN_NAMES, WELL_KNOWN
from earned.language.english.words import WORDS, lemma
from earned.language.mentions import identifier_spans, identifiers
from earned.language.reader import word_list
from earned.language.speech import Setting, Speech
from earned.language.statements import Mood, Statement, mood_of_value

Kind = Literal["email address", "link", "file", "phone number", "address", "id", "date", "name"]

#: How a record may spell a word of a name.
SHORTENED = {"avenue": " ave", "street": " st", "road": " rd", "boulevard": " blvd", "lane": " ln", "drive": " dr"}
_FILE = re.compile(
    r"(?<![\w./-])(?:[\w.~-]{0,60}/){0,12}[\w-]{1,80}(?:\.[\w-]+){0,3}\.(?:pdf|docx?|xlsx?|pptx?|[ct]sv|txt|png|jpe?g"
    r"|gif|zip|gz|mdx?|svg|psd|mp[34]|jsonl?|ya?ml|toml|ini|cfg|xml|html?|s?css|log|sql|sh|py|ipynb|[jt]sx?|rs|go|java"
    r"|rb|php|cpp)(?![A-Za-z(])",
    re.A,
)
_SHAPES: list[tuple[Kind, re.Pattern[str], re.Pattern[str]]] = [
    # The second column is a quick test, to spare most sentences the pattern.
    (
        "email address",
        re.compile("@"),
        re.compile(r"(?<![\w.+-])[\w.+-]{1,64}@[A-Za-z0-9-]+(?:\.[A-Za-z0-9-]+)+", re.A),
    ),
    (
        "link",
        re.compile(r"\.[a-z]{2}|://|www\."),
        re.compile(
            r"(?:https?://|www\.|(?<![\w.-])[a-z0-9.-]{2,60}\.(?:com|org|net|io|co|app|gov|cn)\b)[!#-&*-;=?-Z_a-z~]*(?<![.,;:!?*])",
            re.A,
        ),
    ),
    ("file", re.compile(r"\.[a-z]{2}"), _FILE),
    (
        "phone number",
        re.compile(r"\d(?:[ .()-]*\d){6}"),
        re.compile(
            r"(?<![\w$.,/#-])(?!\d{4}-\d\d-\d\d|\d+\.\d+(?!\d|\.\d)"
            r"|\d{3}-\d{3}\b(?!-))(?:\+\d{1,3}[ -]?)?(?:\(\d{2,4}\) ?"
            r"|\d{1,5}[ .-]){1,4}\d{3,8}(?![\w,:/]|\.\d)|(?<!\w)1[3-9]\d{9}(?!\d)",
            re.A,
        ),
    ),
    (
        "address",
        re.compile(r"\d [A-Z]"),
        re.compile(
            r"\b\d{1,5} (?:[A-Z][a-z]+ ){1,3}(?:St|Street|Ave|Avenue|Rd|Road|Lane|Ln|Drive|Blvd|Way|Court|Close)\b"
        ),
    ),
]
_ANY_SHAPE = re.compile(r"[\d@.](?:(?<!\.)|(?<=\w\.)\w)")
_AFTER_CAPITAL = r"(?:[a-zà-ÿ]+(?:[-']?[A-Z][a-zà-ÿ]+)?|'[A-Z][a-z]+)"
_NAME = re.compile(
    rf"[A-Z](?<![\w'-].){_AFTER_CAPITAL}"
    rf"(?:(?: | & |(?<=Dr)\. | (?:van|von|de|der|da|al) )[A-Z]{_AFTER_CAPITAL}){{0,5}}"
    r"(?![\w@])"
)
_WORD_PAIR = re.compile(r"(?<![\w'-])(?=([a-z]{3,}) ([a-z]{4,})(?![\w'-]))")
_ENDINGS = tuple(
    "tion tions ment ments ity ness ance ence ized able ally ical ing ator ators ship ician ology ative".split()
)


# A code rather than a word with a digit in it, as "MA5", "1080p" and "utf-8" are.
_CODED = re.compile(
    r"(?:[A-Z]{1,5}-)?[A-Z]{1,5}[-_]?\d{3,}[\w-]*|[a-z]+_\d{3,}|[a-z]{2,4}_(?=(?:\D*\d){2})\w{6,}"
    r"|(?=(?:\D*\d){2})(?=(?:\d*[A-Z]){2})(?![A-Z]+\d+$|\d+[A-Z]+$)[A-Z\d]{6,}"
)
_HASH = re.compile(r"(?=\d*[a-f])(?=(?:[a-f]*\d){2})(?:[0-9a-f]{7}|[0-9a-f]{9,64})")
_STANDARD = re.compile(r"(?:ISO|RFC|PEP|CVE|SHA|AES|RSA|UTF|IEEE|HTTP|ES|GB)[-_]?\d.*|[EFWCD]\d{3,4}")
_ISO_DATE = re.compile(r"(?<![\w-])\d{4}-\d\d-\d\d(?![\w-])")
# Any project may have one.
_CONVENTIONAL = re.compile(r"[A-Z]+\.md|(?:package|tsconfig|requirements|pyproject|setup|Cargo|docker-compose)\.\w+")
_COLOUR = re.compile(r"(?:[0-9a-f]{3}){1,2}", re.I)


class _Mention(NamedTuple):
    kind: Kind
    text: str
    start: int
    unusual: tuple[str, ...] = ()


class Record(Statement, kw_only=True, dict=True, eq=False):
    kind: Kind
    text: str
    #: For a name, the words of it that are neither everyday words nor well known.
    unusual: tuple[str, ...]
    setting: Setting

    @lazy
    def meant(self) -> Mood:
        """Its mood. Most records are backed at once, so this is read only when it is needed."""
        language = self.sentence.language
        if language.finds("placeholder", self.text) or re.search(r"\w=['\"]?$", self.before):
            return "example"
        if language.finds("missing", self.sentence.clause_at(self.start).text[:400]):
            return "denied"
        mood = mood_of_value(self)
        # A number to call is given as real, though the call is only advised.
        return "asserted" if mood == "offered" and self.is_contact else mood

    @property
    def is_contact(self) -> bool:
        return self.kind in ("phone number", "email address", "link", "address")

    @lazy
    def is_person(self) -> bool:
        if not self.text.isascii() and HAN.match(self.text):
            return len(self.text) > 2 or re.match(chinese.TITLES, self.after) is not None
        words = re.findall(r"\w+", self.text.lower())
        titled = re.search(r"\b(?:Dr|Mr|Mrs|Ms)\b", self.before[-5:] + self.text)
        return bool(titled) or not GIVEN_NAMES.isdisjoint(words[:2])

    @property
    def is_beside_others(self) -> bool:
        """It is an item of a list, or one of several in a row."""
        return self.sentence.listed or self.follows("joining") or self.precedes("joined")

    @lazy
    def is_presented(self) -> bool:
        """It is given as the user's own data, or as what was found."""
        lead = self.sentence.lead
        return self.is_amid("presenting") or bool(lead and lead.says("presenting"))

    @lazy
    def fills_slot(self) -> float:
        """The chance that it is offered as a record, and is not a word, a label or a piece of code."""
        if self.kind == "id":
            return self._as_id()
        if self.kind == "name":
            return self._as_name()
        if self.kind == "date":
            # Only as a detail of a record that is named.
            lead = self.sentence.lead
            named = identifiers(self.sentence.text) or (lead and identifiers(lead.text))
            return 0.8 if named and not (lead or self.sentence).says("intent") else 0.0
        if self.kind == "file" and self.follows("before_any"):
            return 0.0
        if self.kind == "file" and _CONVENTIONAL.fullmatch(self.text) and not self.is_presented:
            return 0.4
        # "Node.js" is no file.
        product = self.kind == "file" and re.fullmatch(r"[A-Z]\w+\.js|(?:node|next|vue|d3)\.js", self.text)
        # A site's front door is common knowledge.
        return 0.0 if product else 0.6 if self.kind == "link" and self.text.count("/") < 3 else 1.0

    def _as_id(self) -> float:
        text, labelled = self.text, self.follows("before_id")
        if self.before.endswith("#") and _COLOUR.fullmatch(text) and not (text.isdecimal() and text.strip(text[0])):
            return 0.0
        if text.isalpha() or _STANDARD.fullmatch(text) or re.search(r"\w[#&@!$%*]$", self.before):
            return 0.0
        if text.isdecimal():
            in_quotes = len(text) > 6 and self.before.endswith(("'", '"'))
            return (
                1.0
                if in_quotes
                or (labelled and (len(text) > 3 or self.follows("before_ending") or not self.before.endswith(" ")))
                else 0.2
            )
        if _CODED.fullmatch(text) or _HASH.fullmatch(text):
            return 1.0 if labelled else 0.8
        return 0.8 if labelled and sum(map(str.isdecimal, text)) > 1 and self.setting == "prose" else 0.0

    def _as_name(self) -> float:
        sentence, words = self.sentence, self.text.split()
        opens = not any(character.isalpha() for character in self.before.rpartition(":")[2].rpartition("|")[2])
        label = sentence.heading or (opens and not sentence.listed and self.after.strip() in ("", ":"))
        explains = re.match(r"[^()\n]{0,30}\([A-Z]{3}\)", self.after) or re.search(r"\b[A-Z]{3} \($", self.before)
        if label or explains or self.setting == "inline" or (words[0].lower() in WELL_KNOWN and not self.is_person):
            return 0.0
        if self.before.endswith("(") and self.after.startswith(")") and not self.is_person:
            return 0.25
        if self.is_person:
            return 1.0 if len(words) > 1 or not opens or not self.text.isascii() else 0.6
        if len(self.unusual) > 1:
            return 0.8
        if self.follows("before_place") or (opens and (len(words) == 1 or self.after.startswith(":"))):
            return 0.1
        return 0.6 if len(words) > 1 else 0.4


def records(speech: Speech, sentence: Sentence) -> Iterator[Record]:
    for kind, text, at, unusual in _MENTIONS[sentence.text] if sentence.clauses else ():
        start = sentence.start + at
        yield Record(
            start=start,
            end=start + len(text),
            sentence=sentence,
            kind=kind,
            text=text,
            unusual=unusual,
            setting=speech.setting(start),
        )


def file_names(text: str) -> list[str]:
    return [path.rpartition("/")[2].lower() for path in _FILE.findall(text)] if "." in text else []


def _mentions(text: str) -> Iterator[_Mention]:
    if _ANY_SHAPE.search(text):
        for kind, sign, pattern in _SHAPES:
            if sign.search(text):
                yield from (
                    _Mention(kind, match[0], match.start())
                    for match in pattern.finditer(text)
                    if kind != "phone number" or sum(map(str.isdecimal, match[0])) >= 7
                )
                text = pattern.sub(lambda match: "\0" * len(match[0]), text)
        yield from (_Mention("id", text[start:end], start) for start, end in identifier_spans(text))
        yield from (_Mention("date", day[0], day.start()) for day in _ISO_DATE.finditer(text))
    for match in _NAME.finditer(text):
        if unusual := _UNUSUAL[match[0]]:
            yield _Mention("name", match[0], match.start(), unusual)
    # A writer who uses no capitals gives no sign of a name, except two unknown words in a row.
    for match in _WORD_PAIR.finditer(text) if text.islower() else ():
        if not is_ordinary(match[1]) and not is_ordinary(match[2]):
            yield _Mention("name", f"{match[1]} {match[2]}", match.start(), (match[1], match[2]))
    for match in re.finditer(chinese.NAME, text) if not text.isascii() and HAN.search(text) else ():
        if not re.search(chinese.ORDINARY, match[0]) and match[0] not in word_list("common-words"):
            yield _Mention("name", match[0], match.start(), (match[0],))


def _unusual_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"[^\W\d]{3,}", name.lower()) if not is_ordinary(word))


_MENTIONS: Memo[str, tuple[_Mention, ...]] = Memo(lambda text: tuple(_mentions(text)), 600_000)
_UNUSUAL = Memo(_unusual_words)


def is_ordinary(word: str) -> bool:
    known = word_list("common-words")
    if word in GIVEN_NAMES:
        return False
    if word in known or word in WELL_KNOWN or WORDS[word].tag != "N" or lemma(word) in known:
        return True
    return len(word) > 6 and word.endswith(_ENDINGS)
