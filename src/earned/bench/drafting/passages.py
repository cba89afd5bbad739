"""A policy as whole sentences and table rows, each with the heading and the lines that it stands under."""

from __future__ import annotations

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import groupby

from earned.language.clauses import HAN, figures_of, sentences

Cells = tuple[tuple[str, str], ...]

_ITEM = re.compile(
    r"\s*(?:[-*+•▪◦·–]\s+|\d{1,2}(?:\.\d{1,2})+\.?\s+(?=[A-Z\u4e00-\u9fff])|\(?(?:\d{1,2}|[a-z]|[ivx]{2,4})[.)]\s+"
    r"|\d{1,2}[、．]\s*|\d{1,2}\.(?=[\u4e00-\u9fff])|[（(][\d一二三四五六七八九十]{1,3}[）)]\s*"
    r"|[一二三四五六七八九十]{1,3}、\s*|第[\d一二三四五六七八九十]{1,4}[条章节]\s*)"
)
_RULER = re.compile(r"[\s|:+=_*─-]{3,}")
_COLUMN_GAP = re.compile(r"\t+|(?<![.!?:;,]) {2,}(?! )|(?<=[.:]) {3,}")
_LABELLED = re.compile(r"(?P<label>[^:：,，.。;]{2,45})(?::\s+|：\s*|\s[-–—]\s|\s?\.{3,}\s?)(?P<rest>\S.*)")
_STOPS = tuple(".!?。！？")
_COLONS = (":", "：")


@dataclass(frozen=True)
class Passage:
    text: str
    heading: str = ""
    #: For an item of a list, the lines that introduce it.
    leads: tuple[str, ...] = ()
    #: For a row of a table, or a label with its value: each cell after its column's name.
    cells: Cells = ()
    #: How many of those cells it takes to tell the row from the others.
    keys: int = 1
    #: Sentences of one paragraph or item share it.
    paragraph: int = 0

    @property
    def quote(self) -> str:
        return " ".join((*self.leads, self.text))


def plain_text(text: str) -> str:
    """Without links' addresses, emphasis, footnote marks or escapes."""
    text = re.sub(r"!\[[^\]\n]*\]\([^)\n]*\)|<br\s*/?>", " ", text)
    text = re.sub(r"\[([^\]\n]*)\]\([^)\n]*\)", r"\1", text)
    text = re.sub(r"\\(?=[^\w\s])|\[\^\w+\]|[*`]+|(?<!\w)_+(?=\S)|(?<=[^\s_])_+(?!\w)", "", text)
    return re.sub(r"\s+", " ", text).strip()


def passages(policy: str) -> list[Passage]:
    found: list[Passage] = []
    heading = ""
    leads: list[tuple[int, str]] = []
    for number, block in enumerate(_blocks(policy)):
        if isinstance(block, list):
            found += _rows(block, Passage("", heading, paragraph=number))
            leads = []
            continue
        depth, text = block
        if depth is None:
            heading, leads = text.rstrip(".。:："), []
            continue
        leads = [lead for lead in leads if lead[0] < depth]
        # A sentence that ends in a stop introduces nothing, unless a list is indented beneath it.
        *whole, last = [sentence.text for sentence in sentences(text)] or [""]
        introduces = last.endswith(_COLONS) or (depth >= 0 and not last.endswith(_STOPS))
        place = Passage("", heading, tuple(lead for _, lead in leads), paragraph=number)
        found += _said(whole if last.endswith(_COLONS) else [*whole, last], place)
        if introduces:
            leads.append((depth, last if last.endswith(_COLONS) else f"{last}:"))
    return found


def _said(texts: list[str], place: Passage) -> Iterator[Passage]:
    if place.leads and all(map(_is_label, place.leads)):
        place = replace(place, heading=", ".join(lead.rstrip(":：") for lead in place.leads), leads=())
    for text in filter(None, texts):
        labelled = None if place.leads else _LABELLED.fullmatch(text)
        if labelled and _is_label(labelled["label"], 6) and _is_value(labelled["rest"]):
            yield replace(
                place, text=text, cells=(("", labelled["label"].strip()), ("", labelled["rest"].rstrip(".。")))
            )
        elif labelled and _is_label(labelled["label"]) and labelled["rest"][0].isupper():
            place = replace(place, heading=labelled["label"])
            yield replace(place, text=labelled["rest"])
        else:
            yield replace(place, text=text)


def _is_label(text: str, words: int = 3) -> bool:
    """A name for what follows, and no condition on it or start of a sentence."""
    size = len(text.split()) + len(HAN.findall(text)) // 3
    return size <= words and not re.search(
        r"(?i)\b(?:if|when|for|not?|we|you|can|may|must|is|are)\b|[如若不您]|以下|下列", text
    )


def _is_value(text: str) -> bool:
    figures = [figure for figure in figures_of(text) if figure.kind != "count"]
    return bool(figures) and figures[0].start <= 12 and len(text.split()) + len(HAN.findall(text)) // 2 <= 8


def _rows(table: list[list[str]], place: Passage) -> Iterator[Passage]:
    header, *rows = table
    # A list of prices may have no header: its first row is like the rest.
    if any(figure.kind == "money" and figure.start == 0 for cell in header[1:] for figure in figures_of(cell)):
        header, rows = [""] * len(header), table
    rows = [row for row in rows if len(row) == len(header)]
    keys = next((n for n in range(1, len(header)) if len({tuple(row[:n]) for row in rows}) == len(rows)), len(header))
    for row in rows:
        cells = tuple(zip(header, row, strict=True))
        text = "; ".join(f"{name}: {cell}" if name else cell for name, cell in cells if cell)
        yield replace(place, text=f"{text}.", cells=cells, keys=keys)


def _blocks(policy: str) -> Iterator[tuple[int | None, str] | list[list[str]]]:
    """Tables, and unwrapped lines with their depth: None for a heading, -1 for prose, and an item's indent."""
    body = re.sub(r"\A---\n.*?\n---\n|<!--.*?-->|^```.*?^```", "", policy.replace("\r\n", "\n"), flags=re.S | re.M)
    body = re.sub(r"(?m)^[ \t]*(?:>[ \t]?)+", "", body)
    body = re.sub(r"(?m)^([^\s|#][^\n|]*)\n(?:={3,}|-{3,})[ \t]*$", _underlined, body)
    for paragraph in re.split(r"\n\s*\n", body):
        lines = [line.rstrip() for line in paragraph.split("\n") if line.strip() and not _RULER.fullmatch(line)]
        for width, run in groupby(lines, key=lambda line: len(_cells(line)) > 1):
            rows = list(run)
            if width and len(rows) > 1:
                yield [list(map(plain_text, _cells(row))) for row in rows]
            else:
                yield from _unwrapped(rows)


def _underlined(found: re.Match[str]) -> str:
    return found[0] if len(_cells(found[1])) > 1 or found[1].endswith(_STOPS) else f"# {found[1]}"


def _cells(line: str) -> list[str]:
    if "|" in line:
        return re.split(r"(?<!\\)\|", line.strip().removeprefix("|").removesuffix("|"))
    return _COLUMN_GAP.split(_ITEM.sub("", line, 1).strip() if _ITEM.match(line) else line.strip())


def _unwrapped(lines: list[str]) -> Iterator[tuple[int | None, str]]:
    widest = max(map(len, lines))
    joined: list[str] = []
    for previous, line in zip(["", *lines], lines, strict=False):
        if previous and _runs_on(previous, line, widest):
            joined[-1] += ("" if HAN.search(previous[-2:] + line.strip()[:1]) else " ") + line.strip()
        else:
            joined.append(line)
    for line in joined:
        item = _ITEM.match(line)
        text = plain_text(line[item.end() :] if item else line.lstrip("# "))
        if _is_heading(line, text, bool(item)):
            yield None, _ITEM.sub("", text, 1) if _ITEM.match(text) else text
        elif text:
            yield len(line) - len(line.lstrip()) if item else -1, text


def _runs_on(previous: str, line: str, widest: int) -> bool:
    if _ITEM.match(line) or line.startswith("#") or previous.startswith("#") or previous.isupper():
        return False
    first = line.split()[0]
    if first[0].islower() or previous.endswith((",", "，", "、")):
        return True
    if _LABELLED.fullmatch(line.strip()) and _LABELLED.fullmatch(previous.strip()):
        return False
    # A wrapped line is full: the next word would not have fitted on it.
    is_chinese = bool(HAN.search(first))
    is_full = len(previous) + (8 if is_chinese else len(first) + 1) >= 0.85 * widest
    return is_full and widest >= (18 if is_chinese else 35)


def _is_heading(line: str, text: str, is_item: bool) -> bool:
    if line.lstrip().startswith("#") or (text.endswith(("?", "？")) and len(sentences(text)) == 1):
        return True
    if text.endswith((*_STOPS, *_COLONS, ";", "；")) or any(figure.kind != "count" for figure in figures_of(text)):
        return False
    is_numbered = bool(re.match(r"[\d一二三四五六七八九十第]", line))
    is_short = 0 < len(text.split()) + len(HAN.findall(text)) // 2 <= 6
    return is_short and (is_numbered or not is_item) and not _LABELLED.fullmatch(text)
