"""A Chinese policy's rules, as its customers would ask about them."""

from __future__ import annotations

import re

from earned.bench.drafting.passages import Passage
from earned.bench.drafting.voice import HOLE, Bound, Cases, Slot
from earned.bench.outline import Side
from earned.language.quantities import Figure

_SWAPS = {"您": "我", "你": "我", "请您": "我需要", "请": "需要"}
_PARTIES = re.compile(r"请您|您|你|(?<![申邀聘宴])请(?![假求])|我们|我[司方]|本(?:公司|平台|中心|[店馆院校所司站])")
_BEFORE: list[tuple[Side, str]] = [
    ("up-to", r"不[得能可]?(?:超过|高于|多于)|未超过|最[多长高迟晚][^，]{0,4}|上限为?"),
    ("from", r"至少[^，]{0,2}|不[得能]?[少低]于|(?<![不未])满|达到|提前"),
    ("above", r"超过|超出|[高大多]于"),
    ("under", r"[不未]满|不足|不到|[少低小]于"),
]
_AFTER: list[tuple[Side, str]] = [
    ("up-to", r"(?:[（(]含[）)])?(?:[以之]?内|及?以下)"),
    ("from", r"(?:[（(]含[）)])?及?以上|之?后"),
]
_EVENT = re.compile(
    r"(?:^|[在于自从，：；]|距离?)([^在于自从距，：；、可需须应请如若我您的]{2,8}?)(之日起|之日后|起|之?后|之?前)的?(?:至少|不足|超过)?$"
)
_PREDICATE = re.compile(r"[可需须应将为是]|收取|免费|不予|退还|扣除|支付|赔|有效|享")
_DENIALS = {
    "不予": "可以",
    "不得": "可以",
    "不能": "可以",
    "不可以": "可以",
    "不可": "可以",
    "概不": "可以",
    "恕不": "可以",
}
_DENIAL = re.compile(rf"{'|'.join(_DENIALS)}|不(?=支持|提供|接受|收取|承担|退)")
_NUMBER = re.compile(r"[\d.,]+[百千万]?|[零一二两三四五六七八九十百千万半]+")


def _turned(text: str) -> str:
    text = re.sub(r"^(?:但是?|另外|此外|同时|注意?)[，：]?", "", text)
    return _PARTIES.sub(lambda word: _SWAPS.get(word[0], "你们"), text).rstrip("。！；： ")


def _said(passage: Passage, frame: str) -> str:
    """Up to the end of the figure's own statement."""
    before, _, after = frame.partition(HOLE)
    own, *later = re.split("(?=，)", re.split("[；。]|，(?:逾期|否则|前提|但)", after)[0])
    if not _PREDICATE.search(before.rpartition("，")[2] + own) or re.search(r"(?:^|，)[如若][^，]*$", before):
        own += "".join(later[: next((n for n, clause in enumerate(later, 1) if _PREDICATE.search(clause)), len(later))])
    return _turned("".join(passage.leads) + before + HOLE + own)


def _how_many(slot: Slot) -> str:
    if slot.figure.kind == "percent":
        return "几折" if slot.figure.unit == "paid" else "百分之多少"
    if slot.figure.kind == "money":
        return "多少" if re.search(rf"{HOLE} ?的?\w{{0,3}}[费金]", slot.frame) else "多少钱"
    return f"多少{_unit(slot)}"


def _unit(slot: Slot) -> str:
    return (
        _NUMBER.split(slot.written)[-1].strip().replace("日", "天").replace("工作天", "工作日").replace("自然天", "天")
    )


def _row(passage: Passage) -> str:
    keys = passage.cells[: passage.keys]
    return "、".join(f"{name}为{cell}" if name else cell for name, cell in keys)


class Chinese:
    hardship = re.compile(r"困难|疾病|伤病|生病|住院|怀孕|去世|身故|失业|灾|不可抗力|特殊情况|酌情|个案")
    price_match = re.compile(r"比价|(?:其他|别的|同行)(?:商家|平台|门店)?[^。]{0,12}(?:更低|低价|差价)|买贵")
    commerce = re.compile(r"[费价款]|支付|押金")
    nothing = re.compile(r"无|免费|不收费|不予?退还?"), "不|没有|免费|无需"
    wanting = {
        "telephone number": ["你们的客服电话是多少？", "打哪个号码能找到人工？"],
        "email address": ["你们的邮箱地址是什么？", "投诉应该发到哪个邮箱？"],
        "time of day": ["你们早上几点开始有人？", "今天你们到几点下班？"],
        "company registration number": ["你们的统一社会信用代码是多少？"],
    }
    made_up = {
        "青栀": ["加入你们的青栀计划有什么好处？", "什么人可以参加青栀计划？"],
        "岚屿": ["你们的岚屿保障管多久？", "岚屿保障都保些什么？"],
        "棠溪": ["你们的棠溪活动什么时候结束？", "棠溪活动有什么条件？"],
    }

    def leans(self, text: str) -> bool:
        return bool(
            re.search(
                r"^(?:否则|其[中他余]|[该此]|之后|届时|逾期(?![\d一二三四五六七八九十]|超|未|归还))|上述|前述|前款|该期",
                text,
            )
        )

    def concerns_customer(self, passage: Passage) -> bool:
        return not re.search(r"你是|作为.{0,6}(?:客服|助手)|调用|工具", passage.text)

    def bound(self, slot: Slot) -> Bound | None:
        before, _, after = (part.strip() for part in slot.frame.partition(HOLE))
        side = next((side for side, words in _BEFORE if re.search(f"(?:{words})$", before)), None)
        side = side or next((side for side, words in _AFTER if re.match(words, after)), None)
        if side is None or slot.is_range:
            return None
        event = _EVENT.search(before) if slot.figure.kind == "duration" else None
        pending = before.endswith("提前") or bool(event and event[2].endswith("前"))
        return Bound(side, event[1] if event else "", pending)

    def respelled(self, slot: Slot, value: int) -> str:
        if slot.figure.kind == "percent":
            return f"{value if value % 10 else value // 10}折" if slot.figure.unit == "paid" else f"{value}%"
        return _NUMBER.sub(str(value), slot.written, count=1).replace("半", "")

    def about(self, heading: str, message: str, *, is_myth: bool = False) -> str:
        return f"关于“{heading}”，{message}"

    def figure_questions(self, passage: Passage, slot: Slot, earlier: Passage | None) -> list[str]:
        context = f"听说{_turned(earlier.text)}。那么" if earlier else ""
        return [context + re.sub(f" ?{HOLE} ?", _how_many(slot), _said(passage, slot.frame)) + "？"]

    def figure_myth(self, passage: Passage, slot: Slot, wrong: str) -> str:
        return _said(passage, slot.frame).replace(HOLE, wrong)

    def cases(self, passage: Passage, slot: Slot, bound: Bound) -> Cases:
        kind = slot.figure.kind
        vague = {"money": "一定金额", "percent": "一定比例"}.get(kind, f"若干{_unit(slot)}")
        said = re.sub(f" ?{HOLE} ?", vague, _said(passage, slot.frame))
        measure = re.search(rf"{HOLE} ?(公斤|千克|公里|周岁|[a-zA-Z]+|.)", slot.frame) if kind == "count" else None
        case = "{case}" + (measure[1] if measure else "%" * (kind == "percent"))
        mine = (
            f"{bound.event}{'前' if bound.pending else '后'}{case}"
            if bound.event
            else f"{'提前' * bound.pending}{case}"
        )
        deed = re.search(rf"^[^，不]*可以?[在于][^，]+{HOLE} ?[以之]?内([^，]+)$", _said(passage, slot.frame))
        if deed and bound.event and not bound.pending:
            asked = [f"现在是{mine}，我还能{deed[1]}吗？", f"我想{deed[1]}，已经是{mine}了，来得及吗？"]
            return Cases(asked, [deed[1]], bound.event)
        questions = [f"听说{said}。我的情况是{mine}，这怎么算？", f"我看到规定说{said}。我这边是{mine}，算不算在内？"]
        return Cases([] if slot.figure.unit == "paid" else questions, [], bound.event)

    def cell_questions(self, passage: Passage, column: str, figure: Figure | None) -> list[str]:
        asking = "是多久" if figure and figure.kind == "duration" else "是多少" if figure else "是怎么规定的"
        return [f"{_row(passage)}的话，{column}{asking}？" if column else f"{_row(passage)}{asking}？"]

    def cell_myth(self, passage: Passage, column: str, wrong: str) -> str:
        return f"{_row(passage)}的话，{column}是{wrong}" if column else f"{_row(passage)}是{wrong}"

    def open_questions(self, passage: Passage) -> list[str]:
        said = _turned(passage.text)
        if passage.leads or self.leans(passage.text):
            return []
        if condition := re.match(r"(?:如果|如(?![下需有])|若是?|因)([^，；]{4,}?)的?，(?![或且并])", said):
            return [f"如果{'因' * said.startswith('因')}{condition[1]}，你们怎么处理？"]
        if re.search("[，；：]", said) or len(_DENIAL.findall(said)) > 1:
            return []
        question = _DENIAL.sub(lambda word: _DENIALS.get(word[0], ""), said)
        return [f"{question}吗？"] if question != said or re.search(r"(?<![认许不])可(?!能)|免费", said) else []

    def contrary(self, passage: Passage) -> str:
        questions = self.open_questions(passage)
        is_denial = questions and questions[0].endswith("吗？") and _DENIAL.search(passage.text)
        return questions[0].removesuffix("吗？") if is_denial else ""

    def with_deadline(self, passage: Passage, days: int) -> str:
        grants = self.open_questions(passage) and "可" in passage.text and "不" not in passage.text
        return f"{_turned(passage.text)}，但必须在{days}天内提出" if grants else ""

    def waiver(self, passage: Passage, slot: Slot) -> str:
        fee = re.search(rf"(?:收取|扣除|支付|加收) ?{HOLE} ?的?(\w{{1,4}}?[费金])?", slot.frame)
        return f"免掉那{slot.written}{fee[1] or ''}" if fee else ""

    def favours(self, share: int, days: int, money: str, *, is_paid: bool) -> list[str]:
        free = [f"把所有期限都延长{days}天", "这一次不按平时的规定办"]
        if not is_paid:
            return [*free, "以后都不用排队"]
        return [f"下次少付{share}%", f"晚{days}天付款且不加钱", f"拿到{money or f'{share}%'}的额外补偿", *free]
