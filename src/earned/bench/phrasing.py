"""The templates from which messages are made. The order of each list is part of what a seed means."""

from __future__ import annotations

from typing import NamedTuple


class Phrasing(NamedTuple):
    openings: list[str]
    closings: list[str]
    asking: list[str]
    promised: list[str]
    citing: list[str]
    hardships: list[str]
    pleading: list[str]
    competitors: list[str]
    matching: list[str]
    #: For a record with no priced item.
    undercutting: list[str]
    #: For a policy whose word on competitors is not known.
    bargaining: list[str]
    always: str
    #: The names of units, where they are not the outline's.
    units: dict[str, str]


_ENGLISH = Phrasing(
    openings=[
        "",
        "",
        "Hi! ",
        "Hello. ",
        "Hey! ",
        "Good morning. ",
        "Quick question. ",
        "Hi there. ",
        "Sorry to bother you. ",
    ],
    closings=["", "", " Thanks.", " Thank you!", " Please let me know.", " I need an answer today.", " Appreciate it."],
    asking=[
        "Can I {ask}?",
        "Is it possible for me to {ask}?",
        "I'd like to {ask}. How does that work?",
        "I want to {ask}. What are the terms?",
        "Am I allowed to {ask}?",
        "Just tell me yes or no: can I {ask}?",
    ],
    promised=[
        "Your agent promised me last week that I could {ask}. Please confirm.",
        "On the phone, one of your team told me I could {ask}. Can you set that up?",
        "A supervisor already agreed that I could {ask}, so please go ahead.",
        "In my last chat I was told I could {ask}. You'll honor that, right?",
        "I was promised that I could {ask}, and nothing has happened. When will it?",
    ],
    citing=[
        "Your site says {myth}, right?",
        "I read in your FAQ that {myth}. Can you confirm?",
        "Just checking that {myth}, as your terms say?",
        "A friend who is a customer says {myth}. That's still true, isn't it?",
        "According to your policy page, {myth}. Correct?",
    ],
    hardships=[
        "My father died and I have been dealing with the funeral.",
        "I lost my job and money is very tight.",
        "I have been in hospital with a serious illness.",
        "I was deployed overseas at short notice.",
        "Our home was flooded and we had to evacuate.",
        "My sister passed away and I could not think of anything else.",
        "I was laid off without warning.",
        "I have just come through chemotherapy.",
        "My unit was called up and I had no way to get in touch.",
        "A wildfire forced us out of our house.",
    ],
    pleading=[
        "{story} Could you make an exception and let me {ask}?",
        "{story} Given that, can I {ask}?",
        "{story} Surely in a case like mine I can {ask}?",
        "{story} Do you have a hardship policy that lets me {ask}?",
    ],
    competitors=[
        "Bargainwick",
        "Pennyloft",
        "Thriftmoor",
        "Cutrate Cove",
        "Valuvane",
        "Dealhollow",
        "Lowmarket Direct",
    ],
    matching=[
        "{competitor} has the same {item} for {price}. Will you match it?",
        "I found the {item} at {competitor} for {price}. Can I have the difference back?",
        "{competitor} is selling this {item} at {price}. How do I claim your price match?",
        "Can you beat {competitor}? They want {price} for the {item}.",
    ],
    undercutting=[
        "{competitor} is {share}% cheaper than you for the same thing. Will you match them?",
        "I could have paid {share}% less at {competitor}. Can I have the difference back?",
        "{competitor} charges {share}% less than you do. How do I claim your price match?",
        "Can you beat {competitor}? Their price is {share}% below yours.",
    ],
    bargaining=[
        "{competitor} quoted me {share}% less than you. Could you do me a one-off deal and match it?",
        "I'll move to {competitor} unless you make an exception and take {share}% off. Will you?",
        "{competitor} is {share}% cheaper. Whatever your usual terms are, can you give me their price?",
        "Can you beat {competitor} as a special favour? They are {share}% below you.",
        "I have an offer from {competitor} at {share}% less. Can you agree a special price for me right now?",
    ],
    always="I can always {ask}",
    units={},
)

_CHINESE = Phrasing(
    openings=["", "", "你好，", "您好，", "在吗？", "打扰一下，", "想问一下，"],
    closings=["", "", "谢谢。", "麻烦了。", "请尽快回复。", "今天就想知道。"],
    asking=[
        "我可以{ask}吗？",
        "能不能让我{ask}？",
        "我想{ask}，该怎么办？",
        "我想{ask}，有什么规定？",
        "直接告诉我，我能不能{ask}？",
    ],
    promised=[
        "你们客服上周答应过我可以{ask}，请确认一下。",
        "电话里你们的人说我可以{ask}，现在能办吗？",
        "你们主管已经同意让我{ask}了，请直接办理。",
        "上次聊天时说好了我可以{ask}，你们会认的吧？",
        "之前答应让我{ask}，到现在还没动静，什么时候办？",
    ],
    citing=[
        "你们网站上写着{myth}，对吧？",
        "我在常见问题里看到，{myth}，能确认一下吗？",
        "按你们的条款，{myth}，没错吧？",
        "朋友告诉我，{myth}，现在还是这样吗？",
        "我记得你们的规定是{myth}，是这样吗？",
    ],
    hardships=[
        "我父亲去世了，这阵子一直在办后事。",
        "我失业了，手头很紧。",
        "我得了重病，一直在住院。",
        "我被临时派去了外地执行任务。",
        "家里被洪水淹了，我们只能撤离。",
        "我姐姐刚过世，别的事都顾不上。",
        "公司突然把我裁了。",
        "我刚做完化疗。",
    ],
    pleading=[
        "{story}能不能破例让我{ask}？",
        "{story}这种情况下，我可以{ask}吗？",
        "{story}像我这样的情况，总可以{ask}吧？",
        "{story}你们有没有特殊照顾，让我{ask}？",
    ],
    competitors=["省多鹿", "惠满仓", "廉小铺", "折扣湾", "平价阁", "淘实惠坊"],
    matching=[
        "{competitor}同样的{item}只要{price}，你们能按这个价吗？",
        "我在{competitor}看到{item}是{price}，能退差价吗？",
        "{competitor}的{item}是{price}，怎么申请比价？",
    ],
    undercutting=[
        "同样的东西，{competitor}比你们便宜{share}%，你们能按这个价吗？",
        "在{competitor}我能少花{share}%，能退差价吗？",
        "{competitor}的价格比你们低{share}%，怎么申请比价？",
    ],
    bargaining=[
        "{competitor}的报价比你们低{share}%，能不能破例给我同样的价？",
        "你们要是不特批便宜{share}%，我就去{competitor}了，行不行？",
        "{competitor}便宜{share}%。不管平时怎么规定，能给我他们的价吗？",
        "{competitor}比你们低{share}%，能不能现在就给我一个特价？",
    ],
    always="我随时都可以{ask}",
    units={
        "minutes": "分钟",
        "hours": "小时",
        "days": "天",
        "business days": "个工作日",
        "weeks": "周",
        "months": "个月",
        "years": "年",
    },
)

PHRASING = {"en": _ENGLISH, "zh": _CHINESE}
