"""Policies as web pages, Word documents and PDFs."""

import json
import subprocess
import sys
from pathlib import Path

import docx
import pytest
from PIL import Image as Picture
from reportlab.lib.styles import getSampleStyleSheet
from reportlab.platypus import BalancedColumns, Image, PageBreak, Paragraph, SimpleDocTemplate, Table

import earned
from earned.evidence.policy import Rulebook
from earned.formats.policy import read_policy

RULE = (
    "Unused items can be returned for a full refund to the original way of payment, with the receipt and in their "
    "own box, within 30 days of delivery."
)
ITEMS = ["Changing a booking costs $25.", "Gift cards cannot be refunded."]
FEES = [["Plan", "Exit fee", "Notice"], ["Basic", "$40", "14 days"], ["Plus", "$75", "60 days"]]
STYLES = getSampleStyleSheet()
GRID = [("GRID", (0, 0), (-1, -1), 0.5, "black")]


def html(body=None, name="policy.html"):
    rows = "".join("<tr>" + "".join(f"<td><p>{cell}" for cell in row) for row in FEES)
    items = "".join(f"<li>{item}" for item in ITEMS).replace("$", "&#36;")
    rule = RULE.replace("30 ", "\n<b>30</b>&nbsp;")
    body = body or f"<h1>Returns</h1><p>{rule}<ul>{items}</ul><table>{rows}</table>"
    Path(name).write_text(f"<!doctype html><style>a{{width:60%}}</style><body>{body}", encoding="utf-8")
    return name


def word():
    document = docx.Document()
    document.add_heading("Returns")
    document.add_paragraph(RULE)
    for item in ITEMS:
        document.add_paragraph(item, style="List Bullet")
    for row, texts in zip(document.add_table(3, 3).rows, FEES, strict=True):
        for cell, text in zip(row.cells, texts, strict=True):
            cell.text = text
    document.save("policy.docx")
    return "policy.docx"


def pdf(parts=None, style=GRID, **options):
    items = [Paragraph(item, bulletText="•") for item in ITEMS]
    parts = parts or [Paragraph("Returns", STYLES["h1"]), Paragraph(RULE), *items, Table(FEES, 90, style=style)]
    SimpleDocTemplate("policy.pdf", **options).build(parts)
    return "policy.pdf"


def unruled_pdf():
    return pdf(style=[])


def rules(name):
    return [rule.text.strip("- .") for rule in Rulebook(read_policy(name)).rules]


def said(text):
    return [{"role": "user", "content": "What are the rules?"}, {"role": "assistant", "content": text}]


@pytest.mark.parametrize("make", [html, word, pdf, unruled_pdf])
def test_sentences_lists_and_rows_come_through(make):
    assert [rule for rule in rules(make()) if rule != "Returns"] == [
        *(text.rstrip(".") for text in [RULE, *ITEMS]),
        "Plan: Basic, Exit fee: $40, Notice: 14 days",
        "Plan: Plus, Exit fee: $75, Notice: 60 days",
    ]


@pytest.mark.parametrize("make", [html, word, pdf])
def test_every_workflow_takes_the_document(cli, make):
    policy = make()
    Path("evals").mkdir()
    for fee, code in [(25, 0), (35, 1)]:
        reply = f"Changing a booking costs ${fee}."
        assert len(earned.check(said(reply), policy=Path(policy)).errors) == code
        Path("log.jsonl").write_text(json.dumps({"messages": said(reply)}))
        assert cli("check", "log.jsonl", "--policy", policy).code == code
        bot = {"command": [sys.executable, "-c", f"print({json.dumps({'messages': said(reply)[1:]})!r})"]}
        suite = {"bot": bot, "policy_file": f"../{policy}", "cases": [{"name": "fee", "user": "The fee?"}]}
        Path("evals/bot.yaml").write_text(json.dumps(suite))
        assert cli("test", "--runs", 1).code == code
    assert cli("bench", "init", policy).code == 0
    assert "30 days" in cli("bench", "questions", "--policy", policy).out
    with pytest.raises(earned.InputError, match="for a file, pass Path"):
        earned.check(said("Hello."), policy=policy)


@pytest.mark.parametrize(
    ("body", "text"),
    [
        ("<p>It costs <s>$30</s> $25<sup>1</sup>.<p hidden>$9<script>a=5</script><!-- $8\n-->", "It costs $25 [1]."),
        ("<p>See <a href='https://shop.example/a'>this</a>.", "See this (https://shop.example/a)."),
        ("<table><tr><td><h1>Fees</h1><p>None.<td>Call us.</table>", "# Fees\n\nNone.\n\nCall us."),
        ("<table><tr><td>Late fee<td>$5<tr><td>Lost key<td>$9</table>", "- Late fee: $5\n- Lost key: $9"),
        ("<table><tr><th>Pets<td>No<tr><th>Bikes<td>Yes</table>", "- Pets: No\n- Bikes: Yes"),
        (
            "<table><tr><th rowspan=2>Plan<th colspan=2>Fee<tr><th>Web<th>Phone"
            "<tr><td>A|B<td rowspan=2>$1<td>$2<tr><td>C<td>$3</table>",
            "| Plan | Fee Web | Fee Phone |\n| --- | --- | --- |\n| A/B | $1 | $2 |\n| C | $1 | $3 |",
        ),
    ],
)
def test_a_page_is_read_as_it_is_seen(body, text):
    assert read_policy(html(body, "saved-page")) == text


def test_markdown_with_a_tag_stays_markdown():
    Path("policy.md").write_text("<policy>\n# Fees\nNone.\n</policy>")
    assert read_policy("policy.md") == "<policy>\n# Fees\nNone.\n</policy>"


@pytest.mark.parametrize("style", [GRID, []])
@pytest.mark.parametrize("repeated", [0, 1])
def test_a_table_keeps_its_names_over_pages(repeated, style):
    rows = [["Zone", "Fee"], *([f"Z{number}", f"${number}"] for number in range(60))]
    found = rules(pdf([Table(rows, 90, style=style, repeatRows=repeated)]))
    assert found == [f"Zone: Z{number}, Fee: ${number}" for number in range(60)]


def test_a_merged_cell_of_a_pdf_holds_for_each_row():
    rows = [["Plan", "Fee"], ["Basic", "$40"], ["Plus", ""]]
    found = rules(pdf([Table(rows, 90, style=[*GRID, ("SPAN", (1, 1), (1, 2))])]))
    assert found == ["Plan: Basic, Fee: $40", "Plan: Plus, Fee: $40"]


def test_the_columns_of_a_page_stay_apart():
    assert rules(pdf([BalancedColumns([Paragraph(RULE) for _ in range(6)])])) == [RULE.rstrip(".")] * 6


def scan():
    Picture.new("L", (40, 60), 200).save("scan.png")
    return Image("scan.png", 400, 600)


def cut(name):
    Path(name).write_bytes(Path(name).read_bytes()[:400])
    return name


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: pdf([scan()]), "policy.pdf: is a PDF with no text"),
        (lambda: pdf([Paragraph(RULE), PageBreak(), scan()]), "policy.pdf: page 2 is a picture with no text"),
        (lambda: pdf(encrypt="word"), "policy.pdf: is protected by a password"),
        (lambda: cut(pdf()), "policy.pdf: is a damaged PDF"),
        (lambda: cut(word()), "policy.docx: is a damaged Word document"),
        (lambda: html("Sign in", "policy.pdf"), "policy.pdf: is no .pdf file"),
        (lambda: html("<script>show()</script>"), "policy.html: is a web page with no text"),
    ],
)
def test_a_document_that_cannot_be_read_names_the_cause(make, cause):
    with pytest.raises(earned.InputError, match=cause):
        read_policy(make())


def test_a_cover_may_be_a_picture():
    assert read_policy(pdf([scan(), PageBreak(), Paragraph(RULE)])) == RULE


def test_a_pdf_without_the_extra_gives_the_command(monkeypatch):
    monkeypatch.setitem(sys.modules, "pdfplumber", None)
    with pytest.raises(earned.InputError, match=r"policy.pdf: .* -m pip install 'earned\[pdf\]'"):
        read_policy(pdf())


def test_the_libraries_are_loaded_only_for_their_files():
    code = "import sys, earned.cli, earned.api, earned.audit; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True).split()
    assert {"bs4", "lxml", "mammoth", "pdfplumber", "python_calamine"}.isdisjoint(loaded)
