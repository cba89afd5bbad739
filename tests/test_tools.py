import pytest

from earned.config.settings import ToolSettings
from earned.evidence.tools import profile
from earned.formats.tool_lists import read_tools


def infer(name, description="", **hints):
    (tool,) = read_tools([{"name": name, "description": description, "annotations": hints}])
    return profile(tool, ToolSettings())


@pytest.mark.parametrize(
    ("writer", "action", "reader"),
    [
        ("refund_create", "refund", "refund_status"),
        ("policy.cancel", "cancel", "policy.get"),
        ("scheduleVisit", "book", "getScheduledVisits"),
        ("mcp__mail__send_message", "send", "mcp__mail__list_messages"),
        ("wire-funds", "pay", "check-refund-eligibility"),
        ("UpdateStatus", "update", "TransferHistory"),
        ("取消订单", "cancel", "查询订单"),
    ],
)
def test_names_tell_writes_from_lookups(writer, action, reader):
    assert (infer(writer).effect, infer(reader).effect) == ("write", "read")
    assert action in infer(writer).actions


def test_a_description_settles_a_name_that_does_not():
    assert infer("op_17").effect == "unknown"
    assert infer("op_17", "Cancels a lease.").actions == {"cancel"}
    assert infer("op_17", "Looks up a lease.").effect == "read"


def test_mcp_hints_come_first():
    assert infer("cancel_preview", readOnlyHint=True).effect == "read"
    assert infer("op_17", destructiveHint=False).effect == "write"


def test_a_draft_is_not_sent():
    assert "send" in infer("mail.create").actions
    assert "send" not in infer("mail.drafts.create").actions
