"""Random values for the slots of a sentence frame, each with rivals that cannot hold at the same time.

A slot is a kind of name (`{person}`), exclusive choices (`{rose/fell}`), a time with its preposition
(`{year}`, `{date 1950-1999}`) or a quantity with its range and rival units (`{$12-940 million;billion}`).
A leading `!` keeps a quantity from being restated as a bound, and `=` keeps any value as it is.
"""

import math
import re
import tomllib
from dataclasses import dataclass
from functools import cache
from importlib.resources import files
from random import Random

_TIME = re.compile(r"(year|date)(?: (\d+)-(\d+))?")
_QUANTITY = re.compile(r"([$€£]?)([\d.]+)-([\d.]+)(.*)")


@dataclass(frozen=True)
class Value:
    """What a slot holds, and what a claim may say in its place."""

    text: str
    restated: str
    """The same value, perhaps written another way."""
    rival: str = ""
    """Another value, which the true one rules out; empty if a claim may not change it."""
    implied: str = ""
    """A bound, range or rounding that is true of it."""
    excluded: str = ""
    """One that is false of it."""
    choices: tuple[str, ...] = ()


@cache
def _words(kind: str) -> list[str]:
    lists: dict[str, str] = tomllib.loads(
        (files("veridic.training") / "frames/words.toml").read_text("utf-8")
    )
    return lists[kind].split()


def invented_word(random: Random) -> str:
    middle = "".join(random.choices(_words("middle"), k=random.choice((1, 1, 2))))
    return (random.choice(_words("onset")) + middle + random.choice(_words("ending"))).capitalize()


def person(random: Random, pronoun: str | None = None) -> str:
    return f"{random.choice(_words(pronoun or random.choice(('she', 'he'))))} {invented_word(random)}"


def draw(slot: str, random: Random) -> Value:
    """A random value for a slot."""
    if slot.startswith("="):
        text = draw(slot[1:], random).text
        return Value(text, text)
    if slot.startswith("!"):
        value = draw(slot[1:], random)
        return Value(value.text, value.restated, value.rival)
    if time := _TIME.fullmatch(slot):
        year = random.randint(int(time[2] or 2001), int(time[3] or 2024))
        return _year(year, random) if time[1] == "year" else _date(year, random)
    if quantity := _QUANTITY.fullmatch(slot):
        return _quantity(quantity, random)
    if slot in ("person", "company"):
        text, rival = _name(slot, random), _name(slot, random)
        return Value(text, text, rival) if text.split()[-1] != rival.split()[-1] else draw(slot, random)
    choices = tuple(slot.split("/") if "/" in slot else _words(slot))
    text, rival = random.sample(choices, 2)
    return Value(text, text, rival, choices=choices)


def _name(slot: str, random: Random) -> str:
    if slot == "person":
        return person(random)
    return f"{invented_word(random)} {random.choice(('Holdings', 'Partners', 'Industries', 'Labs', 'Ltd'))}"


def _year(year: int, random: Random) -> Value:
    earlier, later = year - random.randint(1, 12), year + random.randint(1, 12)
    decade, other = year // 10 * 10, year // 10 * 10 + random.choice((-20, -10, 10))
    implied, excluded = random.choice(
        [
            (f"in the {decade}s", f"in the {other}s"),
            (f"in the {decade}s", f"in the {other}s"),
            (f"before {later}", f"before {earlier}"),
            (f"after {earlier}", f"after {later}"),
            (f"between {earlier} and {later}", f"between {earlier - 10} and {earlier}"),
        ]
    )
    rival = year + random.choice((-10, -3, -2, -1, 1, 2, 3, 10))
    return Value(f"in {year}", f"in {year}", f"in {rival}", implied, excluded)


def _date(year: int, random: Random) -> Value:
    (day, other_day), (month, other_month) = random.sample(range(1, 29), 2), random.sample(_words("month"), 2)
    stated, restated = random.choices(("on {0} {1} {2}", "on {1} {0}, {2}"), k=2)
    rival = random.choice([(other_day, month, year), (day, other_month, year), (day, month, year - 1)])
    whole = _year(year, random)
    implied, excluded = random.choice(
        [
            (f"in {month} {year}", f"in {other_month} {year}"),
            (whole.text, whole.rival),
            (whole.implied, whole.excluded),
        ]
    )
    true = (day, month, year)
    return Value(stated.format(*true), restated.format(*true), restated.format(*rival), implied, excluded)


def _quantity(slot: re.Match[str], random: Random) -> Value:
    currency, low, high, suffix = slot.groups()
    places = len(low.partition(".")[2])
    amount = round(math.exp(random.uniform(math.log(float(low)), math.log(float(high)))), places)
    units = [unit if unit in ("", "%") else f" {unit.strip()}" for unit in suffix.split(";")]
    if random.random() < 0.2:  # Or the rival unit alone would give the label away.
        units.reverse()
    spell = random.random() < 0.3

    def write(number: float, unit: str = units[0], *, plain: bool = False) -> str:
        digits = f"{number:,.{0 if isinstance(number, int) else places}f}"
        if spell and not plain and not currency and not places and unit != "%" and number <= 12:
            digits = _words("number")[int(number)]
        return currency + digits + (" percent" if unit == "%" and spell and not plain else unit)

    in_other_unit = len(units) > 1 and random.random() < 0.4
    rival = write(amount, units[1]) if in_other_unit else write(_one_digit_off(amount, places, random))
    bounds = [
        (words.format(*map(write, true)), words.format(*map(write, false)))
        for words, true, false in _bounds(amount, random)
    ]
    implied, excluded = random.choice(bounds) if amount >= 5 else ("", "")
    return Value(write(amount, plain=True), write(amount), rival, implied, excluded)


def _one_digit_off(amount: float, places: int, random: Random) -> float:
    digits = f"{amount:.{places}f}"
    while True:
        at = random.choice([at for at, digit in enumerate(digits) if digit != "."])
        changed = f"{digits[:at]}{random.randrange(10)}{digits[at + 1 :]}"
        if changed != digits and changed[0] != "0" and changed != "1":
            return float(changed)


def _bounds(amount: float, random: Random) -> list[tuple[str, list[float], list[float]]]:
    """Wordings, each with round numbers that make it true of `amount`, and ones that make it false."""
    step = 10 ** max(0, int(math.log10(amount)) - random.choice((0, 1)))
    if amount <= 2 * step:
        step = max(1, step // 10)
    below, above = (math.ceil(amount / step) - 1) * step, (math.floor(amount / step) + 1) * step
    bounds: list[tuple[str, list[float], list[float]]] = [
        (random.choice(("more than {}", "over {}", "at least {}")), [below], [above]),
        (random.choice(("less than {}", "under {}", "no more than {}")), [above], [below]),
        ("between {} and {}", [below, above], [above, above + step]),
    ]
    rounded = round(amount / step) * step
    if 0 < abs(rounded - amount) < 0.04 * amount:
        far = round(amount * random.choice((0.5, 1.6)) / step) * step
        bounds += 2 * [(random.choice(("about {}", "roughly {}", "around {}")), [rounded], [far])]
    return bounds
