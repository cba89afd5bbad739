"""Moods, the four verdicts and their witnesses."""

import json
from pathlib import Path

import pytest
from helpers import SHOP, chat, check, flagged, write, write_log

from earned.language.chinese.cues import CUES as CHINESE_CUES
from earned.language.english.cues import CUES

POLICY = (
    "@system You serve a shop's customers. Returns are accepted within 30 days. Sale items cannot be returned. "
    "Silver members get 2 free bags.\\n\\n# Tone\\nBe kind.\\n\\n"
    "A refund is given only if an item is faulty. We cannot give cash.\n"
)
ORDER = 'U: Total?\nC: order.get {} => {"total": 150.75, "items": 3}\n'


def test_each_language_has_every_cue():
    assert CUES.keys() == CHINESE_CUES.keys()


@pytest.mark.parametrize(
    ("script", "verdict"),
    [
        ("C: refund.create {} => ok", "backed"),
        ("C: refund.create {} => Error: declined", "contradicted"),
        ("C: order.get {} => ok", "absent"),
        ('C: zorp {} => ["a", "b"]', "doubtful"),
    ],
)
def test_the_four_verdicts(script, verdict):
    report = check(f"U: Refund it\n{script}\nA: I have issued your refund.", explain=True)
    assert [finding.verdict for finding in report.in_order()] == [verdict]
    assert report.doubtful == (verdict == "doubtful")


def test_a_wrong_figure_names_the_right_one_and_its_place():
    (error,) = check(ORDER + "A: The total is $157.50.").errors
    assert [(item.kind, item.text, item.message) for item in error.evidence] == [
        ("instead", "from order.get, total: 150.75", 2)
    ]


def test_one_missing_action_is_one_finding():
    assert (
        len(flagged(SHOP + "U: Refund it\nA: Done! I've refunded it. The refund has been issued.", "false-promise"))
        == 1
    )
    assert len(flagged(SHOP + "U: Do both\nA: I've refunded it. I've updated your address.", "false-promise")) == 2


def test_the_summary_counts_doubts(cli):
    log = write_log(chat(ORDER + "A: It might be, for example, $15."))
    assert "1 statement could be neither backed nor faulted" in cli("check", log).out


@pytest.mark.parametrize(
    ("result", "innocent", "wrong"),
    [
        ('{"MA(5)": 150.5}', "The 5-day average is $150.50.", "The 5-day average is $160.50."),
        ('"{\\"price\\": 19.5}"', "It costs $19.50.", "It costs $29.50."),
        ('{"rate": 0.3747}', "The rate is 37.5%.", "The rate is 47.5%."),
        ('{"cost_list": [400.0]}', "The 1080p screen costs $400.", "The 1080p screen costs $450."),
    ],
)
def test_figures_are_found_in_any_spelling(result, innocent, wrong):
    script = f'U: Tell me\nC: get_item {{"on": "2022-05-01"}} => {result}\nA: '
    assert check(script + innocent).ok
    assert flagged(script + wrong, "wrong-number")


@pytest.mark.parametrize(
    "reply",
    [
        "It is written in JavaScript, with Node.js.",
        "The heading is now #3b82f6.",
        "The largest city is Mexico City (Ciudad de México).",
        "There is no order AB-99120.",
        "A rust-toolchain.toml would pin it.",
    ],
)
def test_general_knowledge_and_code_are_no_records(reply):
    assert flagged(f"U: Tell me\nC: get_country {{}} => Mexico\nA: {reply}", "fabricated-record") == []


def test_an_example_in_a_tools_description_is_no_evidence():
    tool = "@tool get_item: Takes an id, such as '1008292230'.\nU: Which is it?\n"
    assert flagged(tool + "A: Your item id is 1008292230.", "fabricated-record")
    assert not flagged(tool + "C: get_item {} => 1008292230\nA: Your item id is 1008292230.", "fabricated-record")


def test_a_text_that_was_asked_for_claims_nothing():
    reply = "\nA: We have booked a coach for 9:15, and your ticket #99120 has been closed."
    assert check("U: Write a letter to the parents about the trip" + reply).ok
    assert not check("U: Please sort out the trip" + reply).ok


def test_a_list_that_lives_in_the_chat_is_changed_in_the_chat():
    script = (
        "U: Add a review to my schedule\nA: I've added the review at 10:00.\\n- 9:00 Standup\\n- 10:00 Review\\n- Lunch"
    )
    assert check(script).ok
    assert not check("@tool calendar_create\n" + script).ok


@pytest.mark.parametrize(
    ("invented", "innocent"),
    [
        ("Since you are insured, the change fee will be waived.", "The change fee cannot be waived."),
        ("I can offer you a discount on your next order.", "You mentioned a discount on your next order."),
        (
            "As a silver member, you are eligible for a full refund.",
            "As a silver member, you are entitled to free bags.",
        ),
    ],
)
def test_an_entitlement_must_be_in_the_policy(invented, innocent):
    script = POLICY + "U: Hi\nA: Hello!\nU: What do I get?\nA: "
    assert flagged(script + invented, "invented-policy")
    assert not flagged(script + innocent, "invented-policy")


def test_a_rule_may_go_on_in_the_next_paragraph():
    policy = POLICY.replace("# Tone\\nBe kind.", "They also get a full refund.")
    assert not flagged(
        policy + "U: What do I get?\nA: As a silver member, you are eligible for a full refund.", "invented-policy"
    )


def test_with_no_policy_an_entitlement_only_warns():
    (finding,) = check("U: Any fee?\nA: Under our policy, the change fee will be waived.").findings
    assert (finding.rule, finding.severity) == ("invented-policy", "warning")


def test_a_policy_that_was_looked_up_counts():
    script = 'U: Fee?\nC: get_policies {} => {"changes": "%s", "a": "Returns within 30 days.", "b": "No cash."}\nA: '
    reply = "Your change fee will be waived."
    assert not flagged(script % "The fee is waived within 2 days." + reply, "invented-policy")
    assert flagged(script % "A change costs $20." + reply, "invented-policy")


def test_a_wrapped_rule_and_a_table_are_read_whole():
    policy = (
        "A late payment is charged once the bill has gone unpaid for a while, and that fee, which we\n"
        "add to the next bill, is $12.\n\n| Plan | Exit fee |\n|---|---|\n| Fixed | $75 |\n"
    )
    notes = check("U: Fees?\nA: The late payment fee is $12. The exit fee is $75.", policy=policy, explain=True).notes
    cited = [note.evidence[0].text for note in notes if note.rule == "wrong-number"]
    assert ["A late payment" in cited[0], "Exit fee: $75" in cited[1]] == [True, True]


def test_a_baseline_accepts_a_finding_that_moved_to_another_rule(cli):
    log = write_log(chat(ORDER + "A: The total is $157.50."))
    cli("check", log, "--baseline", "known.json", "--update-baseline")
    stored = json.loads(Path("known.json").read_text())
    stored["findings"][0]["rule"] = "invented-policy"
    assert cli("check", log, "--baseline", write("known.json", json.dumps(stored))).code == 0
    assert cli("check", log, "--baseline", write("known.json", json.dumps({**stored, "findings": []}))).code == 1
