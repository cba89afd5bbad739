"""Logs as people save them, what holds them, and the limits on them."""

import gzip
import io
import json
import sys
from pathlib import Path

import dialects
import pytest
from helpers import LIE, TRUTH, chat, write, write_log

from earned.formats import logs

LINES = "".join(json.dumps({**one, "id": name}) + "\n" for name, one in {"a": TRUTH, "b": LIE, "c": TRUTH}.items())
ARRAY = [json.loads(line) for line in LINES.splitlines()]


def flagged_in(result):
    return [row["conversation"] for row in result.rows if row["rule"] == "false-promise"]


SAVED = {
    "BOM": lambda text: text.encode("utf-8-sig"),
    "UTF-16": lambda text: text.encode("utf-16"),
    "UTF-16 with no BOM": lambda text: text.encode("utf-16-be"),
    "CRLF": lambda text: text.replace("\n", "\r\n").encode(),
    "CR": lambda text: text.replace("\n", "\r").encode(),
    "blank lines": lambda text: ("\n \n" + text.replace("\n", "\n\n")).encode(),
    "no last line end": lambda text: text.rstrip().encode(),
    "gzip": lambda text: gzip.compress(text.encode("utf-16")),
}


@pytest.mark.parametrize("saved", SAVED)
@pytest.mark.parametrize(
    "text",
    [
        LINES,
        json.dumps(ARRAY),
        json.dumps(ARRAY, indent=1),
        json.dumps({"data": ARRAY}),
        "".join(map(json.dumps, ARRAY)),
    ],
    ids=["lines", "array", "indented", "wrapped", "run together"],
)
def test_json_as_people_save_it(cli, text, saved):
    Path("log").write_bytes(SAVED[saved](text))
    result = cli("check", "log", "--format", "jsonl")
    assert (result.code, flagged_in(result)) == (1, ["b"])
    assert "3 conversations" in result.err


@pytest.mark.parametrize("saved", SAVED)
def test_tables_as_people_save_them(cli, saved):
    Path("log").write_bytes(SAVED[saved]("Ticket export, March\n\n" + dialects.help_desk(";")))
    rows = cli("check", "log", "--format", "jsonl").rows
    assert [(row["message"], row["rule"], row["text"]) for row in rows] == dialects.FINDINGS


@pytest.mark.parametrize(("customer", "agent"), [("User", "ASSISTANT"), ("customer", "agent"), ("End-user", "Bot")])
def test_other_names_for_roles(cli, customer, agent):
    text = LINES.replace('"user"', f'"{customer}"').replace('"assistant"', f'"{agent}"')
    assert flagged_in(cli("check", write("log", text), "--format", "jsonl")) == ["b"]


@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_standard_input(cli, monkeypatch, pack):
    monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(pack(LINES.encode()))))
    (row,) = cli("check", "-", "--format", "jsonl").rows
    assert (row["file"], row["line"]) == ("<stdin>", 2)


def test_a_folder_is_read_in_order_and_what_is_no_log_is_named(cli):
    write_log({**LIE, "id": "second"}, name="logs/b/chats.jsonl")
    write_log({**LIE, "id": "first"}, name="logs/a/no-suffix")
    write("logs/README.md", "# Our logs")
    write("logs/tools.json", json.dumps(LIE["tools"]))
    result = cli("check", "logs", "--format", "jsonl")
    assert (result.code, flagged_in(result)) == (1, ["first", "second"])
    assert "README.md" in result.err
    assert "tools.json" in result.err


def test_a_folder_with_no_log_is_an_error(cli):
    write("logs/README.md", "# Our logs")
    assert cli("check", "logs").code == 2


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("tools.json", '[{"name": "zx9", "description": "Refund an order"}]'),
        ("mcp.json", '{"result": {"tools": [{"name": "zx9", "description": "Refund an order", "inputSchema": {}}]}}'),
        ("tools.jsonl", '{"name": "a", "description": "Look up"}\n{"name": "zx9", "description": "Refund an order"}'),
        ("tools.yaml", "- name: zx9\n  description: Refund an order"),
    ],
)
def test_a_tool_file_describes_the_tools_of_a_log_that_lists_none(cli, name, text):
    log = write_log(chat('U: Refund A-1001\nC: zx9 {"id": "A-1001"} => [7]\nA: I have refunded A-1001.'))
    assert cli("check", log, "--format", "jsonl").rows
    assert cli("check", log, "--tools", write(name, text), "--format", "jsonl").rows == []


EXPORT = "ticket,author,body{}\n1,customer,Refund A-1001\n1,agent,Your refund has been issued.\n"


def test_an_export_with_no_column_for_calls_has_no_trace(cli):
    def rules(*arguments):
        return [row["rule"] for row in cli("check", *arguments, "--format", "jsonl").rows]

    assert rules(write("plain.csv", EXPORT.format(""))) == ["unchecked"]
    assert rules(write("calls.csv", EXPORT.format(",tool_name"))) == ["false-promise"]
    assert rules("plain.csv", "--ledger", write("ledger.csv", "conversation,tool,result\n1,refund,refunded")) == []


def test_an_internal_note_is_not_said_to_the_customer(cli):
    def code(public):
        return cli(
            "check", write("log.csv", f"role,text,public,tool\nagent,I have refunded it.,{public}\nagent,Hello!")
        ).code

    assert (code("true"), code("false")) == (1, 0)


@pytest.mark.parametrize(
    "times",
    [
        ("2026-03-31 14:05", "2026-04-01 09:00"),
        ("31/03/2026 14:05", "01/04/2026 09:00"),
        ("3/31/26 2:05 PM", "4/1/26 9:00 AM"),
        ("31 Mar 2026", "April 1, 2026"),
        ("1774965900", "1775034000000"),
        ("46112.5", "46113"),
    ],
)
def test_rows_are_put_in_the_order_of_their_times(cli, times):
    def code(called, said):
        rows = f"role;text;tool;result;time\nagent;I have refunded it.;;;{said}\nagent;;refund;ok;{called}\n"
        return cli("check", write("log.csv", rows)).code

    assert (code(*times), code(*reversed(times))) == (0, 1)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"role,text\nDana,Hello", "log:2: this row has the role 'Dana'"),
        (b'role,text\nagent,"Hello', "log:2: is not a valid table"),
        (b"role,text,text\nagent,a,b", "two columns named `text`"),
        (b"price,colour\n1,red", "has no header row with a column for who spoke"),
        (b"role,text,time\nagent,a,02/03/2026\nagent,b,03/01/2026\nagent,c,01/02/2026", "day/month or month/day"),
        (b"role,text\nagent,caf\xe9", "log:2: is not UTF-8"),
        (b"Dear diary", "no log that we can read"),
        (json.dumps(ARRAY, indent=1)[:-40].encode(), "is not valid JSON"),
        (gzip.compress(LINES.encode())[:-20], "damaged gzip"),
        (b"PK\x03\x04 and no more", "damaged ZIP"),
        (b'{"messages": ' + b"[" * 100_000, "nested more than 200 deep"),
        (json.dumps([{"role": "assistant", "content": "a" * 1_000_001}]).encode(), "longer than 1,000,000 characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(cli, content, cause):
    Path("log").write_bytes(content)
    result = cli("check", "log")
    assert result.code == 2
    assert cause in result.err


def test_a_line_that_is_too_long_does_not_stop_the_others(cli, monkeypatch):
    monkeypatch.setattr(logs, "MAX_LINE", 2**20)
    result = cli("check", write_log(TRUTH, {"pad": "a" * 3 * 2**20}, LIE), "--format", "jsonl")
    assert (result.code, [row["line"] for row in result.rows]) == (2, [3])
    assert "log.jsonl:2: this line is longer than 1 MiB" in result.err


@pytest.mark.parametrize("option", [[], ["log.jsonl", "--ledger"], ["log.jsonl", "--policy"], ["log.jsonl", "--tools"]])
def test_a_gzip_bomb_is_refused(cli, option):
    write_log(LIE)
    Path("bomb.gz").write_bytes(gzip.compress(b" " * 2**20) * 2000)
    result = cli("check", *option, "bomb.gz")
    assert result.code == 2
    assert "bomb.gz: unpacks to more than 500 times its size" in result.err


def test_two_jobs_give_the_same_output_in_the_same_order(cli):
    conversations = [{**(LIE if n % 3 else TRUTH), "id": f"c{n}"} for n in range(450)]
    log = write_log(*conversations[:300], {"broken": True}, *conversations[300:])
    alone = cli("check", log, "--all")
    assert alone.out.count("error[false-promise]") == 300
    assert cli("check", log, "--all", "--jobs", 2) == alone


@pytest.mark.heavy
def test_ray_gives_the_same_output_in_the_same_order(cli, monkeypatch):
    import subprocess

    monkeypatch.delenv("RAY_ADDRESS", raising=False)
    conversations = [{**(LIE if n % 3 else TRUTH), "id": f"c{n}"} for n in range(900)]
    log = write_log(*conversations, {"broken": True})
    command = [sys.executable, "-m", "earned", "check", log, "--engine", "ray", "--jobs", "2"]
    spread = subprocess.run(command, capture_output=True, text=True, timeout=600)
    alone = cli("check", log)
    assert (spread.returncode, spread.stdout) == (alone.code, alone.out), spread.stderr


@pytest.mark.parametrize(("others", "code"), [("", 1), ("Dana,Hello,\n", 2)])
def test_a_business_may_have_its_own_names_for_the_two_sides(cli, others, code):
    export = f"sender,text,tool\nBoater,Refund it,\n{others}Marina Bot,I have refunded it.,"
    assert cli("check", write("log.csv", export)).code == code
