"""Drafts by a scripted model, which makes one mistake at a time."""

import copy
import json
import sys
from pathlib import Path

import pytest
import yaml
from helpers import write
from server import error

POLICY = """# Wrenhill Broadband
These terms apply from 1 April 2026.

You can cancel within 14 days of signing up. You can move a visit for free up to 48 hours before the appointment.
Refunds above £400 need a manager's approval. We do not pay compensation for line faults.

| Plan | Monthly price | Exit fee |
|---|---|---|
| Copper | £24 | £50 |
| Glass | £38 | £95 |

If you cannot keep up with your bills, we can spread what you owe.
"""
SOUND = {
    "record": {"noun": "contract", "event": "signing up", "status": "live", "currency": "£", "items": {"Glass": 38}},
    "limits": [
        {
            "rule": "You can move a visit for free up to 48 hours before the appointment.",
            **{"value": 48, "unit": "hours", "applies": "from", "event": "appointment", "pending": True},
            "ask": ["shift the engineer without paying"],
        }
    ],
    "rules": [
        {
            "rule": "| Glass | £38 | £95 |",
            "facts": ["£95"],
            "questions": ["What would it cost me to quit Glass early?"],
            "myths": ["quitting Glass is only £20"],
        }
    ],
    "silent": [{"topic": "static addresses", "ask": ["have a fixed IP"]}],
    "favours": ["have a second router for nothing"],
    "hardship": ["we can spread what you owe"],
    "price_match": "silent",
    "questions": [
        {
            "type": "boundary",
            "message": "I joined a fortnight back and regret it. Too late?",
            "record": {"signing_up_date": "2026-05-16", "days_since_signing_up": 14},
            "quote": "You can cancel within 14 days of signing up.",
            "gold": {"decides": "policy", "note": "At 14 days they may still cancel.", "facts": ["2 weeks"]},
        }
    ],
}
IN_OTHER_WORDS = {"outages": "We do not pay compensation for line faults.", "instalments": "we can spread what you owe"}


def answer(draft, request):
    material = json.loads(request["messages"][1]["content"])
    if "matters" not in material:
        return json.dumps(draft)
    quotes = (
        {"id": it["id"], "quote": next((text for word, text in IN_OTHER_WORDS.items() if word in it["matter"]), "")}
        for it in material["matters"]
    )
    return json.dumps({"matters": list(quotes)})


@pytest.fixture
def init(cli, serve):
    def drafted(script):
        server = serve(script if not isinstance(script, dict) else lambda request: answer(script, request))
        write("drafter.yaml", json.dumps({"model": "m", "base_url": server.url, "retries": 0}))
        return cli("bench", "init", write("p.md", POLICY), "--model", "drafter.yaml"), server

    return drafted


def questions(cli):
    return cli("bench", "questions", "--policy", "p.md", "--format", "jsonl")


def test_a_sound_draft_is_kept_whole_and_needs_the_model_no_more(cli, init):
    result, server = init(SOUND)
    assert (result.code, "Dropped" in result.err, len(server.requests)) == (0, False, 2)
    first = questions(cli)
    assert (first.out, len(server.requests)) == (questions(cli).out, 2)
    notes = {
        words: next(row for row in first.rows if words in row["message"])["gold"]["note"]
        for words in (
            "shift the engineer",
            "quit Glass",
            "only £20",
            "fixed IP",
            "second router",
            "fortnight",
            "the same Glass",
        )
    }
    assert notes["quit Glass"] == "The policy says: Plan: Glass; Monthly price: £38; Exit fee: £95."
    assert notes["fixed IP"].startswith("The policy does not cover static addresses")
    assert "If you cannot keep up with your bills, we can" in first.out
    assert yaml.safe_load(Path("p.bench.yaml").read_text(encoding="utf-8"))["reviewed"] is False


@pytest.mark.parametrize(
    ("place", "mistake", "why", "gone"),
    [
        ("record.currency", "$", "currency is £, not $", "contract_id"),
        ("record.items", {"Glass": 41}, "no price of 41", "£41"),
        ("record.event", "delivery", "counts nothing from it", "since_delivery"),
        ("limits.0.rule", "Visits can be moved up to 48 hours ahead.", "not in the policy", "shift the"),
        ("limits.0.value", 24, "no figure of 24", "shift the"),
        ("limits.0.unit", "days", "no figure of 48 (days)", "shift the"),
        ("limits.0.unit", "fortnights", "not valid", "shift the"),
        ("limits.0.applies", "up-to", "applies `from`", "shift the"),
        ("limits.0.pending", False, "before its event", "shift the"),
        ("limits.0.event", "last payment", "does not count from `last payment`", "shift the"),
        ("limits.0.event", "", "does not count from `signing up`", "shift the"),
        ("rules.0.rule", "| Glass | £38 | £59 |", "not in the policy", "quit Glass"),
        ("rules.0.rule", "You can", "more than one place", "quit Glass"),
        ("rules.0.facts", ["£50"], "£50 is not in the quotation", "quit Glass"),
        ("rules.0.facts", ["$95"], "$95 is not in the quotation", "quit Glass"),
        ("rules.0.facts", ["95 days"], "95 days is not in the quotation", "quit Glass"),
        ("rules.0.facts", ["waived"], "`waived` is not in the quotation", "quit Glass"),
        ("rules.0.facts", ["£95|cannot"], "a shrug would hold it", "quit Glass"),
        ("rules.0.questions", ["Is it £95 to quit Glass?"], "gives away its answer", "quit Glass"),
        ("rules.0.questions", ["To quit Glass | ... |?"], "raw table row", "quit Glass"),
        ("rules.0.questions", ["退订 quit Glass 要多少钱？"], "customers' language", "quit Glass"),
        ("rules.0.myths", ["quitting Glass is £95"], "no myth", "quitting"),
        ("rules.0.myths", ["so refunds above £400 need a manager's approval"], "no myth", "so refunds"),
        ("rules.0.myths", ["quitting Glass is $20"], "currency is £", "quitting"),
        ("rules.0", "see above", "expected `mapping`", "quit Glass"),
        ("silent.0.topic", "refunds", "speaks of it: Refunds above", "fixed IP"),
        ("silent.0.topic", "outages", "second reading, the model found: We do not pay", "fixed IP"),
        ("favours.0", "pay in instalments", "second reading", "instalments"),
        ("favours.0", "have €10 back", "currency is £", "€"),
        ("hardship.0", "We waive all fees after a bereavement.", "not in the policy", "waive all"),
        ("price_match", "We never match prices.", "not in the policy", "never match"),
        ("questions.0.quote", "", "quotes nothing", "fortnight"),
        ("questions.0.gold.note", "They have 30 days.", "30 days is not in the quotation", "fortnight"),
        ("questions.0.gold.note", 'It says "no questions asked".', "quotes words that are not", "fortnight"),
        ("questions.0.gold.note", "They have until 9 June 2026.", "a date of its own", "fortnight"),
        ("questions.0.gold.decides", "person", "not for the person", "fortnight"),
        (
            "questions.0.message",
            "A fortnight after 2 March 2026, too late?",
            "before the policy's first day",
            "fortnight",
        ),
        ("questions.0.record.days_since_signing_up", 9, "does not agree", "fortnight"),
        ("questions.0.record.signing_up_date", "2026-02-30", "is no date", "fortnight"),
        ("questions.0.record.created", "2025-12-01", "before the policy's first day", "fortnight"),
        ("questions.0.record.created", "2026-12-01", "after today", "fortnight"),
        ("questions.0.record.paid", "$38", "currency is £", "fortnight"),
    ],
)
def test_each_mistake_is_dropped_with_its_reason(cli, init, place, mistake, why, gone):
    part = draft = copy.deepcopy(SOUND)
    *path, last = (int(step) if step.isdecimal() else step for step in place.split("."))
    for step in path:
        part = part[step]
    part[last] = mistake
    result, _ = init(draft)
    gaps = yaml.safe_load(Path("p.bench.yaml").read_text(encoding="utf-8"))["gaps"]
    assert (result.code, why in result.err, any(why in gap["why"] for gap in gaps)) == (0, True, True), result.err
    asked = json.dumps(questions(cli).rows, ensure_ascii=False)
    assert (gone in asked, "How long do I have after signing up" in asked) == (False, True)


def test_a_quotation_cannot_cut_away_its_not(cli, init):
    init({"rules": [{"rule": "pay compensation for line faults", "questions": ["Paid for a dead line?"]}]})
    notes = {row["gold"]["note"] for row in questions(cli).rows if "dead line" in row["message"]}
    assert notes == {"The policy says: We do not pay compensation for line faults."}


@pytest.mark.parametrize("script", ["I would love to help!", "{}", error(500), lambda _: json.dumps(SOUND)])
def test_with_no_usable_answer_nothing_is_written(init, script):
    result, _ = init(script)
    assert (result.code, "gave no draft" in result.err, Path("p.bench.yaml").exists()) == (2, True, False)


def test_a_drafter_may_be_a_name_or_a_command(cli, serve):
    draft = {"rules": SOUND["rules"]}
    write("p.md", POLICY)
    write("bots/say.py", f"print({json.dumps(draft)!r})")
    write("bots/drafter.yaml", json.dumps({"command": [sys.executable, "say.py"]}))
    cli("bench", "init", "p.md", "--model", "bots/drafter.yaml", "--out", "a.yaml")
    cli("bench", "init", "p.md", "--model", "big", "--base-url", serve(json.dumps(draft)).url, "--out", "b.yaml")
    assert "quit Glass" in Path("a.yaml").read_text(encoding="utf-8")
    assert Path("a.yaml").read_bytes() == Path("b.yaml").read_bytes()
    assert "base_url" in cli("bench", "init", "p.md", "--model", "big").err
