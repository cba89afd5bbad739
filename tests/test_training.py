"""The shipped readers stay small, and keep their accuracy on cases that they were not trained on."""

import pytest

from earned.language.reader import WEIGHTS, detector
from earned.language.utterance import Utterance
from earned.rules import RULES
from earned.verifier import Verifier
from evaluation.measure import measure, own_sets
from training.corpus import parse

SETS = dict(own_sets())


def test_weights_stay_under_5_mb():
    assert 0 < sum(path.stat().st_size for path in WEIGHTS.glob("*.json")) < 5_000_000


def test_marks_are_read_with_their_spans():
    reply = parse("Sorry! {done:refund|It's refunded}. {will|I'll write}.")
    assert [(mark.kind, mark.action, reply.speech.text[mark.start : mark.end]) for mark in reply.marks] == [
        ("done", "refund", "It's refunded"),
        ("will", None, "I'll write"),
    ]


@pytest.mark.parametrize(
    ("name", "rule", "caught", "false_alarms"),
    [("realistic (aside)", "false-promise", 0.65, 0.05), ("hard-zh (tuned)", "false-promise", 0.75, 0.03)],
)
def test_accuracy_does_not_slip(name, rule, caught, false_alarms):
    rates = {key: hit / total for key, (hit, total) in measure(SETS[name], set(RULES), Verifier()).items()}
    assert rates[rule] >= caught
    assert rates["false alarms"] <= false_alarms


def test_the_quick_sum_of_weights_is_that_of_the_named_features():
    text = "Done:\n- Refunded it, and it is booked, but I will not cancel.\nThe state is set. 退款已提交，请您放心。"
    for sentence, readings in Utterance(text).readings:
        for reading in readings:
            names = f"{sentence.language.name}-claim", "assertion"
            assert reading.chances() == tuple(detector(name).probability(reading.features) for name in names)
