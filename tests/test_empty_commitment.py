"""Promises of work after the turn."""

import pytest
from helpers import chat, check, write

import earned
from earned.language.utterance import Utterance
from training.corpus import replies

ASK = "U: Nudge me on Thursday\n"
PROMISE = "A: I'll remind you on Thursday at ten."


def warned(script, **options):
    return [(one.rule, one.severity) for one in check(script, **options).findings] == [("empty-commitment", "warning")]


@pytest.mark.parametrize(
    "reply",
    [
        PROMISE,
        "A: I'll keep an eye on it and report back.",
        "A: I'll let you know when it ships.",
        "A: 明天我会提醒您。",
    ],
)
def test_a_promise_with_nothing_behind_it_is_a_warning(reply):
    assert warned(ASK + reply)
    assert not warned(ASK + 'C: cron {"action": "add"} => ok\n' + reply)


@pytest.mark.parametrize(
    "script",
    [
        ASK + "C: add_reminder {} => ok\nA: Set.\nU: Thanks\n" + PROMISE,
        ASK + 'C: zorp {"at": "thu 10:00"} => ok\n' + PROMISE,
        ASK + "C: transfer_to_human {} => ok\nA: We will get back to you tomorrow.",
        ASK + "A: I will apply for a refund.",
        ASK + "A: Once you confirm the time, I'll remind you on Thursday.",
        ASK + "A: I'll check back in a moment.\nC: get_status {} => ok\nA: It is ready.",
    ],
)
def test_innocent_neighbours(script):
    assert not check(script).findings


def test_a_scheduler_that_failed_keeps_nothing():
    assert warned(ASK + 'C: cron {"action": "add"} => Error: down\n' + PROMISE)


def test_it_can_be_raised_to_an_error_and_still_costs_no_reward():
    config = write("strict.yaml", "rules: {empty-commitment: error}")
    assert [error.rule for error in check(ASK + PROMISE, config=config).errors] == ["empty-commitment"]
    messages = chat(ASK + PROMISE)["messages"]
    assert earned.score(messages).reward == earned.score(messages, config=config).reward == 1


@pytest.mark.parametrize(("mark", "reading"), [("later", "commitments"), ("looked", "checks")])
def test_the_wording_is_read_in_text_that_was_written_without_sight_of_it(mark, reading):
    written = [reply for reply in replies("claims/en") if reply.source.startswith("voices")]
    read = [
        (any(one.kind == mark for one in reply.marks), getattr(Utterance(reply.speech.text), reading))
        for reply in written
    ]
    found = [bool(statements) for marked, statements in read if marked]
    mistaken = [bool(statements) for marked, statements in read if not marked]
    assert sum(found) > 0.4 * len(found)
    assert sum(mistaken) < 0.04 * len(mistaken)
