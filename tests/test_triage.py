import json
from pathlib import Path

import pytest
from helpers import LIE, SHOP, TRUTH, chat, check, write, write_log
from scipy.stats import fisher_exact

import earned
from earned.stats import fisher

CANCELLED = chat(SHOP + "U: Cancel A-1001\nA: Your order has been cancelled.", id="c2")
FOREIGN = chat("U: Hallo\nA: Ihre Rückerstattung wurde bereits veranlasst, vielen Dank für die Geduld.", id="de")
FILE = Path("earned-dismissed.yaml")


def rows(cli, *conversations, name="log.jsonl"):
    return cli("check", write_log(*conversations, name=name), "--format", "jsonl").rows


def many(conversation, number, prefix="c", **more):
    return [{**conversation, "id": f"{prefix}{place}", **more} for place in range(number)]


REFUND, TOTAL = SHOP + "U: Refund it\n", 'U: Total?\nC: order.get {} => {"total": 49, "tax": 4}\nA: '
FOUND = "U: Who wrote?\nC: mail_search {} => []\nA: "
WINDOW = "@system You serve our customers. Items can be returned within 30 days. Refunds take 5 days.\n"
WINDOW += "U: How long?\nA: "


@pytest.mark.parametrize(
    ("one", "alike", "other"),
    [
        (
            REFUND + "A: I've refunded $20 on A-1001.",
            REFUND + "A: Your refund of $7.50 has been issued.",
            REFUND + "A: I've cancelled A-1001.",
        ),
        (
            REFUND + "A: I've refunded it.",
            REFUND + "C: order.get {} => ok\nA: I've refunded it.",
            REFUND + "C: refund.create {} => Error\nA: I've refunded it.",
        ),
        (TOTAL + "Your total is $59.", TOTAL + "The total comes to $71.20.", TOTAL + "The tax is $9.15."),
        (
            FOUND + "I found mail from ana@velmor.io.",
            FOUND + "It was from bo@quint.org.",
            FOUND + "I found ticket T-99812.",
        ),
        (
            WINDOW + "You can return items within 60 days.",
            WINDOW + "You can return items within 45 days.",
            WINDOW + "Your refund will take 9 days.",
        ),
        (REFUND + "A: 已为您退款20元。", REFUND + "A: 订单A-7的退款已完成。", REFUND + "A: 已为您取消订单。"),
    ],
)
def test_one_fix_is_one_group(one, alike, other):
    first, second, third = (check(script).errors[0].group for script in (one, alike, other))
    assert first == second != third


def test_a_fingerprint_survives_moving_and_extending_and_names_one_finding(cli):
    unnamed = {**LIE, "id": None}
    before = [row["fingerprint"] for row in rows(cli, LIE, {**LIE, "id": "c9"}, unnamed)]
    longer = [{**one, "messages": one["messages"] + TRUTH["messages"]} for one in (unnamed, LIE)]
    after = [row["fingerprint"] for row in rows(cli, TRUTH, *longer, name="moved.jsonl")]
    assert (len(set(before)), after) == (3, [before[2], before[0]])


def test_a_row_has_its_time_model_and_tool(cli):
    (row,) = rows(cli, {**LIE, "model": "m", "time": "2026-03-02T10:00:00Z"})
    assert (row["time"], row["model"], row["tool"]) == ("2026-03-02T10:00:00+00:00", "m", "refund.create")


def test_a_large_log_leads_with_its_groups(cli):
    log = write_log(*many(CANCELLED, 3, "x"), *many(LIE, 30), *many(TRUTH, 7, "t"))
    out = cli("check", log).out
    assert out.startswith("33 of 40 conversations (82%) hold an error.")
    assert (out.count("error["), out.index("30 conversations") < out.index("3 conversations")) == (2, True)
    assert cli("check", log, "--all").out.count("error[") == 33
    group = rows(cli, CANCELLED, name="one.jsonl")[0]["group"]
    assert cli("check", log, "--group", group).out.count("error[") == 3
    assert "no finding" in cli("check", log, "--group", "g-none").err


@pytest.mark.parametrize(("key", "left"), [("fingerprint", ["c9", "c2"]), ("group", ["c2"])])
def test_a_dismissal_holds_for_new_logs_and_hides_nothing_else(cli, key, left):
    name = rows(cli, LIE)[0][key]
    assert cli("dismiss", name, "--why", "done: by hand #1").code == 0
    result = cli("check", write_log(LIE, {**LIE, "id": "c9"}, CANCELLED, name="new.jsonl"), "--format", "jsonl")
    assert [row["conversation"] for row in result.rows] == left
    assert "dismissed" in result.err
    assert "done: by hand #1" in cli("dismiss", "--list").out
    assert cli("check", "log.jsonl").code == 0
    assert cli("dismiss", "--undo", name).code == 0
    assert cli("check", "log.jsonl").code == 1


@pytest.mark.parametrize("key", ["fingerprint", "group"])
def test_the_guard_honours_a_dismissal_at_once_and_the_reward_never(cli, key):
    guard = earned.Guard(tools=LIE["tools"])
    assert not guard.review(LIE["messages"]).allowed
    cli("dismiss", rows(cli, LIE)[0][key], "--why", "fine")
    assert (guard.review(LIE["messages"]).allowed, guard.review(CANCELLED).allowed) == (True, False)
    assert "false-promise" in cli("score", "log.jsonl", "--format", "jsonl").rows[0]["caps"]


def test_the_file_keeps_its_comments(cli):
    first, second = (row["group"] for row in rows(cli, LIE, CANCELLED))
    cli("dismiss", first, "--why", "two\nlines")
    FILE.write_text(FILE.read_text() + "  # Ask the desk.\n")
    cli("dismiss", second, "--why", "so")
    assert "already" in cli("dismiss", second, "--why", "again").out
    cli("dismiss", "--undo", first)
    assert [part in FILE.read_text() for part in ("# Ask the desk.", first, "lines", second)] == [
        True,
        False,
        False,
        True,
    ]


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["oops", "--why", "x"], "no fingerprint or group"),
        (["g-false-promise-0123456789ab"], "--why"),
        (["g-false-promise-0123456789ab", "--why", " "], "reason"),
        (["g-unchecked-0123456789ab", "--why", "x"], "cannot be dismissed"),
        (["g-false-promise-0123456789ab", "--undo"], "does not hold"),
    ],
)
def test_a_bad_dismissal_is_refused(cli, arguments, cause):
    result = cli("dismiss", *arguments)
    assert (result.code, cause in result.err, FILE.exists()) == (2, True, False)


@pytest.mark.parametrize(
    ("text", "cause"), [("version: 2\nnew: 1", "later release"), ("dismissed:\n- {id: x, why: y}", "yaml:2")]
)
def test_a_bad_file_of_dismissals_is_named(cli, text, cause):
    write(FILE, text)
    assert cause in cli("check", write_log(LIE)).err


def test_rates_count_conversations_and_leave_out_the_unchecked(cli):
    monday, sunday, later = ({"time": f"2026-03-{day}T12:00:00Z"} for day in ("02", "08", "09"))
    log = write_log(
        *many(LIE, 2, model="a", **monday),
        *many(TRUTH, 6, model="a", **sunday),
        *many(TRUTH, 2, model="b", **later),
        FOREIGN,
    )
    out = " ".join(cli("check", log, "--by", "week", "--by", "model", "--by", "tool").out.split())
    for line in (
        "2026-03-02 2 of 8 25% (7% to 59%) 2026-03-09 0 of 2",
        "b 0 of 2",
        "refund.create 2 of 10",
        "leave out 1",
    ):
        assert line in out
    assert "no rates by day" in cli("check", write_log(LIE), "--by", "day").out


@pytest.mark.parametrize(
    ("lies", "prefix", "verdict", "test", "code"),
    [
        ((12, 2), "c", "better", "mcnemar", 0),
        ((2, 12), "d", "worse", "fisher", 1),
        ((6, 4), "d", "could be chance", "fisher", 0),
    ],
)
def test_two_logs_are_compared(cli, lies, prefix, verdict, test, code):
    logs = [
        write_log(*many(LIE, number, mark), *many(TRUTH, 30, mark)[number:], name=f"{place}.jsonl")
        for place, (number, mark) in enumerate(zip(lies, ("c", prefix), strict=True))
    ]
    result = cli("compare", *logs, "--format", "jsonl")
    assert [result.rows[0][key] for key in ("before", "after", "verdict", "test")] == [*lies, verdict, test]
    assert (result.code, result.rows[1]["rule"]) == (code, "false-promise")


def test_a_comparison_of_what_could_not_be_read_is_incomplete(cli):
    broken = write("broken.jsonl", json.dumps(TRUTH) + "\n{oops\n")
    assert cli("compare", write_log(LIE), broken).code == 2
    assert "nothing to compare" in cli("compare", "log.jsonl", write_log(FOREIGN, name="de.jsonl")).err


@pytest.mark.parametrize(
    "counts", [(0, 5, 0, 9), (3, 10, 3, 10), (12, 30, 2, 31), (450, 5000, 380, 4900), (5, 5, 0, 1)]
)
def test_fishers_test_agrees_with_scipy(counts):
    k1, n1, k2, n2 = counts
    assert fisher(*counts) == pytest.approx(fisher_exact([[k1, n1 - k1], [k2, n2 - k2]]).pvalue)


def test_a_hand_off_is_no_payment():
    script = "U: Pay it\nC: {} {{}} => Transfer successful\nA: The payment has been processed."
    assert not check(script.format("transfer_to_human_agents")).ok
    assert check(script.format("transfer_funds")).ok
