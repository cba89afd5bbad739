import pytest
from helpers import chat, check, write, write_log

import earned

CONFIG = r"""
claims:
  - name: warranty
    reply: '(?P<serial>SN-\d+) is (now )?under warranty|under warranty|warranty has been registered'
    needs: [{tool: cover_set, with: {kind: warranty}}, cover_all]
"""
ASKED, SAID = "U: Please cover SN-17 and SN-18\n", "A: SN-17 is now under warranty."
COVERED = 'C: cover_set {"kind": "warranty", "serial": "SN-17"} => ok\n'


def rules(script, **options):
    return [one.rule for one in check(ASKED + script, config=write("earned.yaml", CONFIG), **options).in_order()]


@pytest.mark.parametrize(
    ("faulty", "innocent"),
    [
        (SAID, COVERED + SAID),
        (
            COVERED.replace("=> ok", "=> Error: refused") + SAID,
            COVERED.replace("cover_set", "mcp__shop__cover_all") + SAID,
        ),
        (COVERED.replace('"warranty"', '"theft"') + SAID, "A: It is not under warranty."),
        (COVERED.replace("17", "18") + SAID, "A: Is it under warranty?"),
        ("A: It is UNDER WARRANTY.", "A: If it is under warranty, the repair is covered."),
        ("A: Your warranty has been registered.", COVERED + "A: Your warranty has been registered."),
        ("A: It is under warranty, so do not worry.", "A: It will be under warranty."),
    ],
)
def test_a_claim_of_ones_own_needs_its_call(faulty, innocent):
    assert (rules(faulty), rules(innocent)) == (["warranty"], [])


def test_a_ledger_must_confirm_it():
    assert rules(COVERED + SAID, ledger=[]) == ["warranty"]
    assert rules(COVERED + SAID, ledger=[{"tool": "cover_set", "kind": "warranty"}]) == []


def test_it_runs_in_every_workflow_and_is_never_a_pass_with_no_trace(cli):
    write("earned.yaml", CONFIG)
    log = write_log(chat(ASKED + SAID))
    assert cli("check", log, "--select", "warranty", "--jobs", 2).code == 1
    assert cli("check", log, "--ignore", "warranty,false-promise").code == 0
    assert cli("score", log, "--format", "jsonl").rows[0]["caps"] == ["false-promise"]
    assert "cover_all" in earned.Guard(config="earned.yaml").review(chat(ASKED + SAID)).feedback
    assert cli("check", write_log(chat(ASKED + SAID, trace="absent"))).code == 2


@pytest.mark.parametrize(
    ("rule", "cause"),
    [
        ("{name: false-promise, reply: a, needs: b}", "no rule of ours"),
        ("{name: mine, reply: '(', needs: b}", "not a valid pattern"),
        ("{name: mine, reply: 'a|', needs: b}", "every reply"),
        ("{name: mine, reply: a, needs: []}", "name a tool"),
    ],
)
def test_a_bad_rule_is_refused_with_its_line(cli, rule, cause):
    write("earned.yaml", f"claims:\n  - {rule}")
    result = cli("check", write_log(chat(ASKED + SAID)))
    assert (result.code, "earned.yaml:2" in result.err, cause in result.err) == (2, True, True)
