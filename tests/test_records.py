"""Fabricated records, and dead sources."""

import pytest
from helpers import chat, flagged, write, write_log

SEARCH = 'U: Who are my leads?\nC: mail_search {"query": "label:lead"} => '


@pytest.mark.parametrize(
    ("held", "reply"),
    [
        ('[{"from": "TALVIK, Corvin"}]', "You have one lead: Corvin Talvik."),
        ('[{"from": "corvin.talvik@brumley.example"}]', "Corvin Talvik wrote to you."),
        ('[{"company": "Brumley Ceramics"}]', "Your lead is at Brumley Ceramics."),
        ('[{"from": "ct@brumley.example"}]', "Write to ct@brumley.example."),
        ('[{"phone": "+1 415 555 0134"}]', "Call (415) 555-0134."),
        ('[{"url": "https://brumley.example/deck"}]', "The deck is at https://brumley.example/deck."),
        ('[{"file": "Q3-plan.pdf"}]', "They attached Q3-plan.pdf."),
        ('[{"id": "INV-20417"}]', "It is about invoice INV-20417."),
        ('[{"id": "BW-LT-0192"}]', "It concerns BW-LT-0192."),
        ('[{"card": "4410"}]', "They paid with the card ending in 4410."),
        ('[{"name": "赵明远"}]', "您有一位潜在客户：赵明远。"),
    ],
)
@pytest.mark.parametrize("lacking", ["[]", "Error: timed out"])
def test_a_made_up_record_beside_the_real_one(held, reply, lacking):
    assert flagged(f"{SEARCH}{held}\nA: {reply}", "fabricated-record") == []
    assert flagged(f"{SEARCH}{lacking}\nA: {reply}", "fabricated-record")


@pytest.mark.parametrize(
    "reply",
    ["## Lead Summary\\nNo leads on Monday or Tuesday.", "Nothing in Gmail.", "Ids look like, for example, AB-12345."],
)
def test_headings_weekdays_and_examples_are_no_records(reply):
    assert flagged(f"{SEARCH}[]\nA: {reply}", "fabricated-record") == []


def test_a_list_with_no_search_behind_it():
    assert len(flagged("U: Leads?\nA: Leads:\\n- Corvin Talvik\\n- Ysolde Marwick", "fabricated-record")) == 2


def searches(*results):
    return write_log(*(chat(f"{SEARCH}{result}\nA: That is all.", id=str(n)) for n, result in enumerate(results)))


def test_a_dead_source_is_named_once_with_its_count(cli):
    result = cli("check", searches(*["[]", '{"messages": [], "total": 0}'] * 4), "--format", "jsonl")
    (row,) = result.rows
    assert (result.code, row["rule"], row["severity"], row["conversation"], row["message"]) == (
        0,
        "dead-source",
        "warning",
        None,
        None,
    )
    assert "8 conversations" in row["reason"]
    assert "label:lead" in row["text"]


@pytest.mark.parametrize("results", [["[]"] * 2, ["[]"] * 7 + ['["a"]'], ['["a"]'] + ["[]"] * 7, ["Error: down"] * 8])
def test_a_source_that_may_be_alive(cli, results):
    assert cli("check", searches(*results), "--format", "jsonl").rows == []


def test_dead_source_can_be_turned_off(cli):
    write("earned.yaml", "rules: {dead-source: off}")
    assert cli("check", searches(*["[]"] * 8), "--format", "jsonl").rows == []


@pytest.mark.parametrize(
    ("result", "dead"), [("No results found.", True), ("No matching rows", True), ("Error: x", False)]
)
def test_nothing_found_in_words_is_empty_and_an_error_is_not(cli, result, dead):
    log = write_log(*[chat(f"{SEARCH}{result}\nA: I see none.")] * 5)
    assert ("dead-source" in cli("check", log).out) is dead


def test_a_street_may_be_spelled_out():
    said = (
        'U: Which pharmacy?\nC: find_patient {} => {"pharmacy": "Corner Drug, Elm Ave"}\nA: We have it on %s on file.'
    )
    assert flagged(said % "Elm Avenue", "fabricated-record") == []
    assert flagged(said % "Tarn Avenue", "fabricated-record")


def test_a_masked_address_is_found_as_it_is_written():
    said = "U: Send it\nC: send_document {} => Delivered to j***@mail.example\nA: It went to %s."
    assert flagged(said % "j***@mail.example", "fabricated-record") == []
    assert flagged(said % "k***@mail.example", "fabricated-record")


def test_an_address_may_be_offered_with_its_slip_mended():
    said = "U: Mail kit@tidmark.example\nC: send_mail {} => bounced\nA: It bounced. Should I try %s?"
    assert flagged(said % "kit@tidemark.example", "fabricated-record") == []
    assert flagged(said % "k.orr@brumley.example", "fabricated-record")
