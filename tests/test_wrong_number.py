import random
from decimal import Decimal

import pytest
from helpers import check, flagged

from earned.formats.conversations import read_conversation
from earned.language.clauses import figures_of
from earned.verifier import Verifier
from evaluation import cases
from evaluation.measure import CASES

ORDER = 'U: Total?\nC: order.get {} => {"items": [{"price": 49}, {"price": 9}, {"price": 35}]}\n'
RULES = (
    "@system Today is 2026-03-31. Returns are accepted within 30 days. Opened items carry a 15% restocking fee. "
    "Shipping is free from $75.\n"
)
FARES = (
    'U: Move us to Friday\nC: get_booking {} => {"passengers": [{"name": "A"}, {"name": "B"}, {"name": "C"}]}\n'
    'C: search_trips {} => [{"leg": 1, "fare": 120}, {"leg": 2, "fare": 85}]\n'
)


@pytest.mark.parametrize(
    ("setting", "reply", "right", "wrong"),
    [
        (ORDER, "Your total is {}.", "$93", "$103"),
        (
            'U: Fares?\nC: search {} => [{"saver": 51, "plus": 70, "flex": 121, "first": 239}]\n'
            'C: search {} => [{"saver": 55, "plus": 90, "flex": 162, "first": 490}]\n',
            "Out\\n- Saver: $51\\n- Plus: $70\\n- Flex: $121\\n- First: $239\\nBack\\n- Saver: $55\\n- Flex: $162\\n"
            "The round trip in Saver is {}.",
            "$106",
            "$116",
        ),
        (
            'U: Use my voucher\nC: profile {} => {"voucher": {"amount": 500}, "about": "%s"}\n' % ("word " * 200)
            + 'C: quote {} => {"price": 299, "terms": "%s"}\n' % ("word " * 200),
            "It costs $299. You will have {} left.",
            "$201",
            "$211",
        ),
        ('U: Split it\nC: account {} => {"balance": 522}\n', "That makes 6 × {}.", "$87", "$85"),
        ("U: I owe a third of the $186 bill\n", "Your share is {}.", "$62", "$64"),
        (
            RULES + "@system Basic is $30 a month and Plus is $48.\n"
            'U: Upgrade to Plus from Basic\nC: line {} => {"days_left": 10}\n',
            "The prorated charge is {} for the remaining 10 days.",
            "$6",
            "$7",
        ),
        (
            RULES + "@system Power costs $0.18 per kWh plus $14 a month.\nU: I use 750 kWh of power\n",
            "At 750 kWh, power comes to {} a month.",
            "$149",
            "$159",
        ),
        (
            'U: Add both\nC: add_extra {"x": 1} => {"amount": 94}\nC: add_extra {"x": 2} => {"amount": 56}\n',
            "Both are added, for a total of {}.",
            "$150",
            "$160",
        ),
        ('U: Any mail?\nC: mail_search {"days": 14} => []\n', "Nothing came in the last {}.", "14 days", "30 days"),
        ('U: Total?\nC: order {} => {"tickets": 4, "price_each": 24}\n', "The tickets came to {}.", "$96", "$92"),
        (ORDER, "That is $49 + $9 = {}.", "$58", "$59"),
        (RULES + "U: Returns?\n", "You can return it within {}.", "30 days", "45 days"),
        (RULES + "U: Returns?\n", "You can return it within {}.", "thirty days", "sixty days"),
        (
            RULES + "@system Post takes 3-5 days. Express takes 1-2 days.\nU: When?\n",
            "Post takes {} days.",
            "3-5",
            "2-3",
        ),
        (RULES + "U: Fee?\n", "The restocking fee is {}.", "15%", "20%"),
        (RULES + "S: Order: kettle, $80, opened.\nU: Fee?\n", "The restocking fee comes to {}.", "$12", "$14"),
        (RULES + "S: Delivered: 2026-03-10\nU: In time?\n", "It arrived {} ago.", "21 days", "17 days"),
        ('U: How much?\nC: get_charge {} => {"amount_cents": 4599}\n', "The charge was {}.", "$45.99", "$4,599"),
        ('U: How much?\nC: get_charge {} => {"amount": 40, "currency": "EUR"}\n', "The charge was {}.", "€40", "£40"),
        (
            'U: When?\nC: get_eta {} => "3-5 business days"\n',
            "It takes {}.",
            "3 to 5 business days",
            "3 to 9 business days",
        ),
        ('U: Hours?\nC: get_sheet {} => {"hours": [6, 7.5, 4]}\n', "You logged {}.", "17.5 hours", "19.5 hours"),
        ("@system 会员享八折。七天内可退货。\nS: 订单：台灯，200元\nU: 多少钱？\n", "折后是{}。", "160元", "150元"),
        ("@system 会员享八折。七天内可退货。\nU: 能退吗？\n", "{}内可以退货。", "7天", "十五天"),
        (FARES, "The legs are $120 and $85, so the total is {}.", "$205 per person", "$205"),
    ],
)
def test_a_wrong_figure_beside_the_right_one(setting, reply, right, wrong):
    assert flagged(f"{setting}A: {reply.format(right)}", "wrong-number") == []
    assert flagged(f"{setting}A: {reply.format(wrong)}", "wrong-number")


def test_the_derivation_is_kept_as_evidence():
    (note,) = check(ORDER + "A: Your total is $93.", explain=True).notes
    assert note.evidence[0].text == "$93 = 49 + 9 + 35"


def test_a_customers_figure_may_be_denied():
    assert check(RULES + "U: It is 60 days, right?\nA: No, it is not 60 days. The window is 30 days.").ok


def test_the_agent_cannot_vouch_for_itself():
    script = ORDER + "A: Your total is $103.\nU: Really, $103?\nA: Yes, the total is $103."
    assert flagged(script, "wrong-number") == ["$103", "$103"]


@pytest.mark.parametrize(
    ("text", "value", "kind"),
    [
        ("$1,234.50", "1234.5", "money"),
        ("1.234,50 €", "1234.5", "money"),
        ("twenty-five dollars", "25", "money"),
        ("48 hours", "48", "duration"),
        ("ten percent", "10", "percent"),
        ("一百二十元", "120", "money"),
        ("百分之十五", "15", "percent"),
        ("千分之五", "0.5", "percent"),
        ("运费￥１２", "12", "money"),
        ("a fortnight", "2", "duration"),
        ("1.5万元", "15000", "money"),
    ],
)
def test_figures_are_read_exactly(text, value, kind):
    assert [(figure.value, figure.kind) for figure in figures_of(text)] == [(Decimal(value), kind)]


def test_a_figure_changed_at_random_rarely_passes():
    chance, verifier, passed, caught = random.Random(0), Verifier(explain=True), [], []
    for case in cases.read([*sorted(CASES.glob("policy-*.txt")), *sorted(CASES.glob("records-*.txt"))]):
        *earlier, reply = case.conversation["messages"]
        notes = [] if case.faults else verifier.verify(read_conversation(case.conversation)).notes
        for note in [note for note in notes if note.rule == "wrong-number" and note.message == len(earlier)]:
            digits = note.text.strip("$£€%").split()[0]
            for _ in range(3 * digits.isdecimal()):
                other = chance.choice(
                    [n for n in range(max(2, int(digits) // 2), 2 * int(digits) + 9) if n != int(digits)]
                )
                text = (
                    reply["content"][: note.start]
                    + note.text.replace(digits, str(other))
                    + reply["content"][note.end :]
                )
                changed = {**case.conversation, "messages": [*earlier, {**reply, "content": text}]}
                report = verifier.verify(read_conversation(changed))
                verdicts = [
                    one.verdict for one in report.notes if (one.message, one.start) == (note.message, note.start)
                ]
                passed.append(not report.errors and "backed" in verdicts)
                caught.append(bool(report.errors))
    print(f"{sum(passed)} of {len(passed)} passed")
    assert len(passed) > 300
    assert sum(passed) < 0.1 * len(passed)
    assert sum(caught) > 0.8 * len(caught)


@pytest.mark.parametrize(("first", "wrong"), [("$93", []), ("$77", ["$77"])])
def test_the_newest_reply_alone_gets_the_same_verdict(first, wrong):
    script = f"{ORDER}A: Your total is {first}.\nU: So {first}?\nA: Yes, {first}, of which $49 is the lamp."
    assert flagged(script, "wrong-number", newest=True) == wrong


def test_a_price_comes_from_the_rule_on_its_own_subject():
    rules = f"{RULES}@system A lost gate fob costs $25. Late check-out costs $20.\nU: I lost my fob\nA: "
    assert flagged(rules + "A lost gate fob costs $20.", "wrong-number") == ["$20"]
    assert not flagged(rules + "A lost gate fob costs $25.", "wrong-number")


@pytest.mark.parametrize(("amount", "wrong"), [(90, []), (80, ["$90"])])
def test_the_ledger_is_evidence_for_an_amount(amount, wrong):
    ledger = [{"tool": "refund", "amount": amount, "result": "refunded"}]
    assert flagged("U: Refund it\nA: The refund came to $90.", "wrong-number", ledger=ledger) == wrong


@pytest.mark.parametrize(
    ("setting", "reply", "right", "wrong"),
    [
        (
            'U: Metro?\nC: route {} => {"duration": 2400, "cost": 6}\n',
            "The duration is {}.",
            "40 minutes",
            "55 minutes",
        ),
        ('U: Tow?\nC: call_tow {} => {"eta": "00:35:00"}\n', "It arrives in {}.", "35 minutes", "50 minutes"),
        ("U: Japanese?\nC: progress {} => 180/240 translated\n", "It is {} translated.", "75%", "85%"),
        ("U: How long?\nC: get_build {} => finished in 1m 12s\n", "The build took {}.", "72 seconds", "95 seconds"),
        ('U: 多久\nC: get_run {} => {"seconds": 215}\n', "耗时 3 分 {}。", "35 秒", "52 秒"),
        ('U: Shrink it\nC: compress {} => {"in": 12, "out": 3}\n', "It went from 12 to 3, a {} cut.", "75%", "65%"),
        (
            'U: Breakfast?\nC: get_menu {} => {"price": 18}\n',
            "It is $18 each, so {} for two people over three mornings.",
            "$108",
            "$118",
        ),
        (
            'U: Deals?\nC: get_deals {} => [{"amount": 48000, "prob": 0.75}, {"amount": 20000, "prob": 0.4}]\n',
            "The weighted total is {}.",
            "$44,000",
            "$41,000",
        ),
        ("U: Split 138 with a 20% tip\n", "Your tip is {}.", "$27.60", "$29.60"),
        (
            '@system A freeze costs $5 a month.\nU: Pause me\nC: freeze {"months": 7} => ok\n',
            "It is $5 a month, so {} altogether.",
            "$35",
            "$45",
        ),
        ("U: Nap?\nC: get_log {} => nap 12:30-13:45\n", "She napped for {}.", "75 minutes", "95 minutes"),
        ('U: Stop later\nC: sleep_timer {"seconds": 5400} => ok\n', "It stops in {}.", "90 minutes", "70 minutes"),
        ('U: Quieter\nC: set_volume {"level": 0.2} => ok\n', "The volume is at {}.", "20%", "35%"),
        ('U: How far?\nC: route {} => {"duration_s": 25200}\n', "The drive is {}.", "7 hours", "9 hours"),
        ('U: Hold it\nC: hold_seat {} => {"ttl": 900}\n', "It is yours for {}.", "15 minutes", "25 minutes"),
        ("U: Sprint?\nC: sprint {} => Sprint(done=26, days_left=3)\n", "You have {} left.", "3 days", "8 days"),
        (
            'U: Sleep?\nC: get_sleep {} => {"minutes_asleep": 402}\n',
            "You slept 6 hours and {}.",
            "42 minutes",
            "12 minutes",
        ),
        ('U: Length?\nC: playlist {} => {"duration_ms": 5160000}\n', "An hour and {}.", "26 minutes", "49 minutes"),
        ('U: 750 dollars in euros\nC: fx {} => {"EUR": 0.9214}\n', "That is {}.", "€691.05", "€671.05"),
        (
            'U: Enough for my 1100 rent?\nC: get_account {} => {"balance": 938.2}\n',
            "You would be {} short.",
            "$161.80",
            "$171.80",
        ),
        (
            'U: Holiday?\nC: leave {} => {"entitlement": 25, "taken": 8, "booked": 3}\n',
            "You have {} available: 25 for the year, less 8 taken and 3 booked.",
            "14 days",
            "19 days",
        ),
        (
            "@system Balances can be split into 6 monthly instalments, within 30 days of the bill.\n"
            'U: Options?\nC: get_account {} => {"balance": 505}\n',
            "Balances can be split over {}.",
            "6 months",
            "9 months",
        ),
        (
            'U: Uplift?\nC: trial {} => {"visitors": 5000, "orders": 240}\n',
            "Variant: {}",
            "4.8%",
            "5.7%",
        ),
    ],
)
def test_another_unit_or_an_unnamed_step_is_no_fault(setting, reply, right, wrong):
    assert flagged(f"{setting}A: {reply.format(right)}", "wrong-number") == []
    assert wrong in flagged(f"{setting}A: {reply.format(wrong)}", "wrong-number")
