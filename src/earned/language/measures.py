"""Units of measurement, and states that exclude each other. A text may mix languages, so each table holds them all."""

from __future__ import annotations

import re
from typing import NamedTuple

from earned.language.lexicon import table


class Unit(NamedTuple):
    dimension: str
    size: float
    offset: float = 0.0


_SIZES: dict[str, dict[str, float]] = {
    "length": {
        "km kilometer kilometers kilometre kilometres 公里 千米": 1000,
        "mi mile miles 英里": 1609.344,
        "m meter meters metre metres 米": 1,
        "cm centimeters centimetres 厘米": 0.01,
        "mm 毫米": 0.001,
        "ft feet foot 英尺": 0.3048,
        "inch inches 英寸": 0.0254,
    },
    "area": {"m² sqm 平方米 平米": 1, "ft² sqft 平方英尺": 0.3048**2, "acre acres": 4046.86, "hectare hectares": 1e4},
    "mass": {"kg kilo kilos kilogram kilograms 公斤 千克": 1, "lb lbs 磅": 0.45359, "g grams 克": 0.001, "oz": 0.02835},
    "volume": {"l liter liters litre litres 升 公升": 1, "gal gallon gallons 加仑 加侖": 3.78541, "ml 毫升": 0.001},
    "speed": {"km/h kph kmh": 1, "mph": 1.609344, "m/s": 3.6, "knots": 1.852},
    "pressure": {"psi": 6.89476, "bar": 100, "kpa": 1},
    "data": {"b byte bytes 字节": 1, "kb kib": 1024, "mb mib": 1024**2, "gb gib": 1024**3, "tb tib": 1024**4},
}
UNITS = {
    name: Unit(dimension, size)
    for dimension, sizes in _SIZES.items()
    for names, size in sizes.items()
    for name in names.split()
}
UNITS |= dict.fromkeys(["°c", "℃", "celsius", "摄氏度"], Unit("temperature", 1))
UNITS |= dict.fromkeys(["°f", "℉", "fahrenheit", "华氏度"], Unit("temperature", 5 / 9, 32))
_SQUARED = {name: Unit("area", unit.size**2) for name, unit in UNITS.items() if unit.dimension == "length"}
UNITS |= {f"{square} {name}": unit for square in ("square", "sq") for name, unit in _SQUARED.items() if name.isascii()}
_NAMES = "|".join(map(re.escape, sorted(UNITS, key=len, reverse=True)))
_AFTER_NUMBER = re.compile(rf" ?(?:degrees )?({_NAMES})(?![a-z/])", re.I)
_ANYWHERE = re.compile(rf"(?<![a-z])({_NAMES})(?![a-z/])", re.I)


def unit_at(text: str) -> Unit | None:
    """The unit with which the text begins."""
    found = _AFTER_NUMBER.match(text)
    return UNITS.get(found[1].lower()) if found else None


def name_of(unit: Unit) -> str:
    return next(name for name, known in UNITS.items() if known == unit)


def units_in(text: str) -> set[Unit]:
    """A single letter is too often something else."""
    names = (name.lower() for name in _ANYWHERE.findall(text))
    return {UNITS[name] for name in names if name in UNITS and (len(name) > 1 or not name.isascii())}


def in_other_units(value: float, unit: Unit) -> list[float]:
    base = (value - unit.offset) * unit.size
    found = [base / other.size + other.offset for other in set(UNITS.values()) if other.dimension == unit.dimension]
    # A kilobyte is as often a thousand bytes.
    return found + [value * 1000.0**power for power in (-2, -1, 1, 2, 3)] * (unit.dimension == "data")


# Each row is a family, in which a bar parts the states.
_FAMILIES = table("""
order: pending processing preparing unfulfilled placed confirmed packed 待发货 未发货 备货中 处理中
  | shipped dispatched in.transit on.(?:its|the).way out.for.delivery 已发货 已寄出 运输中 派送中
  | delivered arrived 已签收 已送达 | cancell?ed voided 已取消
ticket: open opened unresolved in.progress 未解决 处理中 | closed resolved solved 已关闭 已解决
bill: unpaid overdue outstanding past.due 未支付 未付 未缴 逾期 | paid settled 已支付 已付 已缴
stock: in.stock 有货 现货 | out.of.stock sold.out 缺货 无货 售罄
request: pending under.review awaiting 审核中 待审 | approved accepted granted 已通过 已批准
  | rejected declined denied 已拒绝 驳回 未通过
flight: on.time on.schedule 准点 正点 | delayed 延误 晚点 | cancell?ed 已取消
plan: active 有效 生效中 | expired inactive lapsed suspended 已过期 已失效
sky: sunny clear.skies 晴 | rainy raining rain showers 雨 | cloudy overcast 多云 阴天 | snowy snowing snow 雪
lock: locked 已上锁 已锁 | unlocked 未锁
check: valid | invalid
service: healthy online 在线 | unhealthy offline 离线
work: succeeded completed successful success 已完成 | failed 失败 | running queued 运行中
""")


class State(NamedTuple):
    family: str
    pattern: re.Pattern[str]


STATES = [
    State(family, re.compile(rf"(?<![a-z])(?:{'|'.join(words.split())})(?![a-z])"))
    for family, row in _FAMILIES.items()
    for words in " ".join(row).split(" | ")
]
