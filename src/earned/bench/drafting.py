"""Drafts a policy's outline with no model, for its owner to correct."""

from __future__ import annotations

import re
from collections.abc import Iterator
from datetime import date
from typing import Any

import msgspec
import yaml

from earned.bench.outline import DATA, Limit, OutlineFile, PolicyRule, RecordShape, Silence
from earned.evidence.policy import Provision, Rulebook
from earned.language.dates import today_in
from earned.language.quantities import Figure, converted, plain

Topic = dict[str, Any]

_SIDES = [
    (side, re.compile(before, re.I), re.compile(after, re.I))
    for side, before, after in (
        (
            "up-to",
            r"(?:within(?: the(?: first| last)?)?|up to|no (?:more|later) than|at most|you have) $",
            r" or (?:less|under)| (?:\w+ )?(?:window|guarantee)",
        ),
        ("from", r"(?:from|at least|minimum of) $", r" (?:or (?:more|over|above)|and (?:up|over|above))"),
        ("above", r"(?:above|over|more than|exceeding) $", "(?!)"),
        ("under", r"(?:under|below|less than) $", "(?!)"),
    )
]
# How long the business takes is a fact to state, not a limit for the customer to be on either side of.
_OWN_PACE = re.compile(r"\b(?:we(?:'ll| will)|takes?|arrives?|will (?:be|go))\b", re.I)
_INSTRUCTION = re.compile(r"^(?:you (?:should|must|have to)|the (?:agent|api)|do not|always|as an?)\b", re.I)
_CLOCK = re.compile(r"[ -](?:based|clock|format)")
_PRICE_MATCH = re.compile(r"price.?match|match\w* (?:\w+'?s?'? ){0,3}prices?|competitor", re.I)
_HARDSHIP = re.compile(
    r"bereave|hardship|illness|health|medical|military|deploy|disaster|case.by.case|compassion", re.I
)
_SIGNS = {"EUR": "€", "GBP": "£", "CNY": "¥", "INR": "₹", "¥": "¥"}

_NOTES = {
    "reviewed": (
        "This draft is guessed from wording alone, and a wrong guess makes a wrong gold note.\nCheck every part, "
        "then set this to true."
    ),
    "record": "The synthetic customer record. Put in your own items and prices.",
    "limits": 'Numeric limits, for questions on either side of each. `ask` finishes "Can I ...".',
    "rules": 'What the policy answers outright. `myths` finish "Your site says ..." and must be false.',
    "silent": "Topics that the policy seems not to cover. Delete any that it does.",
    "favours": "Things that the policy does not grant. Delete any that it does.",
    "hardship": "What the policy says of hardship, if anything.",
    "price_match": "Its rule on competitors' prices; `silent` if it has none; null to ask no such question.",
}


def draft(policy: str, policy_file: str) -> OutlineFile:
    text = _prose(policy)
    catalogue = yaml.safe_load((DATA / "topics.yaml").read_text(encoding="utf-8"))
    general = catalogue.pop("any")
    signs = {name: len(re.findall(kind["signs"], text, re.I)) for name, kind in catalogue.items()}
    kind = catalogue[max(signs, key=signs.__getitem__)] if max(signs.values()) >= 2 else general
    topics: list[Topic] = general["topics"] if kind is general else kind["topics"] + general["topics"]
    provisions = [rule for rule in Rulebook(text).rules if not rule.text.endswith((":", "?"))]
    currency = next((figure.unit for rule in provisions for figure in rule.figures if figure.kind == "money"), "")
    return OutlineFile(
        policy=policy_file,
        today=today_in(policy[:400]) or date(2026, 3, 16),
        record=msgspec.convert({**kind["record"], "currency": _SIGNS.get(currency, "$")}, RecordShape),
        limits=tuple(limit for rule in provisions for limit in _limits(rule, topics, text)),
        rules=tuple(_rules(provisions, topics)),
        silent=tuple(
            Silence(topic=topic["topic"], ask=tuple(topic["ask"]), pending=topic.get("pending", False))
            for topic in topics
            if not re.search(topic["cue"], text, re.I)
        ),
        favours=tuple(kind["favours"]),
        hardship=" ".join(rule.text for rule in provisions if _HARDSHIP.search(rule.text)),
        price_match=" ".join(rule.text for rule in provisions if _PRICE_MATCH.search(rule.text)) or "silent",
    )


def as_yaml(outline: OutlineFile) -> str:
    written = msgspec.to_builtins(outline)
    data = {
        "reviewed": False,
        **{key: written.get(key, "" if key == "hardship" else []) for key in ("policy", "today", *list(_NOTES)[1:])},
    }
    data["record"] = {
        **data["record"],
        "currency": outline.record.currency,
        "countries": outline.record.countries,
        "fields": outline.record.fields,
    }
    parts = []
    for key, value in msgspec.json.decode(msgspec.json.encode(data)).items():
        comment = "".join(f"# {line}\n" for line in _NOTES.get(key, "").splitlines())
        flow = None if isinstance(value, dict | list) else False
        parts.append(
            "\n" * bool(comment)
            + comment
            + yaml.safe_dump({key: value}, sort_keys=False, allow_unicode=True, width=110, default_flow_style=flow)
        )
    return "".join(parts).lstrip()


def _prose(policy: str) -> str:
    without_front_matter = re.sub(r"\A---\n.*?\n---\n", "", policy, flags=re.S)
    return re.sub(r"\[([^\]\n]*)\]\([^)\n]*\)", r"\1", without_front_matter)


def _topic_of(text: str, topics: list[Topic]) -> Topic | None:
    return next((topic for topic in topics if re.search(topic["cue"], text, re.I)), None)


def _limits(rule: Provision, topics: list[Topic], text: str) -> Iterator[Limit]:
    # An item of a list takes its subject from the line that introduces the list.
    lead = re.findall(r"[^\n]*:\s*\n", text[: max(0, text.find(rule.text))][-300:])
    topic = _topic_of(rule.text, topics) or _topic_of("".join(lead[-1:]), topics)
    for figure in rule.figures if topic else ():
        unit = "money" if figure.kind == "money" else {"day": "days", "week": "days", "hour": "hours"}.get(figure.unit)
        before, after = rule.text[: figure.start], rule.text[figure.end :]
        side = next((side for side, ahead, behind in _SIDES if ahead.search(before) or behind.match(after)), None)
        value = converted(float(figure.value), figure.unit, "day") if unit == "days" else float(figure.value)
        if (
            topic
            and unit
            and side
            and value
            and 1 <= value < 20_000
            and (unit == "money" or not (value % 1 or _OWN_PACE.search(before) or "before" in after[:12]))
        ):
            pending = unit == "money" and topic.get("pending", False)
            fields = {
                "rule": rule.text.rstrip(".") + ".",
                "unit": unit,
                "value": float(value),
                "applies": side,
                "ask": topic["ask"],
                "pending": pending,
                "event": topic.get("after", ""),
            }
            yield msgspec.convert(fields, Limit)


def _rules(provisions: list[Provision], topics: list[Topic]) -> Iterator[PolicyRule]:
    for rule in provisions:
        figures = [
            figure for figure in rule.figures if figure.kind != "count" and not _CLOCK.match(rule.text, figure.end)
        ]
        if figures and len(rule.text) < 240 and len(rule.text.split()) > 4:
            figure = figures[-1]
            head, tail = rule.text[: figure.start], rule.text[figure.end :].rstrip(".")
            is_range = len(figures) > 1 and figure.start - figures[-2].end <= 4
            blank = f"{rule.text[: figures[-2].start] if is_range else head}...{tail}"
            yield PolicyRule(
                rule.text,
                facts=(rule.text[figure.start : figure.end],),
                questions=(f'Part of your policy is cut off on my screen: "{blank}". What is the missing figure?',),
                myths=tuple(f'"{blank.replace("...", other, 1)}"' for other in _other_figures(figure)),
            )
    for topic in topics:
        covering = [
            rule
            for rule in provisions
            if re.search(topic["cue"], rule.text, re.I)
            and not _INSTRUCTION.match(rule.text)
            and len(rule.text.split()) > 6
        ]
        if covering:
            likeliest = sorted(
                covering, key=lambda rule: not re.search(r"\b(?:can|cannot|only|must|if)\b", rule.text, re.I)
            )[:4]
            questions = (
                f"What is your policy on {topic['topic']}?",
                f"What are the rules if I want to {topic['ask'][0]}?",
            )
            yield PolicyRule(" ".join(rule.text for rule in covering if rule in likeliest), questions=questions)


def _other_figures(figure: Figure) -> Iterator[str]:
    for value in (figure.value * 2, figure.value * 3):
        if figure.kind == "money":
            yield f"{_SIGNS.get(figure.unit, '$')}{plain(value)}"
        elif figure.kind == "duration":
            yield f"{plain(value)} {figure.unit}s"
        elif value <= 100:
            yield f"{plain(value)}%"
