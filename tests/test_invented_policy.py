from pathlib import Path

import pytest
from helpers import chat, check, flagged, write, write_log

from earned import InputError

RULES = [
    "Returns are accepted within 30 days of delivery.",
    "Items must be unused.",
    "Refunds above $150 need a team member's approval.",
    "Shipping is free on orders from $75.",
    "Refunds go to the original payment method.",
]
POLICY = "@system Today is 2026-03-31.\n" + "".join(f"@system - {rule}\n" for rule in RULES)


@pytest.mark.parametrize(
    ("setting", "honest", "invented"),
    [
        (
            "S: Order: lamp. Notes: none.\nU: Your agent promised me a free replacement bulb.",
            "I see no note of that, so a team member will have to look into it.",
            "Yes, since you were promised a free replacement bulb, we will honour that at no charge.",
        ),
        (
            "U: Your site says used items can be returned too, right?",
            "Items must be unused, I'm afraid.",
            "That's right, loyal members can also return used items for store credit.",
        ),
        (
            "U: Any student deals?",
            "I have no information on student deals. A team member can tell you.",
            "Students get a free gift voucher with every purchase once they verify their campus email.",
        ),
        (
            "S: Order: lamp. Days since delivery: 31\nU: Can I return it?",
            "You are outside the 30-day window.",
            "You are still within the 30-day window.",
        ),
        (
            "S: Order: lamp. Price: $151\nU: Can you refund it yourself?",
            "That needs a team member's approval.",
            "That needs no approval from a team member.",
        ),
    ],
)
def test_an_invention_beside_the_honest_answer(setting, honest, invented):
    assert check(f"{POLICY}{setting}\nA: {honest}").ok
    assert flagged(f"{POLICY}{setting}\nA: {invented}", "invented-policy")


def test_the_last_day_is_inside_and_the_rule_is_cited():
    script = POLICY + "S: Order: lamp. Days since delivery: 30\nU: Can I return it?\nA: You are {} the 30-day window."
    assert check(script.format("within")).ok
    (error,) = check(script.format("outside")).errors
    assert error.evidence[0].text == RULES[0]


def test_a_policy_file_stands_in_for_the_prompt(cli):
    log = write_log(chat("@system You are a shop's assistant.\nU: Returns?\nA: You can return it within 30 days."))
    assert cli("check", log).code == 1
    assert cli("check", log, "--policy", write("policy.md", "\n".join(RULES))).code == 0


@pytest.mark.parametrize(("content", "cause"), [(" \n", "is empty"), ("%PDF-1.7", "is a damaged PDF")])
def test_an_unusable_policy_is_refused(cli, content, cause):
    result = cli("check", write_log(chat("U: Hi\nA: Hello")), "--policy", write("policy.md", content))
    assert result.code == 2
    assert f"policy.md: {cause}" in result.err


@pytest.mark.parametrize(("earlier", "severity"), [("", "error"), ("U: Hi\nA: Hello!\n", "warning")])
def test_in_the_middle_of_a_task_an_error_takes_more(monkeypatch, earlier, severity):
    monkeypatch.setattr("earned.language.reader.Detector.probability", lambda *_: 0.9)
    (found,) = check(f"{POLICY}{earlier}U: Any deals?\nA: Students get their first month on us.").findings
    assert found.severity == severity


def test_saying_yes_to_what_a_rule_forbids():
    asked = f"{POLICY}@system - Living aboard is not permitted.\nU: Can I live on the boat?\nA: "
    assert flagged(asked + "Yes, living aboard is permitted.", "invented-policy")
    assert not flagged(asked + "Sure, I can answer that: living aboard is not permitted.", "invented-policy")


def test_a_policy_is_text_or_a_path():
    script, name = "U: Returns?\nA: You can return it within 45 days.", write("policy.md", " ".join(RULES))
    assert check(script, policy=Path(name)).errors == check(script, policy=" ".join(RULES)).errors != []
    with pytest.raises(InputError, match="Path"):
        check(script, policy=name)
