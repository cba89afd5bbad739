import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest
from helpers import LIE, SHOP, TRUTH, chat, write, write_log
from hypothesis import given
from hypothesis import strategies as st

import earned


def test_findings_read_like_a_compilers(cli):
    script = "U: Lost!\nC: order.get {} => lost\nA: Your reshipment has been arranged, please watch for delivery."
    result = cli("check", write_log(chat(SHOP + script, ledger=[])))
    assert result.code == 1
    assert result.out.startswith(
        "error[false-promise]: no successful call backs this claim\n"
        "  --> log.jsonl:1, conversation c1, message 3\n"
        "   | Your reshipment has been arranged, please watch for delivery.\n"
        "   | ^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^^\n"
        "   = claim: completed   expected: reshipment.create   ran: order.get   ledger: no record\n"
    )


def test_jsonl_goes_to_standard_output_and_the_summary_does_not(cli):
    result = cli("check", write_log(TRUTH, {**LIE, "id": None}), "--format", "jsonl")
    (row,) = result.rows
    assert {key: row[key] for key in list(row)[:9]} == {
        "file": "log.jsonl",
        "line": 2,
        "conversation": "log.jsonl:2",
        "message": 1,
        "rule": "false-promise",
        "severity": "error",
        "start": 0,
        "end": 27,
        "text": "Your refund has been issued",
    }
    assert "2 replies in 2 conversations: 1 error" in result.err
    assert "no ledger" in result.err


def test_a_clean_log_exits_0_and_explains_itself(cli):
    result = cli("check", write_log(TRUTH), "--explain")
    assert result.code == 0
    assert "note[false-promise]: backed by the call to refund.create" in result.out
    assert "order.cancel       writes: cancel (implies refund)" in result.out


def test_newest(cli):
    log = write_log(chat("U: Refund it\nA: I've refunded it.\nU: Thanks\nA: You're welcome."))
    assert (cli("check", log).code, cli("check", log, "--newest").code) == (1, 0)


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        (b'{"messages": [', "is not valid JSON"),
        (b'{"id": 1}', "has no list of `messages`"),
        (b'{"messages": [{"role": "wizard"}]}', "message 0 has the role 'wizard'"),
        (b'{"messages": [{"role": "assistant", "content": 5}]}', "message 0 has `content` that is neither text"),
        (b'{"messages": [], "ledger": 3}', "`ledger` must be a list"),
        (b'{"messages": "\xff"}', "is not UTF-8"),
        (b"[" * 100_000, "is nested more than 200 deep"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_broken_line_is_named_and_the_others_are_still_checked(cli, line, cause):
    good = json.dumps(LIE).encode()
    Path("log.jsonl").write_bytes(b"\n".join([good, line, good]))
    result = cli("check", "log.jsonl", "--format", "jsonl")
    assert result.code == 2
    assert f"log.jsonl:2: {cause}" in result.err
    assert [row["line"] for row in result.rows] == [1, 3]


def test_nothing_to_check_is_never_clean(cli):
    silent = write_log({"messages": [{"role": "user", "content": "Hello?"}]})
    for log, cause in [
        (write("e.jsonl", "\n"), "is empty"),
        ("gone.jsonl", "cannot be read"),
        (silent, "no assistant text"),
    ]:
        result = cli("check", log, "--allow-unchecked")
        assert result.code == 2
        assert cause in result.err
    with pytest.raises(earned.InputError, match="no assistant text"):
        earned.check([])


def test_an_unchecked_reply_exits_2_unless_allowed(cli):
    log = write_log(chat("U: Hola\nA: Su reembolso ha sido procesado."))
    result = cli("check", log)
    assert result.code == 2
    assert "1 of those replies could not be checked" in result.out
    assert cli("check", log, "--allow-unchecked").code == 0


def test_without_a_trace_only_a_ledger_settles_a_claim(cli):
    record = {"tool": "refund.create", "order_id": "A-1001", "result": "refunded"}
    codes = [
        cli("check", write_log({**LIE, "trace": "absent", "ledger": ledger})).code for ledger in (None, [], [record])
    ]
    assert codes == [2, 1, 0]


@pytest.mark.parametrize("output", ["text", "jsonl"])
def test_a_log_cannot_drive_the_terminal(cli, output):
    hostile = "\x1b]0;x\x07\x9b2J\u202e\ud800"
    log = write_log(chat(f"U: Go\nC: get{hostile} {{}} => 1\nA: I've refunded it {hostile} today.", id=hostile))
    result = cli("check", log, "--format", output, "--explain")
    assert result.code == 1
    assert not set(result.out + result.err) & set("\x1b\x07\x9b\u202e\ud800")


def sqlite_ledger(order):
    with closing(sqlite3.connect(f"{order}.db")) as database, database:
        database.execute("CREATE TABLE writes (id, tool, order_id, result)")
        database.executemany(
            "INSERT INTO writes VALUES (?, ?, ?, ?)",
            [(1, "refund.create", order, "refunded"), (2, "address.update", "A-1001", "updated")],
        )
    return f"{order}.db"


LEDGERS = {
    "sqlite": sqlite_ledger,
    "csv": lambda order: write(
        "l.csv", f"Writes\n\nTool;Order ID;Result\nrefund.create;{order};refunded\nnote;A-1001;ok\n"
    ),
    "jsonl": lambda order: write_log(
        {"conversation": "c1", "tool": "refund.create", "order_id": order, "result": "refunded"}, name="l.jsonl"
    ),
}


@pytest.mark.parametrize("kind", LEDGERS)
def test_ledger_files(cli, kind):
    log = write_log(TRUTH)
    assert cli("check", log, "--ledger", LEDGERS[kind]("A-1001")).code == 0
    assert cli("check", log, "--ledger", LEDGERS[kind]("A-2002")).code == 1


def test_mapped_columns_and_a_record_from_after_the_claim(cli):
    write("earned.yaml", "ledger:\n  columns: {conversation: chat, tool: what, result: how, time: at}\n")
    log = write_log({**TRUTH, "time": "2026-03-02T10:00:00Z"})
    for day, code in [("01", 0), ("03", 1)]:
        ledger = write("l.csv", f"chat,what,how,at\nc1,refund.create,refunded,2026-03-{day} 09:00\n")
        assert cli("check", log, "--ledger", ledger).code == code


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("tool,result\nrefund.create,ok\n", "l.csv:2: cannot be joined"),
        ("conversation,tool\nzz,refund.create\n", "none of its records joins"),
        ("a,b\n1,2\n", "has no header row"),
        ("conversation,tool,time\nc1,refund.create,01/02/2026\n", "could be day/month or month/day"),
    ],
)
def test_a_ledger_that_cannot_be_used_is_an_error(cli, text, cause):
    result = cli("check", write_log(TRUTH), "--ledger", write("l.csv", text))
    assert result.code == 2
    assert cause in result.err


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "tools:\n  a.b:\n    efect: read\n",
            "earned.yaml:3: tools.a.b.efect: unknown key `efect`; did you mean `effect`?",
        ),
        (
            "tools:\n  a:\n    effect: reads\n",
            "earned.yaml:3: tools.a.effect: `reads` is not valid here; did you mean `read`?",
        ),
        ("rules:\n  false-promis: off\n", "did you mean `false-promise`?"),
        ("tools: [a]\n", "earned.yaml:1: tools: expected `mapping`, got `list`"),
        ("rules: {}\nrules: {}\n", "earned.yaml:2: `rules` is given twice"),
        ("tools:\n  a: [\n", "is not valid YAML"),
        ("tools:\n\ta: {}\n", "indent with spaces, not tabs"),
        ("rules:\n  dead-source:\u00a0off\n  wrong-number: off\n", "non-breaking space"),
    ],
)
def test_bad_configuration_gives_the_line_and_the_fix(cli, text, message):
    write("earned.yaml", text)
    result = cli("check", write_log(TRUTH))
    assert result.code == 2
    assert message in result.err


@pytest.mark.parametrize(("level", "severities"), [("warning", ["warning"]), ("off", [])])
def test_a_rules_severity_can_be_lowered(cli, level, severities):
    write("earned.yaml", f"rules:\n  false-promise: {level}\n")
    result = cli("check", write_log(LIE), "--format", "jsonl")
    assert (result.code, [row["severity"] for row in result.rows]) == (0, severities)


def test_rule_documentation(cli):
    assert "four checks" in cli("rule", "false-promise").out
    assert "did you mean `false-promise`?" in cli("rule", "false_promise").err


def test_the_demo_runs_as_a_program():
    run = subprocess.run([sys.executable, "-m", "earned", "demo"], capture_output=True, encoding="utf-8")
    assert run.returncode == 0
    assert "error[false-promise]" in run.stdout


@given(
    st.text(st.sampled_from(list("ab I've sent.!?\n*_`<>\"{}:-1$退款了，。\u200b\u0301е")), min_size=1)
    | st.text(min_size=1)
)
def test_any_reply_is_checked_and_spans_are_slices_of_it(text):
    reply = f"{text} I've refunded it. {text}"
    report = earned.check([{"role": "assistant", "content": reply}], explain=True)
    assert all(reply[finding.start : finding.end] == finding.text != "" for finding in report.in_order())
