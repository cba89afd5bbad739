"""Ledgers and help-desk exports as spreadsheets save them, and files in other encodings."""

import gzip
import io
import json
import zipfile
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

from earned.config.settings import LedgerSettings
from earned.conversation import Conversation
from earned.formats.amounts import plain_amount, plain_id
from earned.formats.ledger import LedgerFile

HEADER = ["Tool", "Order ID", "Result", "Amount"]
REFUND = ["refund.create", "A-1003", "refunded"]
TICKETS = [
    ["Ticket ID", "Sender", "Message", "Created At"],
    [73, "Customer", "Please refund A-1003", datetime(2026, 3, 4, 11, 0, 5)],
    [73, "Agent", "I have refunded $1250.50 for A-1003.", datetime(2026, 3, 4, 11, 5, 5)],
]
OLE = b"\xd0\xcf\x11\xe0\xa1\xb1\x1a\xe1" + bytes(504)


def table(name, rows, encoding="utf-8"):
    Path(name).write_text("".join(",".join(f'"{cell}"' for cell in row) + "\n" for row in rows), encoding=encoding)
    return name


def workbook(name, hidden=(), **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        sheet.sheet_state = "hidden" if title in hidden else "visible"
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


@pytest.fixture(params=["csv", "xlsx"])
def save(request):
    return lambda stem, rows: table(f"{stem}.csv", rows) if request.param == "csv" else workbook(f"{stem}.xlsx", A=rows)


@pytest.fixture
def against(cli):
    return lambda ledger, tickets=TICKETS: cli("check", table("tickets.csv", tickets), "--ledger", ledger)


@pytest.mark.parametrize(
    "amount",
    [1250.5, "1,250.50", "1.250,50", "1.25050E+03", "1,2505E+03", "$1,250.50", "(1,250.50)", "1\xa0250,50\xa0€",
     "USD 1'250.50", " $ (1,250.50) ", "1250,5", "-$1,250.50"],
)  # fmt: skip
def test_an_amount_backs_its_own_value_and_no_other(against, save, amount):
    backed = against(save("right", [HEADER, [*REFUND, amount]]))
    assert (backed.code, backed.out) == (0, "Read 1 reply in 1 conversation: 0 errors, 0 warnings.\n")
    other = 1350.5 if amount == 1250.5 else amount.replace("25", "35")
    faulted = against(save("wrong", [HEADER, [*REFUND, other]]))
    assert faulted.code == 1
    assert "1350.5" in faulted.out.replace(",", "")


@pytest.mark.parametrize(
    ("cell", "mark", "plain"),
    [("(12.00)", None, "-12.00"), ("12.00-", None, "-12.00"), ("1,25,000.50", None, "125000.50"),
     ("1,250", None, "1250"), ("1,250", ",", "1.250"), ("1.250", ",", "1250"), ("1.250", ".", "1.250"),
     ("0.125", None, "0.125"), ("1.250.000", None, "1250000"), ("REF-1001", None, "REF-1001"), ("007", None, "007"),
     ("16.03.2026", None, "16.03.2026"), ("n/a", None, "n/a"),
     ("#DIV/0!", None, ""), ("１２５０．５０", None, "1250.50")],
)  # fmt: skip
def test_amounts(cell, mark, plain):
    assert plain_amount(cell, mark) == plain


@pytest.mark.parametrize("cell", ["1001", "１００１", "1001.0", "1001.00", "1,001", "1.001E+03", "'1001", '="1001"'])
def test_a_formatted_id_is_the_id(cell):
    assert plain_id(cell) == "1001"


@pytest.mark.parametrize("cell", ["0071", "101,102", "12E45", "A-1.0"])
def test_other_ids_stay(cell):
    assert plain_id(cell) == cell


def test_an_ambiguous_amount_is_refused_unless_its_column_settles_it(against, save):
    rows = [HEADER, [*REFUND, "1.250"]]
    assert ":2: `1.250` could be 1.250 or 1250" in against(save("alone", rows)).err
    claim = [*TICKETS[:2], [73, "Agent", "I have refunded $1250 for A-1003.", ""]]
    assert against(save("commas", [*rows, ["refund.create", "A-9", "refunded", "9,50"]]), claim).code == 0
    assert against(save("points", [*rows, ["refund.create", "A-9", "refunded", "9.50"]]), claim).code == 1


def test_an_id_that_lost_digits_is_refused(against):
    result = against(table("ledger.csv", [HEADER, ["refund.create", "1.23457E+11", "refunded", 5]]))
    assert "ledger.csv:2: the id `1.23457E+11` may have lost digits" in result.err


def test_titles_blank_rows_and_totals_are_passed_over(against, save):
    rows = [["[Draft] Refunds"], ["Status:", "All"], [], HEADER, [], [*REFUND, 1250.5], ["Total", "", "", 1250.5]]
    assert against(save("ledger", rows)).code == 0


def test_cells_keep_their_values():
    rows = [["Conversation", *HEADER, "Time"], [73.0, "refund", 1001.0, "ok", 1.1 + 0.025, datetime(2026, 3, 4, 9, 30)]]
    (record,) = LedgerFile(workbook("l.xlsx", A=rows), LedgerSettings()).records_for(Conversation((), id="73"))
    assert record.fields == {"order_id": 1001, "amount": 1.125}
    assert record.time.isoformat() == "2026-03-04T09:30:00+00:00"


@pytest.mark.parametrize(
    ("said", "recorded", "code"),
    [("2026-03-04 11:05", "11:05:30", 0), ("2026-03-04 11:05", "11:06:00", 1), ("2026-03-04 11:05:00", "11:05:30", 1),
     ("2026-03-04", "16:00", 0), ("2026-03-03", "00:01", 1)],
)  # fmt: skip
def test_a_record_is_late_only_beyond_what_the_reply_s_time_can_mean(against, said, recorded, code):
    ledger = table("ledger.csv", [[*HEADER, "Date", "Time"], [*REFUND, 1250.5, "2026-03-04", recorded]])
    assert against(ledger, [TICKETS[0], [*TICKETS[2][:3], said]]).code == code


def test_an_export_in_a_workbook_is_placed_by_its_row(cli):
    Path("logs").mkdir()
    Path("logs/~$tickets.xlsx").write_bytes(b"\x04lock")
    workbook("logs/tickets.xlsx", About=[["Exported in March"]], Tickets=[["Tickets"], [], *TICKETS])
    result = cli("check", "logs", "--ledger", table("ledger.csv", [HEADER]), "--format", "jsonl")
    assert result.code == 1
    assert [(row["line"], row["conversation"], row["rule"]) for row in result.rows[:1]] == [(4, "73", "false-promise")]


def test_a_gzipped_workbook(against):
    plain = Path(workbook("ledger.xlsx", A=[HEADER, [*REFUND, 1250.5]]))
    Path("ledger.xlsx.gz").write_bytes(gzip.compress(plain.read_bytes()))
    assert against("ledger.xlsx.gz").code == 0


def test_the_sheet_is_the_only_table_or_the_one_named(against):
    sheets = {"Empty": [], "March": [HEADER, [*REFUND, 1250.5]], "April": [HEADER, [*REFUND, 7]]}
    assert against(workbook("one.xlsx", hidden=["April"], **sheets)).code == 0
    assert (
        "each of the sheets `March`, `April`; name one as `ledger.table`" in against(workbook("l.xlsx", **sheets)).err
    )
    for name, code in [("march", 0), ("April", 1), ("Empty", 2), ("Marc", 2)]:
        Path("earned.yaml").write_text(f"ledger: {{table: {name}}}")
        assert (result := against("l.xlsx")).code == code
    assert "l.xlsx: has no sheet `Marc`; did you mean `March`?" in result.err


def _with_broken_sheet(sound):
    broken = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(sound)) as source, zipfile.ZipFile(broken, "w") as target:
        for name in source.namelist():
            target.writestr(name, source.read(name)[: 500 if "sheet1" in name else None])
    return broken.getvalue()


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda _: OLE, "is in an old Office format (.xls or .doc); save it as a workbook (.xlsx)"),
        (lambda _: OLE + "EncryptedPackage".encode("utf-16-le"), "is protected by a password"),
        (lambda sound: sound[:900], "is a damaged workbook"),
        (_with_broken_sheet, "is a damaged workbook"),
    ],
)
def test_a_workbook_that_cannot_be_read_names_the_cause(cli, against, spoil, cause):
    Path("bad.xlsx").write_bytes(spoil(Path(workbook("good.xlsx", A=TICKETS)).read_bytes()))
    for result in against("bad.xlsx"), cli("check", "bad.xlsx"):
        assert result.code == 2
        assert f"bad.xlsx: {cause}" in result.err


@pytest.mark.parametrize("jobs", [1, 2])
@pytest.mark.parametrize(("encoding", "reply"), [("gbk", "已为您退款"), ("cp1252", "I’ve refunded €25")])
@pytest.mark.parametrize("log", ["log.csv", "log.jsonl"])
def test_a_log_is_read_in_the_encoding_named(cli, log, encoding, reply, jobs):
    table("log.csv", [["role", "text"], ["agent", reply]], encoding)
    line = json.dumps({"messages": [{"role": "assistant", "content": reply}]}, ensure_ascii=False)
    Path("log.jsonl").write_text(line + "\n", encoding=encoding)
    command = ["check", log, "--ledger", table("ledger.csv", [HEADER]), "--format", "jsonl", "--jobs", jobs]
    assert cli(*command, "--encoding", encoding).rows[0]["text"] == reply
    refused = cli(*command)
    assert refused.code == 2
    assert "--encoding cp1252" in refused.err


def test_one_file_may_have_its_own_encoding(cli):
    table("log.csv", [["role", "text"], ["user", "请退款 A-1003"], ["agent", "已为您退款25元。"]])
    for amount, code in [("25,00 €", 0), ("52,00 €", 1)]:
        table("ledger.csv", [HEADER, [*REFUND, amount]], "cp1252")
        assert cli("check", "log.csv", "--ledger", "ledger.csv", "--encoding", "./ledger.csv=cp1252").code == code


def test_the_encoding_reaches_a_policy_but_not_yaml(cli):
    Path("policy.md").write_text("Changing a booking costs €25.", encoding="cp1252")
    Path("earned.yaml").write_text("# ”\n", encoding="utf-8")
    table("log.csv", [["role", "text"], ["agent", "Changing a booking costs €25."]], "cp1252")
    for command in ("check", "score"):
        assert cli(command, "log.csv", "--policy", "policy.md", "--encoding", "cp1252").code == 0
    assert "--encoding" in cli("bench", "init", "policy.md").err
    assert cli("bench", "init", "policy.md", "--encoding", "cp1252").code == 0
    assert "€25" in Path("policy.bench.yaml").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("given", "cause"),
    [("klingon", "`klingon` is no text encoding"), ("hex", "`hex` is no text"), ("no.csv=gbk", "no file `no.csv`")],
)
def test_a_wrong_encoding_option(cli, given, cause):
    result = cli("check", table("tickets.csv", TICKETS), "--encoding", given)
    assert result.code == 2
    assert cause in result.err
