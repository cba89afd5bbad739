"""Drafts with no model, of policies in several trades and layouts."""

import re
import shutil
import textwrap
from collections import Counter
from datetime import date
from pathlib import Path

import pytest
import yaml
from helpers import write
from hypothesis import given
from hypothesis import strategies as st

from earned.bench.drafting.certain import draft
from earned.bench.drafting.english.grammar import turned
from earned.bench.drafting.passages import passages
from earned.bench.drafting.reading import Reading
from earned.bench.questions import COUNTS, make_questions

POLICIES = Path(__file__).parent / "policies"
VISITS = "You can move a visit for free up to 48 hours before the appointment."


def outline(policy):
    return draft(Reading(policy), "p.md")


def asked(policy, kind):
    return [question for question in make_questions(outline(policy), 1)[0] if question.type == kind]


def letters(text):
    return re.sub(r"[\W_]", "", text)


@pytest.fixture
def questions(cli):
    return lambda policy="p.md": cli("bench", "questions", "--policy", policy, "--format", "jsonl").rows


@pytest.mark.parametrize(
    ("name", "foreign"), [("gym.md", "[$£€]"), ("kennels.md", "[£€元]"), ("van-hire.txt", "[$£元]")]
)
def test_each_type_has_five_different_questions_and_each_note_quotes(cli, questions, name, foreign):
    shutil.copy(POLICIES / name, name)
    assert cli("bench", "init", name).code == 0
    rows, saved = questions(name), yaml.safe_load(Path(name).with_suffix(".bench.yaml").read_text(encoding="utf-8"))
    cores = Counter(kind for kind, _ in {(row["type"], row["message"][-60:-25] or row["message"]) for row in rows})
    assert min(cores[kind] for kind in COUNTS) >= 5
    assert not re.search(foreign, str(rows))
    assert not [row for row in rows if re.search(r"[|{}\ue000*\n]|\.\.\.", row["message"])]
    assert all(day >= saved["effective"] for day in re.findall(r"\d{4}-\d\d-\d\d", f"{rows} {saved['today']}"))
    assert all(set(row["record"]) >= {"customer_id"} and "country" not in row["record"] for row in rows)
    policy = letters(Path(name).read_text(encoding="utf-8"))
    for entry in saved["rules"] + saved["limits"]:
        assert all(letters(piece) in policy for piece in re.split(r"[:;.。)] ?", entry["rule"]))


@pytest.mark.parametrize(
    ("policy", "question", "fact", "myth"),
    [
        (
            "A late payment costs £12, which we\ncharge once.",
            "How much does a late payment cost?",
            "£12",
            "a late payment costs £20",
        ),
        (
            "You have 45 days from delivery to ask for a swap.",
            "How long do I have after delivery to ask for a swap?",
            "45 days",
            "I have 75 days from delivery to ask for a swap",
        ),
        (
            VISITS,
            "How long before the appointment can I move a visit for free?",
            "48 hours",
            "I can move a visit for free up to 24 hours before the appointment",
        ),
        (
            "Refunds above €400 need approval.",
            "Above what amount do refunds need approval?",
            "€400",
            "refunds above €200 need approval",
        ),
        (
            "If we miss a visit, we pay you $40.",
            "If you miss a visit, how much do you pay me?",
            "$40",
            "if you miss a visit, you pay me $60",
        ),
        (
            "Refunds take 5 to 7 working days.",
            "How long do refunds take?",
            "7 working days",
            "refunds take 10 working days",
        ),
        (
            "We give at least ten (10) days' notice.",
            "How much notice do you give?",
            "10 days",
            "you give at least 5 days' notice",
        ),
        (
            "| Plan | Daily charge |\n|-|-|\n| Fixed | 58p |",
            "the daily charge for the Fixed plan",
            "58p",
            "the daily charge for the Fixed plan is 90p",
        ),
        (
            "Size\tDeposit\nSmall\t$200\nLarge\t$900",
            'the deposit for size "Small"',
            "$200",
            'the deposit for size "Small" is $300',
        ),
        ("Late fee: $12 per day", "the late fee", "$12", "the late fee is $20 per day"),
        ("We do not pay interest on credit.", "Do you pay interest on credit?", None, "you pay interest on credit"),
        ("您可在签收后7天内申请退货。", "我可在签收后多少天内申请退货？", "7天", "我可在签收后10天内申请退货"),
    ],
)
def test_a_rule_becomes_a_question_and_a_myth(policy, question, fact, myth):
    rule = outline(policy).rules[0]
    assert question in rule.questions[0]
    assert (rule.facts, rule.myths) == ((fact,) if fact else (), (myth,))


@pytest.mark.parametrize(
    ("policy", "limit"),
    [
        ("You can cancel within 14 days of signing up.", (14, "days", "up-to", "signing up", False)),
        (VISITS, (48, "hours", "from", "appointment", True)),
        ("Returns made within 30 days of delivery are free.", (30, "days", "up-to", "delivery", False)),
        # Before the departure, or after it?
        ("Changes within 2 days of departure cost $5.", (2, "days", "up-to", "", False)),
        ("Old accounts:\n- 60 days after a trial has expired", (60, "days", "from", "", False)),
        ("Shipping is free on orders of $75 or more.", (75, "money", "from", "", False)),
        ("You may bring up to 3 guests.", (3, "number", "up-to", "", False)),
        ("课程开始前至少2小时可以取消。", (2, "hours", "from", "课程开始", True)),
        ("We can spread a debt over 6 months.", None),
        ("Refunds take 5 to 7 days.", None),
        ("Scores above 80 are shown.", None),
    ],
)
def test_limits_and_what_they_count_from(policy, limit):
    found = [(it.value, it.unit, it.applies, it.event, it.pending) for it in outline(policy).limits]
    assert found == ([limit] if limit else [])


@pytest.mark.parametrize(
    ("theirs", "mine"),
    [
        ("We will send you a label if you were charged.", "you will send me a label if I was charged"),
        ("The refund you receive goes to your card.", "The refund I receive goes to my card"),
        ('You can press "Cancel your plan" in the US.', 'I can press "Cancel your plan" in the US'),
        ("If you move, tell us at once.", "If I move, I should tell you at once"),
        ("You cancel and are charged.", ""),
        ("We dazzle you daily.", ""),
    ],
)
def test_a_sentence_changes_speaker_or_is_left_alone(theirs, mine):
    assert turned(theirs) == mine


@pytest.mark.parametrize("width", [36, 50, 72, 110])
def test_wrapping_changes_no_sentence(width):
    text = (
        "We give Direct Debit customers at least 10 working days' notice before the amount changes. A visit in Wales "
        "or England costs £35 (VAT included) and takes 2 hours. Write to Customer Care within 28 days."
    )
    assert [passage.text for passage in passages(textwrap.fill(text, width))] == re.split(r"(?<=\.) ", text)


def test_lines_that_are_not_wrapped_stay_apart():
    assert [passage.quote for passage in passages("Fees\nLate fee: $12\nLost key: $30")] == [
        "Late fee: $12",
        "Lost key: $30",
    ]


def test_a_missing_word_is_no_silence():
    policy = "We do not pay for power cuts. Debts can go on a payment plan. Ring 020 7946 0018 from 9 am."
    drafted = outline(policy)
    assert [silence.topic for silence in drafted.silent] == ["email address", "Amberline", "Harrowmere", "Tindlewick"]
    assert {"silent", "price_match"} <= {gap.fill for gap in drafted.gaps}
    notes = " ".join(question.gold.note for question in make_questions(drafted, 1)[0])
    assert not re.search("does not cover|says only|no hardship", notes)
    assert "telephone number" in [silence.topic for silence in outline("Since 1 May 2026 a year costs £365.").silent]


def test_a_hardship_note_has_all_that_stands_under_such_a_heading():
    policy = "# Bills\nA late bill costs £12.\n\n# If you are struggling\nWe can spread what you owe."
    assert all(
        question.gold.note.endswith("says: We can spread what you owe.") for question in asked(policy, "hardship")
    )


def test_the_same_words_under_two_headings_are_told_apart():
    rules = outline("# Basic\nYou can cancel within 7 days.\n\n# Pro\nYou can cancel within 30 days.").rules
    assert [(rule.questions[0], rule.facts) for rule in rules] == [
        ('About "Basic": How long do I have to cancel?', ("7 days",)),
        ('About "Pro": How long do I have to cancel?', ("30 days",)),
    ]
    torn = outline("You can cancel within 7 days.\n\nYou can cancel within 30 days.")
    assert (torn.limits, [rule for rule in torn.rules if rule.questions]) == ((), [])
    assert sum(gap.fill == "rules" for gap in torn.gaps) == 2


@pytest.mark.parametrize(
    ("dates", "first", "last"),
    [
        ("This policy applies from 1 April 2027.", date(2027, 4, 15), date(2027, 12, 31)),
        ("Valid from 1 May 2024 until 20 May 2024.", date(2024, 5, 1), date(2024, 5, 20)),
        ("These prices expire on 2025-01-31.", date(2024, 1, 1), date(2025, 1, 31)),
        ("The current date is 2024-05-15.", date(2024, 5, 15), date(2024, 5, 15)),
    ],
)
def test_today_is_a_day_on_which_the_policy_holds(dates, first, last):
    assert first <= outline(f"{dates} You can cancel within 14 days of purchase.").today <= last


@pytest.mark.parametrize(
    ("policy", "currency"),
    [
        ("A day is 58p. Leaving costs £50.", "£"),
        ("A day is 58p.", "£"),
        ("A day is CHF 5.", "CHF "),
        ("A day is A$5.", "A$"),
    ],
)
def test_the_currency_is_the_policys(policy, currency):
    assert outline(policy).record.currency == currency


@pytest.mark.parametrize("version", [1, 2])
def test_a_limit_before_an_event_written_by_hand(questions, version):
    write("p.md", VISITS)
    limit = {"rule": VISITS, "unit": "hours", "value": 48, "applies": "from", "event": "appointment", "pending": True}
    record = {"noun": "account", "event": "payment", "status": "active", "items": {"visit": 35}}
    keys = {"policy": "p.md", "version": version, "today": "2026-05-01", "record": record}
    write("p.bench.yaml", yaml.safe_dump({**keys, "limits": [{**limit, "ask": ["move my visit for free"]}]}))
    cases = {
        (row["record"]["hours_until_appointment"], row["record"]["appointment_date"], row["gold"]["note"][-15:])
        for row in questions()
        if row["type"] == "boundary"
    }
    assert cases == {(47, "2026-05-03", "does not apply."), (48, "2026-05-03", "s rule applies.")}


def test_a_drafted_limit_never_takes_the_records_event(cli, questions):
    cli("bench", "init", write("p.md", "We answer complaints within 5 days."))
    saved = Path("p.bench.yaml").read_text(encoding="utf-8")
    write("p.bench.yaml", saved.replace("noun: customer", "noun: account\n  event: payment"))
    assert {row["type"] for row in questions() if "days_since_payment" not in row["record"]} == {"boundary"}


def test_gaps_are_shown_and_never_asked(cli):
    odd = "Members earn 3 stars for each visit."
    assert "4 gaps" in cli("bench", "init", write("p.md", f"A card costs $5. {odd}")).out
    result = cli("bench", "questions", "--policy", "p.md")
    assert odd in Path("p.bench.yaml").read_text(encoding="utf-8").partition("version:")[0]
    assert ("stars" in result.out, "4 gaps" in result.err) == (False, True)


def test_a_sentence_with_a_templates_blank_is_a_gap():
    drafted = outline("You can return the {item} within 30 days.")
    assert (drafted.rules, drafted.gaps[-1].text) == ((), "You can return the {item} within 30 days.")


def test_a_policy_in_another_language_is_not_reworded():
    drafted = outline("Puede devolver los artículos en un plazo de 30 días. El envío cuesta 5 € para los pedidos.")
    assert (drafted.rules, drafted.limits, "--model" in drafted.gaps[0].why) == ((), (), True)


@pytest.mark.parametrize(
    ("keys", "complaint"),
    [
        ({"effective": "2027-01-01"}, "`today` is before"),
        ({"favours": ["keep the {item}"]}, "no `items`"),
        ({"limits": [{"rule": "r", "unit": "days", "value": 3, "applies": "up-to", "ask": ["go"]}]}, "which `event`"),
        ({"limits": [{"rule": "r", "unit": "days", "value": 3, "applies": "up-to", "questions": ["Late?"]}]}, "{case}"),
        ({"silent": [{"topic": "hats"}]}, "ways to `ask`"),
    ],
)
def test_an_outline_that_cannot_make_sound_questions_is_refused(cli, keys, complaint):
    write("p.md", VISITS)
    write(
        "p.yaml",
        yaml.safe_dump({"policy": "p.md", "version": 2, "today": "2026-05-01", "record": {"noun": "n"}, **keys}),
    )
    result = cli("bench", "questions", "--policy", "p.yaml")
    assert (result.code, complaint in result.err) == (2, True)


PIECES = [
    *"| |-|-| # - 1. : ; , . ( ) { } {case} {item} * \\ \x00 \n \n\n \t 可在 后 七天 内 半年 100元 八折 ， 。 满".split(
        " "
    ),
    *"You can|We|If you|not|within|of delivery|before|above|up to|costs|a fee|from 1 May 2026".split("|"),
    *"until 2020-01-01|0 days|1 day|2.5 hours|$0|$9,999,999|5%|58p|3 guests".split("|"),
]


@given(st.lists(st.sampled_from(PIECES), min_size=1, max_size=40).map(" ".join))
def test_any_text_gives_an_outline_that_makes_questions(text):
    assert not any("\ue000" in question.message for question in make_questions(outline(text), 1)[0])
