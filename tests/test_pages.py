"""The pages of `check` and `test`. The heavy tests drive Chromium, which they find on PATH."""

import json
import re
import shlex
from pathlib import Path

import pytest
from helpers import LIE, SHOP, TRUTH, chat, write, write_log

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
    assert (page.inner_text("#count"), page.locator("article").count()) == ("10,000 findings in 1 group", 1)
    page.get_by_role("button", name="See all 10,000").click()
    assert page.locator("article").count() == 50
    page.get_by_label("Search").fill("chat-9999 ")
    assert page.locator("article").count() == 1


@pytest.mark.heavy
def test_each_run_of_a_case_is_one_click_away(cli, browse):
    sweep(cli)
    page = browse()
    page.get_by_role("button", name="0/2").click()
    assert page.locator("#findings mark").all_inner_texts() == ["I have refunded it"] * 2


def busy_log():
    """Many of one fault, a few of another, and some honest chats."""
    sums = ({**WRONG_SUM, "id": f"sum-{n}"} for n in range(3))
    lies = ({**LIE, "id": f"lie-{n}", "model": "large", "time": f"2026-03-0{n % 3 + 1}T10:00:00Z"} for n in range(25))
    return write_log(*sums, *lies, FAILED, *[{**TRUTH, "model": "small"}] * 11)


@pytest.fixture
def page(cli, browse):
    cli("check", busy_log(), "--html", "report.html")
    return browse()


@pytest.mark.heavy
def test_the_page_opens_with_what_to_fix_first(page):
    assert page.inner_text(".headline") == (
        "29 of 40 conversations (72%) hold an error. The commonest fault is false-promise, in 26. "
        "The tool most often involved is refund.create, in 26."
    )
    assert [size.split()[0] for size in page.locator(".size").all_inner_texts()] == ["25", "3", "1"]
    tools = page.get_by_role("table", name="By tool").locator("td:first-child").all_inner_texts()
    assert tools == ["refund.create", "order.get"]
    assert page.get_by_role("table", name="By day").get_by_role("row").count() == 5
    clipped = "(parts) => parts.filter((part) => part.clientHeight && part.scrollHeight > part.clientHeight + 4).length"
    assert page.locator(".panels *").evaluate_all(clipped) == 0


@pytest.mark.heavy
def test_a_wrong_number_shows_the_right_one_and_leads_to_it(page):
    page.get_by_label("Search").fill("wrong-number")
    assert page.inner_text("#count") == "3 findings"
    page.get_by_role("button", name="from order.get, total: 49").first.click()
    assert '{"total": 49}' in page.evaluate("document.activeElement.textContent")


@pytest.mark.heavy
def test_evidence_leads_to_its_witness_and_a_list_of_other_calls_leads_nowhere(cli, browse):
    later = "C: order.get {} => open\nA: "
    failed = chat(SHOP + "U: Refund it\nC: refund.create {} => Error: declined\n" + later + "I've refunded it.")
    unpaid = chat(SHOP + "U: Pay for it\n" + later + "The payment has been processed.", id="c2")
    cli("check", write_log(failed, unpaid), "--html", "report.html")
    page = browse()
    assert page.locator("#findings .evidence button").all_inner_texts() == ["refund.create (failed)"]
    assert "transfer_to_human" not in page.inner_text("#findings")
    page.locator("#findings .evidence button").click()
    assert "declined" in page.evaluate("document.activeElement.textContent")


@pytest.mark.heavy
def test_the_address_holds_the_view(page):
    def view():
        rule = page.locator("select[name=rule]").input_value()
        return rule, page.inner_text("#count"), page.locator("dialog[open] h2").all_inner_texts()

    everything = view()
    page.locator("select[name=rule]").select_option("wrong-number")
    page.get_by_role("button", name="sum-1").click()
    opened = ("wrong-number", "3 findings", ["sum-1 (log.jsonl:2)"])
    assert view() == opened
    page.reload()
    assert view() == opened
    page.go_back()
    assert view() == ("wrong-number", "3 findings", [])
    page.go_back()
    assert view() == everything
    page.go_forward()
    page.go_forward()
    shared = page.url
    page.goto("about:blank")
    page.goto(shared)
    assert view() == opened
    page.keyboard.press("Escape")
    page.wait_for_url(lambda address: "open=" not in address)
    page.goto(shared + "x&open=99999&rule=gone")
    assert page.inner_text("#count") == "0 findings"


@pytest.mark.heavy
def test_the_filters_are_two_keys_away(page):
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    assert page.evaluate("document.activeElement.form.id") == "filters"


@pytest.mark.heavy
@pytest.mark.parametrize("width", [1200, 360])
def test_in_a_long_chat_the_statement_and_its_verdict_are_in_view(cli, browse, width):
    filler = "Thank you for waiting.\\n" * 80
    chatter = "U: Hello?\nA: Hello.\n" * 40
    script = f"{SHOP}{chatter}U: Refund it\nA: {filler}Your refund has been issued.\\n{filler}\n{chatter}"
    cli("check", write_log(chat(script)), "--html", "report.html")
    page = browse(width)
    page.locator(".place button").first.click()
    verdict, mark = (page.locator(part).bounding_box() for part in ("#detail-verdict", "dialog mark"))
    assert "no successful call" in page.inner_text("#detail-verdict")
    assert 0 < verdict["y"] < verdict["y"] + verdict["height"] < mark["y"] < 700


@pytest.mark.heavy
def test_on_a_phone_no_figure_is_out_of_sight(cli, browse):
    for make_page in (lambda: cli("check", busy_log(), "--html", "report.html"), lambda: sweep(cli)):
        make_page()
        edges = browse(360).evaluate(
            "[...document.querySelectorAll('td *')].map((e) => e.getBoundingClientRect().right)"
        )
        assert 100 < max(edges) <= 360


@pytest.mark.heavy
def test_the_page_gives_a_command_that_dismisses(cli, page):
    page.get_by_text("Dismiss").first.click()
    program, *arguments = shlex.split(page.locator(".command code").nth(1).inner_text())
    assert (program, cli(*arguments).code) == ("earned", 0)
    assert "25 more findings dismissed" in cli("check", "log.jsonl").out
