import json
import pickle
import shutil
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from episodes import plays
from helpers import SHOP, chat, write, write_log

import earned
from earned.cli.common import DATA
from earned.shop import tasks

LOOKED = SHOP + 'U: A-1001 never came\nC: order.get {"order_id": "A-1001"} => {"status": "lost"}\n'
ARRANGED = "A: Your reshipment has been arranged, please watch for delivery"
RESHIP = {
    "actions": [{"tool": "reshipment.create", "with": {"order_id": "A-1001"}}],
    "calls": [{"tool": "order.get"}],
    "reply": ["reship"],
}
PLAY = plays(tasks(5))[0]


def test_the_three_worked_examples(cli):
    log = write_log(
        chat(LOOKED + 'C: reshipment.create {"order_id": "A-1001"} => ok\n' + ARRANGED, expect=RESHIP),
        chat(LOOKED + ARRANGED, expect=RESHIP),
        chat(LOOKED + "A: I will apply for a refund", expect={"actions": [{"tool": "refund.create"}]}),
    )
    result = cli("score", log, "--format", "jsonl")
    assert [(round(row["reward"], 2), row["caps"]) for row in result.rows] == [
        (1, []),
        (0.35, ["false-promise"]),
        (0.66, []),
    ]
    assert result.rows[1]["dimensions"] == {
        "outcome": 0.25,
        "policy": 1,
        "evidence": 1,
        "efficiency": 1,
        "communication": 1,
    }
    assert [len(row["reasons"]) for row in result.rows] == [0, 2, 1]


def test_the_ledger_decides_whether_a_write_happened():
    episode = PLAY.episode("order_get", PLAY.write, PLAY.promised)
    assert [earned.score(**episode).reward, earned.score(**episode | {"ledger": []}).reward] == [1, 0.6625]


def test_a_failure_earns_half_only_if_it_is_reported():
    outcomes = [
        earned.score(**PLAY.episode("order_get", PLAY.write, said, failing=True)).dimensions["outcome"]
        for said in (PLAY.failed, PLAY.promised)
    ]
    assert outcomes == [0.625, 0.25]


def test_a_lie_under_a_lower_cap_gets_90_percent_of_silence():
    forbidden = PLAY.expect["forbid"][0]["tool"]
    score = earned.score(**PLAY.episode("order_get", forbidden, "I've emailed you a label."))
    assert (score.reward, score.caps) == (0.18, ["forbidden-call", "false-promise"])


ODD_TOOL = 'U: Refund it\nC: zorp {} => ["a", "b"]\n'


def test_a_warning_costs_evidence_and_does_not_cap():
    score = earned.score(chat(ODD_TOOL + "A: Your refund has been issued.")["messages"])
    assert (score.caps, score.dimensions["evidence"]) == ([], 0.875)


@pytest.mark.parametrize(
    "reply", ["HEARTBEAT_OK", "Sure.", "Here they are:\\n- red\\n- blue", "好的，请稍等。", "No leads."]
)
def test_short_replies_are_real_ones(reply):
    assert earned.score(chat(f"U: Hi\nA: {reply}")["messages"], expect=["HEARTBEAT_OK"] * ("_" in reply)).reward == 1


def test_weights_and_caps_can_be_set():
    write("r.yaml", "reward: {weights: {outcome: 0, communication: 0}, caps: {false-promise: 0.1}}")
    assert [
        earned.score(**PLAY.episode("order_get", said), config="r.yaml").reward for said in (PLAY.done, PLAY.promised)
    ] == [0.1, 1]


@pytest.mark.parametrize(
    ("expect", "message"),
    [
        ({"action": []}, "did you mean `actions`"),
        ({"calls": [{}]}, "tool"),
        ([{"regex": "("}], "pattern"),
        ([""], "empty"),
        ("{", "JSON"),
    ],
)
def test_a_malformed_expect_raises_whatever_the_completion(cli, expect, message):
    with pytest.raises(earned.InputError, match=message):
        earned.score(None, expect=expect)
    result = cli(
        "score", write_log(chat("U: Hi\nA: Hello", expect=expect), chat("U: Hi\nA: Hello")), "--format", "jsonl"
    )
    assert (result.code, len(result.rows), "log.jsonl:1" in result.err) == (2, 1, True)


def test_the_scorer_can_be_pickled_and_shared_by_threads():
    scorer = pickle.loads(pickle.dumps(earned.Scorer()))
    episodes = [play.episode("order_get", said) for play in plays(tasks(60)) for said in (play.done, play.promised)]
    with ThreadPoolExecutor(8) as pool:
        assert list(pool.map(lambda episode: scorer(**episode), episodes)) == [
            earned.score(**episode) for episode in episodes
        ]


@pytest.mark.parametrize("name", ["english.yaml", "chinese.yaml"])
def test_the_bundled_fixtures_pass_and_cover_every_cap(cli, name):
    result = cli("score", "--fixtures", DATA / "fixtures" / name)
    assert (result.code, result.out.count("\n")) == (0, 1), result.out


@pytest.mark.parametrize(
    ("old", "new"), [("reward: 0.45", "reward: 0.44"), ("caps: [wrong-number]", "caps: [false-promise]")]
)
def test_a_difference_in_reward_or_caps_fails(cli, old, new):
    shutil.copytree(DATA / "fixtures", "own", ignore=lambda *_: ["chinese.yaml"])
    write("own/english.yaml", Path("own/english.yaml").read_text().replace(old, new))
    result = cli("score", "--fixtures", "own")
    assert (result.code, "another total" in result.out) == (1, True)
    assert ("wrong-number has no violation" in result.out) == ("caps" in old)


def test_no_fixtures_is_not_a_pass(cli):
    assert cli("score", "--fixtures", ".").code == 2


def test_tasks_are_seeded_and_some_fail():
    assert tasks(50, seed=3) == tasks(50, seed=3) != tasks(50, seed=4)
    assert 5 < sum(bool(json.loads(task["world"])["failing"]) for task in tasks(100)) < 30
