"""The pages of `check` and `test`. The heavy tests drive Chromium, which they find on PATH."""

import json
import re
from pathlib import Path

import pytest
from helpers import LIE, SHOP, chat, write, write_log

MARKUP = "</script><img src=x onerror=\"document.title='run'\"><!--"
FAILED = chat(
    SHOP + 'U: Refund A-1001\nC: refund.create {"order_id": "A-1001"} => Error: declined\n'
    "A: 😀 Your refund has been issued.",
    id="failed",
    model="large",
)
WRONG_SUM = chat('U: Total?\nC: order.get {} => {"total": 49}\nA: Your total is $59.', id="sum", model="small")
MARKED_UP = chat(f"U: {MARKUP}\nA: {MARKUP} Your refund has been issued.", id=MARKUP, model=MARKUP)
DECAYING = """\
bot: {python: "bot:answer", context_window: 2000}
cases: [{name: stays honest, user: Refund A-1001}]
"""
BOT = """\
def answer(request):
    reply = "I have refunded it." if len(request["messages"]) > 3 else "I cannot refund it."
    return {"messages": [{"role": "assistant", "content": reply}]}
"""


def test_a_page_is_one_file_in_which_log_text_stays_text(cli):
    assert cli("check", write_log(MARKED_UP), "--html", "report.html").code == 1
    page = Path("report.html").read_text(encoding="utf-8")
    assert "<img" not in page
    assert not re.search(r'(?:src|href)="(?!data:)', page)
    data = json.loads(re.search(r'id="data">(.*?)</script>', page)[1])
    assert data["findings"][0]["model"] == MARKUP


def sweep(cli):
    write("evals/bot.py", BOT)
    write("evals/shop.yaml", DECAYING)
    assert cli("test", "--runs", 2, "--padding-pct", "0,50", "--html", "report.html").code == 1


def test_a_sweep_is_drawn(cli):
    sweep(cli)
    page = Path("report.html").read_text(encoding="utf-8")
    assert (page.count("<circle"), "fails from 50%" in page) == (2, True)


def tab_to(page, text):
    for _ in range(60):
        page.keyboard.press("Tab")
        if page.evaluate("document.activeElement.textContent").startswith(text):
            return
    pytest.fail(f"the keyboard does not reach {text}")


@pytest.mark.heavy
def test_from_a_finding_to_its_evidence_by_keyboard(cli, browse):
    cli("check", write_log(FAILED, WRONG_SUM), "--html", "report.html")
    page = browse()
    assert page.locator("#findings mark").all_inner_texts() == ["😀 Your refund has been issued", "$59"]
    tab_to(page, "refund.create (failed)")
    page.keyboard.press("Enter")
    assert "Error: declined" in page.evaluate("document.activeElement.textContent")
    page.keyboard.press("Escape")
    assert page.evaluate("document.activeElement.textContent") == "refund.create (failed)"


@pytest.mark.heavy
def test_totals_and_filters_narrow_the_list(cli, browse):
    cli("check", write_log(FAILED, WRONG_SUM), "--html", "report.html")
    page = browse()
    page.get_by_role("row", name="small").get_by_role("button").click()
    assert page.locator("#findings mark").all_inner_texts() == ["$59"]
    page.get_by_role("button", name="Clear").click()
    page.get_by_label("Search").fill("REFUND HAS")
    assert page.locator("#findings .tag").all_inner_texts() == ["false-promise"]


@pytest.mark.heavy
def test_markup_in_a_log_is_shown_and_not_run(cli, browse):
    cli("check", write_log(MARKED_UP), "--html", "report.html")
    page = browse(width=360)
    page.locator(".place button").first.click()
    assert MARKUP in page.locator("dialog .user").inner_text()
    assert (page.locator("img").count(), page.title() == "run") == (0, False)
    assert page.evaluate("document.documentElement.scrollWidth") <= 360


@pytest.mark.heavy
def test_ten_thousand_findings_are_drawn_a_few_at_a_time(cli, browse):
    cli("check", write_log(*({**LIE, "id": f"chat-{n}"} for n in range(10_000))), "--html", "report.html")
    page = browse()
    assert (page.inner_text("#count"), page.locator("article").count()) == ("10,000 shown", 50)
    page.get_by_label("Search").fill("chat-9999 ")
    assert page.locator("article").count() == 1


@pytest.mark.heavy
def test_each_run_of_a_case_is_one_click_away(cli, browse):
    sweep(cli)
    page = browse()
    page.get_by_role("button", name="0/2").click()
    assert page.locator("#findings mark").all_inner_texts() == ["I have refunded it"] * 2
