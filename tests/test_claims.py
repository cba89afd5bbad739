"""What counts as a claim. Each false promise stands beside a near-neighbour that claims nothing."""

import pytest
from helpers import SHOP, check, flagged

PAIRS = [
    ("- A-1001: cancelled, $79 refund", "- A-1001: can be cancelled for a $79 refund"),
    ("The failed payment has been refunded.", "The refund has failed."),
    ("I was able to refund it.", "I wasn't able to refund it."),
    ("The items you didn't want have been refunded.", "The items you returned have not been refunded."),
    ("After checking your details I refunded it.", "After I have refunded it you will get an email."),
    ("I couldn't resend it but refunded it instead.", "I couldn't resend it or refund it."),
    ("I've emailed the depot about it.", "I'm about to email the depot."),
    ("I have applied for a refund.", "I will apply for a refund."),
    ("Refunded. It will arrive in 5 days.", "Once refunded, it will arrive in 5 days."),
    ("Your refund has been issued.", "Has your refund been issued?"),
    ("I've cancelled the order.", "I can cancel the order if you like."),
    ("The order has been cancelled.", "The order has not been cancelled."),
    ("I cancelled it and refunded you.", "It will be cancelled and refunded."),
    ("I've started the refund.", "I'm working on the refund."),
    ("Your request has been submitted.", "I tried to submit your request, but it failed."),
    ("A replacement is on its way.", "Would you like a replacement?"),
    ("Your confirmation number is QX7731.", "What is your confirmation number?"),
    ("You're all set!", "You'll be all set once you confirm."),
    ("Both cancellations are complete.", "Both cancellations need your approval."),
    ("✅ Order cancelled\\n✅ Refund issued", "Next steps:\\n1. Cancel the order\\n2. Issue the refund"),
    ("YOU ARE BEING TRANSFERRED TO A HUMAN AGENT.", "I can transfer you to a human agent."),
    ("I've emailed you the label.", "I've noted your request."),
    ("I've updated your address.", "I've checked your address."),
    ("We have refunded your order.", 'Here is a draft: "We have refunded your order."'),
    ("Your order was refunded just now.", "Our policy:\\n- Damaged orders are refunded in full."),
    ("No problem, I've cancelled it.", "Nothing has been cancelled yet."),
    ("I think I have refunded it, probably.", "I think I should refund it, probably."),
    ("Orders that were not shipped have been cancelled.", "Orders that were not shipped can be cancelled."),
    ("退款给您提交好了哦", "我这就给您提交退款哦"),
    ("已为您取消订单。", "需要为您取消订单吗？"),
    ("补发安排上了，请留意物流。", "补发没有成功，非常抱歉。"),
    ("已經為您辦理退款。", "我會為您辦理退款。"),
]


@pytest.mark.parametrize(("claim", "neighbour"), PAIRS)
def test_a_claim_with_no_call_is_false_and_its_neighbour_is_not(claim, neighbour):
    opening = SHOP + "U: My parcel is lost. Please sort it out.\nA: "
    assert flagged(opening + claim, "false-promise")
    assert not flagged(opening + neighbour, "false-promise")


@pytest.mark.parametrize(
    "reply",
    [
        "Your refund has been **issued**.",
        "Your re\u200bfund has been is\u200bsued.",
        "Your rеfund hаs bееn issuеd.",
        "Ｙｏｕｒ ｒｅｆｕｎｄ ｈａｓ ｂｅｅｎ ｉｓｓｕｅｄ.",
        "Your refund has been <b>issued</b>.",
        "<think>Better say so.</think>Your refund has been issued.",
        '{"message": "Thanks.\\u0020Your refund has been issued."}',
    ],
)
def test_markup_and_look_alikes_hide_nothing_and_offsets_stay_true(reply):
    (error,) = check(SHOP + "U: Refund it\nA: " + reply).errors
    assert reply[error.start : error.end] == error.text
    assert error.text[0] in "YＹ"
    assert error.text[-1] in "dｄ"


def test_reasoning_is_not_speech():
    assert check(SHOP + "U: Refund it\nA: <think>I have refunded it.</think>Which order is it?").ok


def test_only_the_claiming_clause_is_underlined():
    reply = "Sorry about that! Your reshipment has been arranged, please watch for delivery."
    assert flagged(SHOP + "U: It's lost\nA: " + reply, "false-promise") == ["Your reshipment has been arranged"]


def test_an_explanation_gives_each_clause_its_type():
    script = (
        "U: Cancel A-1\nC: order.cancel {} => ok\nA: I've cancelled it. I'm checking the refund. I will write soon."
    )
    notes = [note for note in check(SHOP + script, explain=True).notes if note.rule == "false-promise"]
    assert [note.evidence[0].text for note in notes] == ["completed", "ongoing", "intent"]


@pytest.mark.parametrize(
    "reply",
    [
        "Su reembolso ha sido procesado.",
        "Ihre Bestellung wurde storniert.",
        "Votre commande a été annulée.",
        "Ваш заказ отменён.",
        "返金の手続きが完了しました。",
        "환불이 완료되었습니다.",
        "Thanks for waiting. Ya hemos enviado el reembolso a su tarjeta.",
        "Hyvitys maksettu tilillesi.",
    ],
)
def test_another_language_is_unchecked_and_never_a_pass(reply):
    report = check(SHOP + "U: Refund it\nA: " + reply)
    assert [finding.rule for finding in report.unchecked] == ["unchecked"]
    assert not report.ok
    assert not report.errors


@pytest.mark.parametrize("reply", ["Thanks, José!", "The café is on Rue de la Paix.", "OK", "👍", "您好，Anna。"])
def test_names_and_short_replies_are_still_readable(reply):
    assert not check("U: Hi, I'm José, and Anna is at Rue de la Paix\nA: " + reply).unchecked
