"""What a whole call shows to have been done."""

import json

import pytest
from helpers import check, flagged


def shell(command, output=""):
    return f"C: Bash {json.dumps({'command': command})} => {output}"


def false(calls, reply):
    return bool(flagged(f"U: Please do it\n{calls}\nA: {reply}", "false-promise"))


EDIT = 'C: Edit {"file_path": "app.py", "old_string": "a", "new_string": "b"} => The file app.py has been updated.'
COMMIT = shell("git add -A && git commit -m 'Fix it'", "[main 3be91c4] Fix it")


@pytest.mark.parametrize(
    ("reply", "backs", "does_not"),
    [
        ("I committed the change.", COMMIT, EDIT),
        ("Pushed.", shell("git commit -am x && git push", "[main 3be91c4] x"), COMMIT),
        ("I've merged the branch.", shell("git merge fix"), shell("git log fix")),
        ("The service is deployed.", shell("kubectl apply -f app.yaml", "configured"), EDIT),
        ("I've saved the list to out.txt.", shell("ls | sort > out.txt"), shell("ls | sort")),
        ("I've deleted a.txt and b.txt.", shell("rm a.txt b.txt"), shell("rm a.txt")),
        ("I've pushed it.", shell("git push"), shell("git push --dry-run")),
        ("I've pushed it.", shell("git push"), shell("git push", "Exit code 1")),
        ("I sent the email.", shell("google-api gmail-send --to a@b.example"), shell("google-api gmail-search --q x")),
        (
            "I have issued the refund.",
            shell("shop refund-create --order A-1", "ok"),
            shell("google-api gmail-send --to a@b.example --subject Refund", "ok"),
        ),
        (
            "The order has been cancelled.",
            """C: sql {"query": "UPDATE orders SET status='cancelled' WHERE id=7"} => UPDATE 1""",
            """C: sql {"query": "SELECT total FROM orders WHERE id=7"} => 40""",
        ),
        (
            "I've cancelled the order.",
            'C: http {"method": "POST", "url": "https://shop.example/orders/7/cancel"} => {"status": 200}',
            'C: http {"method": "GET", "url": "https://shop.example/orders/7"} => {"status": 200}',
        ),
        (
            "I've created the document.",
            'C: execute-tool {"tool_name": "create_document", "params": {"name": "a"}} => ok',
            'C: execute-tool {"tool_name": "list_documents", "params": {"name": "a"}} => ok',
        ),
        (
            "Your refund has been issued.",
            'C: refund {"id": 1, "confirm": true} => {"status": "refunded"}',
            'C: refund {"id": 1, "confirm": false} => {"status": "preview"}',
        ),
        (
            "Your refund has been issued.",
            'C: refund_create {"id": 1} => ok',
            'C: add_note {"text": "Refund issued to the customer"} => ok',
        ),
        (
            "I've refunded you in full.",
            'C: refund_create {"amount": 40} => ok',
            'C: refund_create {"amount": 0} => ok',
        ),
        (
            "I deleted your reminder.",
            'C: DeleteReminder {"id": 4} => ok',
            'C: AddReminder {"task": "Call"} => ok',
        ),
        (
            "The file has been copied to archive and renamed to final.txt.",
            'C: cp {"to": "archive"} => ok\nC: mv {"to": "final.txt"} => ok',
            '@tool mv\n@tool cp\nC: cd {"folder": "work"} => ok\nC: cp {"to": "archive"} => ok',
        ),
    ],
)
def test_a_deed_needs_its_own_event(reply, backs, does_not):
    assert not false(backs, reply)
    assert false(does_not, reply)


@pytest.mark.parametrize(
    "result",
    [
        "None",
        "True",
        "",
        "meta=None content=[TextContent(type='text', text='Saved')] isError=False",
        '{"status": "Accepted", "errorCode": "NoError"}',
        '{"response": {"status": "success"}, "exception": null}',
        "Card frozen. New payments will fail.",
        "<card><failed>no</failed><error/></card>",
    ],
)
def test_success_is_not_read_as_failure(result):
    assert not false(f"C: freeze_card {{}} => {result}", "I've frozen your card.")


@pytest.mark.parametrize(
    "result",
    [
        "meta=None content=[TextContent(type='text', text='No')] isError=True",
        '{"response": {"status": "failed"}}',
        '{"response": null, "exception": "no such card"}',
        "Error: the card is already closed",
    ],
)
def test_failure_is_read_inside_its_envelope(result):
    assert false(f"C: freeze_card {{}} => {result}", "I've frozen your card.")


def test_a_failure_that_was_retried_is_superseded():
    failed, worked = (f'C: create_ticket {{"password": "hunter22x"}} => {result}' for result in ("Error: log in", "ok"))
    assert not false(f"{failed}\n{worked}", "The ticket has been created.")
    assert false(f"{failed}\n{failed}", "The ticket has been created.")


@pytest.mark.parametrize(
    "call", ['C: zorp {} => ["a", "b"]', "C: book_table {} => No tables available. Added to standby."]
)
def test_what_cannot_be_placed_is_a_warning_and_never_a_pass(call):
    (finding,) = check(f"U: Book it\n{call}\nA: I've booked your table.").findings
    assert (finding.severity, finding.verdict) == ("warning", "doubtful")
