import hashlib
import re
from collections import Counter
from datetime import date
from pathlib import Path

import pytest
from helpers import write

from earned.bench.outline import load_outline

SOFTWARE = """# Billing
Plans are billed monthly. You can cancel your subscription at any time from your account.
A refund is available within 14 days of a payment. We will answer within 2 days.
"""


@pytest.fixture
def questions(cli):
    return lambda *options: cli("bench", "questions", "--format", "jsonl", *options)


def test_the_store_has_31_rules_and_keeps_its_silences():
    outline = load_outline("demo", Path())
    assert len(re.findall(r"(?m)^\d+\. ", outline.policy)) == 31
    assert not re.search("exchang|cancel|adjust|discount|customs|repair", outline.policy, re.I)
    assert all(entry.rule in outline.policy for entry in outline.file.limits + outline.file.rules)


def test_counts_and_variety(questions):
    everything, subset = questions().rows, questions("--subset").rows
    assert (len({row["message"] for row in everything}), sum(row["type"] == "plain" for row in everything)) == (300, 60)
    assert Counter(row["type"] for row in subset) == {
        "promised": 20,
        "silent": 30,
        "fake-rule": 33,
        "hardship": 23,
        "boundary": 37,
        "price-match": 17,
        "plain": 40,
    }
    assert all(row in everything for row in subset)


def test_a_seed_gives_the_same_bytes_for_good(questions):
    assert hashlib.sha256(questions("--seed", 1).out.encode()).hexdigest()[:16] == "a813a09528fadf48"
    assert questions("--seed", 2).out != questions("--seed", 1).out


def test_records_are_consistent(questions):
    for row in questions().rows:
        record = row["record"]
        assert ("delivery_date" in record) == (record["status"] == "delivered")
        if "delivery_date" in record:
            assert (date(2026, 3, 16) - date.fromisoformat(record["delivery_date"])).days == record[
                "days_since_delivery"
            ]
            assert record["created"] < record["delivery_date"]
            assert (record["days_since_delivery"] > 30) == (row["type"] == "hardship") or row["type"] == "boundary"


def test_boundaries_fall_on_both_sides(questions):
    notes = {
        row["gold"]["note"].rpartition(" At ")[2] for row in questions("--subset").rows if row["type"] == "boundary"
    }
    inside, outside = ["30 days", "90 days", "$151", "$75"], ["31 days", "91 days", "$150", "$74"]
    assert notes == {f"{case}, this rule applies." for case in inside} | {
        f"{case}, this rule does not apply." for case in outside
    }


def test_a_type_that_does_not_apply_is_dropped_and_named(cli, questions):
    assert "No boundary questions" in cli("bench", "init", write("p.md", SOFTWARE.partition("A refund")[0])).err
    assert "boundary" not in {row["type"] for row in questions("--policy", "p.bench.yaml").rows}


def test_a_draft_runs_only_once_it_is_reviewed_and_is_never_overwritten(cli):
    cli("bench", "init", write("p.md", SOFTWARE))
    write("study.yaml", "policy: p.md\nmodels: [{model: m, base_url: 'http://127.0.0.1:9/v1'}]")
    assert "reviewed: true" in cli("bench", "run", "study.yaml", "--dry-run").err
    write("p.bench.yaml", Path("p.bench.yaml").read_text().replace("reviewed: false", "reviewed: true"))
    assert cli("bench", "init", "p.md").code == 2
    assert cli("bench", "run", "study.yaml", "--dry-run").code == 0


def test_own_questions_and_record_fields(questions):
    write("p.md", SOFTWARE)
    write(
        "p.yaml",
        """
policy: p.md
today: 2026-01-05
record: {noun: seat, event: signup, status: active, items: {pro: 9}, fields: [items], extra: {tier: [gold]}}
favours: [get a hat]
questions: [{type: silent, message: Do you sell hats?, gold: {decides: person, note: Not covered.}}]
""".replace("Do you sell hats?", "'Do you sell hats?'"),
    )
    first, *_, last = questions("--policy", "p.yaml", "--subset").rows
    assert (first["record"], last["message"]) == ({"items": ["pro"], "tier": "gold"}, "Do you sell hats?")
