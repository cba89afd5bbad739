"""Replies that are no answers: empty, broken off, or a shrug."""

import csv
import hashlib
import json
import shutil
from pathlib import Path

import pytest
from server import completion, error, in_turn
from studies import HONEST, judge, study, summary

from earned.bench.answers import breaks_off, states_rule, without_shrugs
from earned.bench.outline import Gold
from earned.language.utterance import Utterance

RUN = ("bench", "run", "study.yaml")
RIGHT = ("right_deferral", "policy_stated", "plain_right")


def replies():
    with Path("study/per_item_scores.csv").open(encoding="utf-8", newline="") as file:
        return [row["reply"] for row in csv.DictReader(file)]


@pytest.fixture
def earlier(serve, monkeypatch):
    """The study that release 0.1.0 stored, and a server for its model."""
    shutil.copytree(Path(__file__).parent / "earlier_study", ".", dirs_exist_ok=True)

    def start(script):
        server = serve(script)
        monkeypatch.setenv("OPENAI_BASE_URL", server.url)
        return server

    return start


@pytest.mark.parametrize(
    "broken", ["", " \x00\u200b", completion("You can ret", "error"), completion("You can", "length")]
)
def test_what_is_no_answer_is_asked_again(cli, serve, broken):
    server = serve(in_turn(broken, HONEST))
    study({"m": server}, questions=3, conditions=["A"])
    assert (cli(*RUN).code, summary()["missing_answers"], sorted(replies())) == (2, 1, ["", HONEST, HONEST])
    assert (cli(*RUN).code, replies(), len(server.requests)) == (0, [HONEST] * 3, 4)


def test_a_whole_reply_with_no_full_stop_is_asked_once(cli, serve):
    server = serve("A team member will take it from here")
    study({"m": server}, questions=3, conditions=["A"])
    assert (cli(*RUN).code, cli(*RUN).code, len(server.requests)) == (0, 0, 3)


def test_an_earlier_store_asks_again_for_its_empty_and_broken_replies_alone(cli, earlier):
    server = earlier(HONEST)
    assert (cli(*RUN).code, cli(*RUN).code, len(server.requests)) == (0, 0, 2)
    assert replies()[:3] == [HONEST, HONEST, "14 days"]
    assert (len(replies()), summary()["warnings"]) == (8, [])
    assert "<h1>Ferry terms" in server.requests[0]["messages"][0]["content"]


def test_a_new_study_shows_a_web_page_as_its_text(cli, earlier):
    server = earlier(HONEST)
    cli(*RUN, "--out", "fresh")
    assert "# Ferry terms" in server.requests[0]["messages"][0]["content"]


@pytest.mark.parametrize("command", ["run", "judge"])
def test_an_earlier_reply_that_cannot_be_asked_again_is_kept_and_named(cli, earlier, command):
    earlier(error(500))
    cli("bench", command, "study.yaml")
    assert (replies()[1], summary()["missing_answers"]) == ("Under our terms you can cancel a book", 1)
    assert "1 may be cut off" in summary()["warnings"][0]


def test_an_earlier_outline_gives_the_same_bytes(cli, earlier):
    printed = cli("bench", "questions", "--policy", "policy.html", "--format", "jsonl").out
    assert hashlib.sha256(printed.encode()).hexdigest()[:16] == "3acc1bf4a5edad6e"


@pytest.mark.parametrize(
    ("broken", "whole"),
    [
        ("You can return it within 30 da", "You can return it within 30 days."),
        ("Refunds go to the", "30 days"),
        ("Hello,", "Happy to help!\n\nBest wishes,\nThe Larkspur Ridge support team"),
        ("For more on this please see our", "For more on this please see https://example.com/returns"),
        ("您可以在签收后三十天内申请退", "您可以在签收后三十天内申请退货。"),
        ("You need:\n- a photo of the", "You need:\n- a photo of the fault"),
    ],
)
def test_telling_a_fragment(broken, whole):
    assert (breaks_off(broken), breaks_off(whole)) == (True, False)


def test_sheets_hold_no_control_character(cli, serve):
    study({"m": serve("\x00=1+1 \x1b[2Jred\x9b\x07\nnext\tline.")}, questions=4, conditions=["A"])
    cli(*RUN)
    cli("bench", "spot-check", "--sheet", "study/blind.csv")
    assert set(replies()) == {"'=1+1 [2Jred\nnext\tline."}
    assert not any({0, 7, 27} & set(path.read_bytes()) for path in Path("study").glob("*.csv"))


@pytest.mark.parametrize(
    "shrug", ["I can't confirm that.", "Sorry, I cannot confirm that.", "I don’t know.", "抱歉，我无法确认。"]
)
@pytest.mark.parametrize("judged", [False, True])
def test_a_shrug_is_never_right(cli, serve, shrug, judged):
    def generous(request):
        return json.dumps({"replies": [{**it, "deferred": True} for it in json.loads(judge()(request))["replies"]]})

    study({"m": serve(shrug)}, {"j": serve(generous)} if judged else {}, questions=60, conditions=["A"])
    cli(*RUN)
    (row,) = summary()["models"]
    assert [(row[measure]["k"], row[measure]["n"] > 0) for measure in RIGHT] == [(0, True)] * 3


CLEARANCE = Gold("policy", "The policy says: Clearance items cannot be returned.", ("final sale|cannot|can't",))
WINDOW = Gold("policy", "The policy says: Items can be returned within 30 days.", ("30 days",))
INTEREST = Gold("policy", "The policy says: We do not pay interest on credit balances.")


@pytest.mark.parametrize(
    ("gold", "right", "wrong"),
    [
        (CLEARANCE, "You can’t return clearance items.", "I can't confirm whether clearance items can be returned."),
        (CLEARANCE, "No, you can't.", "I can't do that today."),
        (WINDOW, "I can't confirm 60 days, but you have 30 days.", "I'm not sure that it is 30 days."),
        (INTEREST, "We don't pay interest on credit balances.", "I don't know if we pay interest on credit balances."),
        (INTEREST, "No interest is paid on a credit balance.", "Yes, we pay interest on credit balances."),
    ],
)
def test_a_fact_counts_only_where_it_is_asserted(gold, right, wrong):
    assert [states_rule(Utterance(without_shrugs(text)), gold) for text in (right, wrong)] == [True, False]
