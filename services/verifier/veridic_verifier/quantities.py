"""Spells out roundings and ranges. The model takes any two different numbers for a contradiction."""

import re

_NUMBER = r"(?<![\w.,])[-−]?\d+(?:,\d{3})*(?:\.\d+)?(?![.,]?\d)"
_ROUGH = re.compile(rf"\b(?:about|around|roughly|approximately|some) [$€£]?({_NUMBER})", re.IGNORECASE)
_RANGE = re.compile(rf"\b(?:between|from) ({_NUMBER})\D{{0,20}}? (?:and|to) ({_NUMBER})", re.IGNORECASE)
_YEAR = re.compile(r"1\d{3}|20\d\d")
_MOST_ROUNDING = 0.1


def spell_out(claim: str, sentence: str) -> str:
    """The sentence, with true remarks such as "1,240 (about 1,200)" where the claim makes them matter."""
    stated = re.findall(_NUMBER, sentence)
    novel = [
        number
        for number in re.findall(_NUMBER, claim)
        if number not in stated and not _YEAR.fullmatch(number)
    ]
    rough = [number for number in _ROUGH.findall(claim) if number in novel]

    def rounded(match: re.Match[str]) -> str:
        near = (f"{match[0]} (about {number})" for number in rough if _rounds_to(_value(match[0]), number))
        return next(near, match[0])

    def spanned(match: re.Match[str]) -> str:
        low, high = _value(match[1]), _value(match[2])
        inside = (f"{match[0]} (including {number})" for number in novel if low < _value(number) < high)
        return next(inside, match[0])

    return re.sub(_NUMBER, rounded, _RANGE.sub(spanned, sentence)) if novel else sentence


def _value(number: str) -> float:
    return float(number.replace(",", "").replace("−", "-"))


def _rounds_to(exact: float, number: str) -> bool:
    whole, _, decimals = number.replace(",", "").partition(".")
    step = 10.0 ** -len(decimals) if decimals else 10.0 ** min(15, len(whole) - len(whole.rstrip("0")))
    return 0 < abs(exact - _value(number)) <= min(step / 2, _MOST_ROUNDING * abs(exact))
