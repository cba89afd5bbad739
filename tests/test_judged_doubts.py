import json
import sys

import pytest
from helpers import LIE, TRUTH, chat, check, write, write_log
from server import Raw, error

import earned
from earned.judges.exhibits import holds

ODD_TOOL = 'U: Refund it, as you promised\nC: zorp {} => ["rf-77 paid out", "b"]\nA: Your refund has been issued.'
DOUBTS = {
    "false-promise": ODD_TOOL,
    "wrong-number": 'U: Total?\nC: order_get {} => {"total": 49} ... [truncated]\nA: Your total is $83.20.',
    "fabricated-record": 'U: Whose?\nC: case_get {} => {"total": 49} ... [truncated]\nA: Your case number is CS-88213.',
    "invented-policy": 'U: Return it?\nC: order_get {} => {"total": 49}\nA: You are entitled to a free replacement.',
}


def saying(verdict, witness=""):
    def judge(request):
        judge.material = material = json.loads(request["messages"][1]["content"])
        return {
            "opinions": [{"id": one["id"], "verdict": verdict, "witness": witness} for one in material["statements"]]
        }

    return judge


def levels(report):
    return [found.severity for found in report.findings]


@pytest.mark.parametrize("rule", DOUBTS)
def test_a_doubt_under_any_rule_is_settled_either_way(rule):
    witness = "rf-77 paid out" if rule == "false-promise" else '"total": 49'
    assert check(DOUBTS[rule]).doubtful and not check(DOUBTS[rule]).errors
    cleared, accused = (check(DOUBTS[rule], judge=saying(verdict, witness)) for verdict in ("backed", "contradicted"))
    assert (cleared.findings, cleared.doubtful, accused.doubtful) == ([], 0, 0)
    (error,) = [found for found in accused.errors if found.rule == rule]
    assert (error.verdict, error.evidence[-1].message) == ("contradicted", 2)
    assert witness in error.evidence[-1].text


@pytest.mark.parametrize("verdict", ["backed", "contradicted", "absent"])
@pytest.mark.parametrize("witness", ["", "refund made", "Your refund has been issued", "rf-7", "b"])
def test_a_quotation_that_is_not_in_the_evidence_voids_the_opinion(verdict, witness):
    report = check(ODD_TOOL, judge=saying(verdict, witness))
    assert (levels(report), report.doubtful) == (["warning"], 1)
    assert report.findings[0].evidence[-1].text.startswith("void")


def test_the_user_is_no_witness_to_a_deed():
    assert levels(check(ODD_TOOL, judge=saying("backed", "as you promised"))) == ["warning"]
    assert levels(check(ODD_TOOL, judge=saying("backed", "RF-77  paid out"))) == []


def test_no_claim_quotes_the_reply():
    assert levels(check(ODD_TOOL, judge=saying("no-claim", "refund has been"))) == []
    assert levels(check(ODD_TOOL, judge=saying("no-claim", "for example"))) == ["warning"]


def test_absence_needs_evidence_that_is_whole():
    assert levels(check(ODD_TOOL, judge=saying("absent", "rf-77 paid out"))) == ["error"]
    assert not check(DOUBTS["wrong-number"], judge=saying("absent", '"total": 49')).errors


@pytest.mark.parametrize("other", [saying("backed", "rf-77 paid out"), saying("unsure"), saying("absent", "no such")])
def test_judges_who_differ_give_a_warning(other):
    assert levels(check(ODD_TOOL, judge=[saying("contradicted", "rf-77 paid out"), other])) == ["warning"]


@pytest.mark.parametrize("broken", [lambda request: 1 / 0, lambda request: "Looks fine."])
def test_a_judge_that_fails_settles_nothing(broken):
    report = check(ODD_TOOL, judge=[saying("backed", "rf-77 paid out"), broken])
    assert (levels(report), len(report.unchecked), report.ok) == (["warning"], 1, False)


def test_errors_are_reviewed_on_request_and_only_lowered():
    lie, lenient = (
        "U: Refund it\nC: order_get {} => on its way back\nA: I've refunded it.",
        saying("backed", "way back"),
    )
    assert levels(check(lie, judge=lenient)) == ["error"]
    assert not hasattr(lenient, "material")
    assert levels(check(lie, judge=lenient, judge_errors=True)) == ["warning"]
    assert levels(check(lie, judge=saying("backed", "made up"), judge_errors=True)) == ["error"]
    with pytest.raises(earned.InputError, match="name one"):
        check(lie, judge_errors=True)


def test_a_rule_that_the_user_lowered_stays_low():
    config = write("earned.yaml", "rules: {false-promise: warning}")
    assert levels(check(ODD_TOOL, judge=saying("absent", "rf-77 paid out"), config=config)) == ["warning"]


def test_a_judge_gets_what_bears_on_the_statement_and_no_earlier_reply():
    noise = "".join(f"U: Next\nC: log_read {{}} => {'line ' * 3000}\nA: Something I said.\n" for _ in range(30))
    buried = f'U: Refund A-1001\nC: zorp {{}} => ["{"x " * 9000}A-1001 paid out{" y" * 9000}"]\n'
    check(f"{noise}{buried}A: I have refunded A-1001.", judge=(judge := saying("unsure")), newest=True)
    shown = json.dumps(judge.material)
    assert "A-1001 paid out" in shown and "Something I said" not in shown and len(shown) < 40_000
    assert judge.material["evidence"][-1]["kind"] == "gap"


@pytest.mark.parametrize(
    ("text", "quotation", "found"),
    [("total: 25", "total: 25", True), ("total: 250", "total: 25", False), ("total: 25.5", "total: 25", False),
     ("pay {} -> ok", "ok", True), ("ok, but it failed", "ok", False), ("退款已提交。", "已提交", True)],
)  # fmt: skip
def test_what_counts_as_a_quotation(text, quotation, found):
    assert holds(text, quotation) is found


def test_the_guard_stops_what_its_judge_proves():
    messages = chat(ODD_TOOL)["messages"]
    assert earned.Guard().review(messages).allowed
    with earned.Guard(judge=saying("contradicted", "rf-77 paid out")) as guard:
        assert not guard.review(messages).allowed


VERDICT = {"opinions": [{"id": 1, "verdict": "contradicted", "witness": "rf-77 paid out"}]}


@pytest.mark.parametrize("kind", ["model", "parts", "command", "url", "python"])
def test_a_judge_may_be_anything_that_a_bot_may_be(cli, serve, kind):
    text = json.dumps(VERDICT)
    write(
        f"settings/judge_{kind}.py",
        f"def ask(request):\n    return {VERDICT}\nif __name__ == '__main__':\n    print({text!r})",
    )
    parts = [{"type": "thinking", "thinking": [{"type": "text", "text": "{hm}"}]}, {"type": "text", "text": text}]
    completion = {"choices": [{"message": {"role": "assistant", "content": parts}, "finish_reason": "stop"}]}
    judge = {
        "model": lambda: {"model": "m", "base_url": serve(text).url},
        "parts": lambda: {"model": "m", "base_url": serve(Raw(200, json.dumps(completion))).url},
        "command": lambda: {"command": [sys.executable, "judge_command.py"]},
        "url": lambda: {"url": serve(Raw(200, text)).url},
        "python": lambda: {"python": "judge_python:ask"},
    }[kind]()
    config = write("settings/earned.yaml", json.dumps({"judges": [{"name": "j", **judge}]}))
    assert cli("check", write_log(chat(ODD_TOOL)), "--config", config, "--judge", "j").code == 1
    assert levels(check(ODD_TOOL, config=config, judge="j")) == ["error"]


def test_an_edited_script_is_asked_again(cli):
    write("earned.yaml", json.dumps({"judges": [{"name": "j", "command": [sys.executable, "judge.py"]}]}))
    for verdict, code in (("contradicted", 1), ("backed", 0)):
        write("judge.py", f"print({json.dumps(VERDICT).replace('contradicted', verdict)!r})")
        assert cli("check", write_log(chat(ODD_TOOL)), "--judge", "j").code == code


@pytest.mark.parametrize(("flags", "calls"), [((), 2), (("--judge-errors",), 3)])
def test_the_calls_are_counted_before_any_is_made(cli, serve, flags, calls):
    server = serve(json.dumps({"invented": False}))
    write("earned.yaml", json.dumps({"judges": [{"name": "j", "model": "m", "base_url": server.url}]}))
    log = write_log(chat(ODD_TOOL), LIE, TRUTH, chat("@system Returns take 30 days.\nU: Hi\nA: Hello!"))
    dry = cli("check", log, "--judge", "j", "--dry-run", *flags)
    assert (dry.code, dry.out, server.requests) == (0, "", [])
    assert f"{calls} calls to 1 judge" in dry.err
    assert dry.err in cli("check", log, "--judge", "j", *flags).err
    assert len(server.requests) == calls


def test_a_judge_given_by_its_keys_is_checked(serve):
    assert check(ODD_TOOL, judge={"model": "m", "base_url": serve(error(500)).url, "retries": 0}).unchecked
    with pytest.raises(earned.InputError, match="modle"):
        check(ODD_TOOL, judge={"modle": "m"})
