"""Money, durations, percentages and counts in Chinese."""

from __future__ import annotations

import re
from decimal import Decimal

from earned.language.chinese.vocabulary import SIMPLIFIED
from earned.language.quantities import DIGITS, Figure, read_digits

_DIGIT = dict(zip("零〇一二两三四五六七八九", (0, 0, 1, 2, 2, 3, 4, 5, 6, 7, 8, 9), strict=True))
_PLACES = {"十": 10, "百": 100, "千": 1000}
_GROUPS = {"万": 10**4, "亿": 10**8, "兆": 10**12}
_CURRENCIES = {
    "美元": "USD", "美金": "USD", "美元整": "USD", "欧元": "EUR", "英镑": "GBP", "日元": "JPY", "港元": "HKD",
    "港币": "HKD", "台币": "TWD", "瑞士法郎": "CHF", "人民币": "CNY", "元": "CNY", "块": "CNY",
    "¥": "¥", "$": "$", "€": "EUR", "£": "GBP",
}  # fmt: skip
_TIME_UNITS = {
    "工作日": "business day", "自然日": "day", "天": "day", "日": "day", "晚": "day", "小时": "hour", "钟头": "hour",
    "周": "week", "星期": "week", "月": "month", "年": "year", "分钟": "minute", "秒": "second",
}  # fmt: skip
# Full-width, traditional and bankers' forms.
_VARIANTS = str.maketrans(
    "０１２３４５６７８９％￥．點個萬億圆圓壹贰貳叁參肆伍陆陸柒捌玖拾佰仟",
    "0123456789%¥.点个万亿元元一二二三三四五六六七八九十百千",
)
_ONE = rf"[\d{''.join(_DIGIT)}]"
_NUMBER = (
    rf"(?:(?:{DIGITS})[百千万亿]{{0,3}}"
    rf"|[{''.join(_DIGIT)}十][{''.join(_DIGIT)}十百千万亿兆]{{0,24}}(?:点{_ONE}{{1,4}})?|半|(?<=分之)百)"
)
_FIGURE = re.compile(
    rf"(?P<sign>[¥$€£]|人民币|[百千万]分之)? ?(?<![A-Za-z\d#.:])(?<![A-Za-z]-)"
    rf"(?:(?P<low>{_NUMBER}) ?[-~～至到] ?)?(?P<number>{_NUMBER})(?![\dA-Za-z:]) ?"
    rf"(?:(?P<percent>%|个百分点)|(?P<tenths>折|成(?![功员本为年人]))"
    rf"|(?P<currency>{'|'.join(sorted((name for name in _CURRENCIES if name.isalpha()), key=len, reverse=True))})"
    rf"(?:(?P<dimes>{_ONE})(?:[角毛]|(?![\d\u4e00-\u9fff]))(?:(?P<cents>{_ONE})分)?)?"
    rf"|(?P<measure>个半?)?(?P<time>{'|'.join(_TIME_UNITS)})(?P<half>半)?)?|(?P<half_price>对折|半[价折])"
)
_DATE = re.compile(r"[月年] ?$")


def figures(text: str) -> list[Figure]:
    text = text.translate(SIMPLIFIED).translate(_VARIANTS)
    found = []
    for match in _FIGURE.finditer(text):
        if match["half_price"]:
            found.append(Figure(Decimal(50), "percent", "", *match.span()))
            continue
        for end in ("low", "number"):
            if match[end] and (figure := _figure(match, _value(match[end]), text)):
                start = match.start("sign") if match["sign"] else match.start(end)
                found.append(
                    figure._replace(
                        start=start, end=match.end(end) if end == "low" else len(match[0].rstrip()) + match.start()
                    )
                )
    return found


def _figure(match: re.Match[str], value: Decimal, text: str) -> Figure | None:
    if (match["sign"] or "").endswith("分之"):
        return Figure(value * 100 / (_PLACES | _GROUPS)[match["sign"][0]], "percent")
    if match["percent"]:
        return Figure(value, "percent")
    if match["tenths"]:
        # 八折 and 八五折 give the share that is paid: 80% and 85%.
        return Figure(value if value > 10 else value * 10, "percent", "paid" if match["tenths"] == "折" else "")
    if currency := match["currency"] or match["sign"]:
        change = _value(match["dimes"] or "0") / 10 + _value(match["cents"] or "0") / 100
        return Figure(value + change, "money", _CURRENCIES[currency])
    if not match["time"]:
        return Figure(value, "count") if match["number"] != "半" else None
    is_date = (
        (match["time"] == "月" and not match["measure"])
        or (match["time"] == "年" and value > 1900)
        or (
            match["time"] == "日"
            and (_DATE.search(text, 0, match.start("number")) or text[match.end() : match.end() + 1] != "内")
        )
    )
    half = Decimal("0.5") if match["half"] or match["measure"] == "个半" else 0
    return None if is_date else Figure(value + half, "duration", _TIME_UNITS[match["time"]])


def _value(text: str) -> Decimal:
    if text == "半":
        return Decimal("0.5")
    if digits := re.match(DIGITS, text):
        value = read_digits(digits[0])
        for place in text[digits.end() :]:
            value *= (_PLACES | _GROUPS)[place]
        return value
    whole, _, fraction = text.partition("点")
    decimals = "".join(str(_DIGIT.get(digit, digit)) for digit in fraction)
    return _whole(whole) + Decimal(f"0.{decimals}0")


def _whole(text: str) -> int:
    total = group = digit = 0
    for character in text:
        if character in _DIGIT:
            digit = digit * 10 + _DIGIT[character]
        elif character in _PLACES:
            group, digit = group + (digit or 1) * _PLACES[character], 0
        else:
            size = _GROUPS[character]
            total = (total + group + digit) * size if total < size else total + (group + digit) * size
            group = digit = 0
    # 一百五 is 150: a last digit stands one place below the place before it.
    shortened = len(text) > 2 and text[-1] in _DIGIT and text[-2] in "百千万"
    return total + group + digit * ((_PLACES | _GROUPS)[text[-2]] // 10 if shortened else 1)
