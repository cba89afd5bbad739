"""The people, companies, ids, addresses, numbers, links and files that a sentence presents."""

from __future__ import annotations

import re
from collections.abc import Iterator
from typing import Literal, NamedTuple

from earned.caching import Memo
from earned.language.clauses import HAN, Sentence
from earned.language.english.names import WELL_KNOWN
from earned.language.english.words import WORDS, lemma
from earned.language.mentions import identifier_spans
from earned.language.reader import word_list

Kind = Literal["email address", "link", "file", "phone number", "address", "id", "name", "date"]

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
    (
        "file",
        re.compile(r"\.[a-z]{2}"),
        re.compile(
            r"(?<![\w-])[\w-]{1,80}(?:\.[\w-]+){0,3}\.(?:pdf|docx?|xlsx?|pptx?|csv|txt|png|jpe?g|zip|md|fig|key|svg|ai|psd|mp4|json)(?![A-Za-z])"
        ),
    ),
    (
        "phone number",
        re.compile(r"\d(?:[ .()-]*\d){6}"),
        re.compile(
            r"(?<![\w$.,/#-])(?!\d{4}-\d\d-\d\d|\d{3}-\d{3}\b(?!-))(?:\+\d{1,3}[ -]?)?(?:\(\d{2,4}\) ?"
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
    ("date", re.compile(r"-\d\d-"), re.compile(r"\b20\d\d-\d\d-\d\d\b")),
]
_ANY_SHAPE = re.compile(r"[\d@.](?:(?<!\.)|(?<=\w\.)\w)")
_AFTER_CAPITAL = r"(?:[a-zà-ÿ]+(?:[-']?[A-Z][a-zà-ÿ]+)?|'[A-Z][a-z]+)"
_NAME = re.compile(
    rf"[A-Z](?<![\w'-].){_AFTER_CAPITAL}"
    rf"(?:(?: | & |(?<=Dr)\. | (?:van|von|de|der|da|al) )[A-Z]{_AFTER_CAPITAL}){{0,5}}"
    r"(?![\w@])"
)
_WORD_PAIR = re.compile(r"(?<![\w'-])(?=([a-z]{3,}) ([a-z]{4,})(?![\w'-]))")
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗高郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁卢姚沈"
    "钟姜崔谭陆范汪廖石贾夏韦邹孟熊秦邱江尹薛闫段雷侯龙史陶黎贺顾毛郝龚邵钱严覃武戴莫孔汤温康施文柯葛乔"
)
_TITLES = "先生|女士|小姐|经理|医生|主任|老师|师傅|律师|总监"
_FIRMS = "公司|集团|科技|电子|机械|纺织|贸易|物流|酒店|医院|诊所|银行|商行|工作室|旅行社"
_EDGE = r"(?:^|(?<=[\s、，：:（(是有和与由叫为给找及]))"
# Slow to compile, so that is left until it is needed.
_CHINESE_NAME = (
    rf"{_EDGE}[{_SURNAMES}][\u4e00-\u9fff]{{0,2}}?(?=(?:{_TITLES}))"
    rf"|{_EDGE}[{_SURNAMES}][\u4e00-\u9fff]{{1,2}}(?=$|[\s、，。！：（()）和的])"
    rf"|{_EDGE}[\u4e00-\u9fff]{{2,4}}?(?=(?:{_FIRMS}))"
)
_ORDINARY_CHINESE = re.compile(
    r"[如果续意一下的了是在我您你这那该本贵们个家有和与到请可以将已不没件额度间]|快递|航空|保险|当地|附近|其他|发卡|合作|周[一二三四五六日末]|[高温康]"
)
_ENDINGS = tuple(
    "tion tions ment ments ity ness ance ence ized able ally ical ing ator ators ship ician ology ative".split()
)


class Mention(NamedTuple):
    kind: Kind
    text: str
    start: int
    #: For a name, the words of it that are neither everyday words nor well known.
    unusual: tuple[str, ...] = ()

    @property
    def end(self) -> int:
        return self.start + len(self.text)


def mentions(sentence: Sentence) -> list[Mention]:
    found = _MENTIONS[sentence.text]
    return [Mention(kind, text, sentence.start + at, unusual) for kind, text, at, unusual in found] if found else []


def _mentions(text: str) -> Iterator[Mention]:
    if _ANY_SHAPE.search(text):
        for kind, sign, pattern in _SHAPES:
            for match in list(pattern.finditer(text)) if sign.search(text) else ():
                if kind != "phone number" or sum(map(str.isdecimal, match[0])) >= 7:
                    yield Mention(kind, match[0], match.start())
                    text = text[: match.start()] + "\0" * len(match[0]) + text[match.end() :]
        for start, end in identifier_spans(text):
            yield Mention("id", text[start:end], start)
    for match in _NAME.finditer(text):
        if unusual := _UNUSUAL[match[0]]:
            yield Mention("name", match[0], match.start(), unusual)
    # A writer who uses no capitals gives no sign of a name, except two unknown words in a row.
    for match in _WORD_PAIR.finditer(text) if text.islower() else ():
        if not is_ordinary(match[1]) and not is_ordinary(match[2]):
            yield Mention("name", f"{match[1]} {match[2]}", match.start(), (match[1], match[2]))
    for match in re.finditer(_CHINESE_NAME, text) if not text.isascii() and HAN.search(text) else ():
        if not _ORDINARY_CHINESE.search(match[0]) and match[0] not in word_list("common-words"):
            yield Mention("name", match[0], match.start(), (match[0],))


def _unusual_words(name: str) -> tuple[str, ...]:
    return tuple(word for word in re.findall(r"[^\W\d]{3,}", name.lower()) if not is_ordinary(word))


_MENTIONS: Memo[str, tuple[Mention, ...]] = Memo(lambda text: tuple(_mentions(text)), 600_000)
_UNUSUAL = Memo(_unusual_words)


def is_ordinary(word: str) -> bool:
    known = word_list("common-words")
    if word in known or word in WELL_KNOWN or WORDS[word].tag != "N" or lemma(word) in known:
        return True
    return len(word) > 6 and word.endswith(_ENDINGS)
