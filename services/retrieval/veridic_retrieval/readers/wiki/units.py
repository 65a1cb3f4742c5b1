"""The `convert` template, as the measurement that its author wrote, without the conversion."""

import re
from collections.abc import Mapping, Sequence

_NUMBER = re.compile(r"[-−+]?[\d.][\d.,+/e]*")
_UNIT = re.compile(r"(?:e(3|6|9|12))?([^\W\d][\w/°. ]*|°[CF])")
_MULTIPLES = {None: "", "3": "thousand ", "6": "million ", "9": "billion ", "12": "trillion "}
_RANGES = {
    **{"-": "–", "–": "–", "to": " to ", "to(-)": " to ", "and": " and ", "and(-)": " and ", "or": " or "},
    **{"by": " by ", "x": " × ", "×": " × ", "+/-": " ± ", "±": " ± ", ",": ", "},
}
_SPELLINGS = {
    **{
        "C": "°C",
        "F": "°F",
        "C-change": "°C",
        "F-change": "°F",
        "mi": "miles",
        "in": "inches",
        "acre": "acres",
    },
    **{"km2": "km²", "sqkm": "km²", "m2": "m²", "m3": "m³", "km3": "km³", "m3/s": "m³/s", "cm3": "cm³"},
    **{"sqmi": "square miles", "sqft": "square feet", "cuft": "cubic feet", "ft": "feet", "yd": "yards"},
    **{"nmi": "nautical miles", "kn": "knots", "LT": "long tons", "ST": "short tons", "t": "tonnes"},
    **{"MT": "tonnes", "oilbbl": "barrels", "oilbbl/d": "barrels per day", "USgal": "US gallons"},
    **{"Moilbbl": "million barrels", "Goilbbl": "billion barrels", "ly": "light-years", "cuft/s": "cu ft/s"},
    **{"PD/km2": "people per km²", "PD/sqkm": "people per km²", "PD/sqmi": "people per square mile"},
}
_ADJECTIVES = {"mi": "mile", "in": "inch", "acre": "acre", "ft": "foot", "yd": "yard", "t": "tonne"}


def measurement(listed: Sequence[str], named: Mapping[str, str]) -> str:
    """`5|ft|11|in|cm` gives "5 feet 11 inches", and `10|to|20|km` gives "10 to 20 km"."""
    if named.get("disp", "").startswith(("out", "number", "unit", "table", "preunit")):
        raise ValueError("shows something other than what was written")
    text, rest = _number(listed[0]), list(listed[1:])
    while rest[0] in _RANGES:
        text, rest = text + _RANGES[rest[0]] + _number(rest[1]), rest[2:]
    if named.get("adj") == "on" and rest[0] in _ADJECTIVES and not _has_second_part(rest):
        return f"{text}-{_ADJECTIVES[rest[0]]}"
    text += " " + (_ADJECTIVES[rest[0]] if text == "1" and rest[0] in _ADJECTIVES else _unit(rest[0]))
    while _has_second_part(rest):
        text, rest = f"{text} {rest[1]} {_unit(rest[2])}", rest[2:]
    return f"{text} {rest[-1].lstrip('-')}" if named.get("adj") == "mid" and len(rest) > 2 else text


def _has_second_part(rest: Sequence[str]) -> bool:
    return len(rest) > 2 and _NUMBER.fullmatch(rest[1]) is not None and rest[2].isalpha()


def _number(written: str) -> str:
    if not _NUMBER.fullmatch(written):
        raise ValueError("not a number")
    return f"{int(written):,}" if written.isdecimal() else re.sub(r"(?<=\d)\+", " ", written)


def _unit(code: str) -> str:
    if code in _SPELLINGS:
        return _SPELLINGS[code]
    if not (unit := _UNIT.fullmatch(code)):
        raise ValueError("not a unit")
    return _MULTIPLES[unit[1]] + _SPELLINGS.get(unit[2], unit[2])
