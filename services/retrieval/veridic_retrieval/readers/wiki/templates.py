"""The templates that stand inside sentences. A dump does not expand them, so the common ones are known here.

A template is rendered, or is known to add nothing to its sentence, or else leaves a gap.
"""

import calendar
import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import lru_cache, partial

from veridic_retrieval.readers.wiki.article import GAP
from veridic_retrieval.readers.wiki.units import measurement


@dataclass(frozen=True)
class Arguments:
    listed: list[str]
    named: dict[str, str]

    def set(self, name: str, value: str) -> None:
        if name.isdecimal() and 0 < int(name[:3]) < 20:
            self.listed.extend([""] * (int(name) - len(self.listed)))
            self.listed[int(name) - 1] = value
        else:
            self.named[name] = value


Renderer = Callable[[Arguments], str]
"""Raises `LookupError` or `ValueError` for arguments that it does not understand."""

_SILENT = re.compile(
    r"""
    (?:sfn|harv[a-z]*|efn|refn|ref|rp|r|note|cite|cn|fact)(?:[\ -].*|[pm])?
  | (?:anchor|clear|-|toc|shy|zwj|wbr|\#tag)(?:\ .*)?
  | (?:ipa|respell|pronunc|audio|listen|infobox|taxobox|speciesbox|sidebar|navbox|flagicon|pp-|use\ ).*
  | (?:main|see\ also|further|about|for|other\ uses|distinguish|redirect|hatnote)(?:\ .*|\d)?
  | (?:citation|clarif|dubious|disputed|failed\ verif|verif|better\ source|dead\ link|update|unreliable).*
  | (?:according\ to\ whom|by\ whom|original\ research|self-published|third-party|primary\ source).*
  | who|whom|when|where|which|why|how|vague|full|specify
  | defaultsort|displaytitle|short\ description|inflation[-/]fn
  | .*(?:\ needed|[\ -]inline|[\ -]stub|\ article|\ image|\ box|\?)
    """,
    re.VERBOSE,
)
_FIXED = {
    **dict.fromkeys(("ndash", "en dash", "endash", "--"), "–"),
    **dict.fromkeys(("mdash", "em dash", "emdash", "mdashb"), "—"),
    **dict.fromkeys(("snd", "spnd", "sndash", "spaced ndash", "spaced en dash", "dash"), " – "),
    **dict.fromkeys(("nbsp", "spaces", "space", "thinsp", "hsp", "sp", "break", "br"), " "),
    **dict.fromkeys(("·", "dot", "•", "bull"), " · "),
    **{"'": "’", "'s": "’s", "`": "’", "' \"": '’"', "\" '": '"‘', '-"': '"', "=": "=", "nbhyph": "-"},
}
_WRAPPERS = {
    *("nowrap", "nobr", "small", "smaller", "big", "large", "em", "strong", "var", "mvar", "math", "sc"),
    *(
        "smallcaps",
        "small caps",
        "abbr",
        "tooltip",
        "noitalic",
        "nobold",
        "code",
        "mono",
        "formatnum",
        "date",
    ),
    *(
        "citation needed span",
        "cn span",
        "visible anchor",
        "vanchor",
        "keypress",
        "sub",
        "not a typo",
        "proper name",
    ),
    *(
        "flag",
        "flagcountry",
        "flagu",
        "annotated link",
        "birth-date",
        "death-date",
        "birth year",
        "death year",
    ),
}
_SIGNS = {"us$": "US$", "usd": "US$", "gbp": "£", "euro": "€", "€": "€", "a$": "A$", "aud": "A$", "jpy": "¥"}
_ACCIDENTALS = {"flat": "♭", "b": "♭", "sharp": "♯", "#": "♯", "natural": "♮"}
_DATES = re.compile(r"(?:birth|death|start|end|film|release) date(?: and age)?|bda|dob|dts")


def is_silent(name: str) -> bool:
    """Whether a sentence says the same without it: a footnote, a pronunciation or an editor's note."""
    return _SILENT.fullmatch(name) is not None


@lru_cache(maxsize=4096)
def renderer(name: str) -> Renderer | None:
    if name in _FIXED:
        return lambda _: _FIXED[name]
    if name in _WRAPPERS or name.startswith("lang-"):
        return lambda arguments: arguments.listed[0]
    if name in _SIGNS:
        return lambda arguments: _SIGNS[name] + "".join(arguments.listed[:1])
    if name in ("uss", "hms", "ss", "rms", "hmas", "mv", "sms"):
        return lambda arguments: f"{name.upper()} {arguments.listed[0]}"
    return _date if _DATES.fullmatch(name) else _RENDERERS.get(name)


def _date(arguments: Arguments) -> str:
    year, month, day = [*arguments.listed, "", ""][:3]
    if not month:
        return year or GAP
    if not year.isdecimal():
        return GAP
    month = calendar.month_name[int(month)] if month.isdecimal() else month
    if not day:
        return f"{month} {year}"
    day_first = arguments.named.get("df", "").lower().startswith("y")
    return f"{int(day)} {month} {year}" if day_first else f"{month} {int(day)}, {year}"


def _as_of(arguments: Arguments) -> str:
    if "alt" in arguments.named:
        return arguments.named["alt"]
    opening = "" if "bare" in arguments.named else "Since" if "since" in arguments.named else "As of"
    return f"{opening.lower() if 'lc' in arguments.named else opening} {_date(arguments)}".strip()


def _fraction(arguments: Arguments) -> str:
    *whole, numerator, denominator = (
        ["1", *arguments.listed] if len(arguments.listed) == 1 else arguments.listed
    )
    return " ".join([*whole, f"{numerator}/{denominator}"])


def _value(arguments: Arguments) -> str:
    number, *error = arguments.listed
    named = arguments.named
    if len(error) > 1:
        return GAP
    text = number + "".join(part if part.startswith("(") else f" ± {part}" for part in error)
    text += f"×10^{named['e']}" if "e" in named else ""
    per = named.get("up") or named.get("upl")
    unit = (named.get("u") or named.get("ul") or "") + (f"/{per}" if per else "")
    return f"{named.get('p', '')}{text}{named.get('s', '')} {unit}".strip()


def _abbreviation(short: str, arguments: Arguments) -> str:
    return f"{short} {'–'.join(arguments.listed[:2])}".strip()


def _other_language(arguments: Arguments) -> str:
    """Older articles put the language first."""
    first = arguments.listed[0]
    return arguments.named.get("lt") or (
        arguments.listed[1] if len(first) == 2 and first.islower() else first
    )


def _chemical(arguments: Arguments) -> str:
    return "".join(arguments.listed)


_RENDERERS: dict[str, Renderer] = {
    **dict.fromkeys(("convert", "cvt"), lambda arguments: measurement(arguments.listed, arguments.named)),
    **dict.fromkeys(("lang", "langx", "rtl-lang", "script"), lambda arguments: arguments.listed[1]),
    **dict.fromkeys(("transl", "transliteration", "tlit"), lambda arguments: arguments.listed[-1]),
    **dict.fromkeys(("ill", "interlanguage link"), _other_language),
    **dict.fromkeys(("circa", "c.", "ca"), partial(_abbreviation, "c.")),
    **dict.fromkeys(("floruit", "fl.", "fl"), partial(_abbreviation, "fl.")),
    **dict.fromkeys(("reign", "r."), partial(_abbreviation, "r.")),
    **dict.fromkeys(("frac", "sfrac", "fraction"), _fraction),
    **dict.fromkeys(("chem", "chem2", "linktext"), _chemical),
    **dict.fromkeys(("as of", "asof"), _as_of),
    "val": _value,
    "sic": lambda arguments: "".join(arguments.listed[:2]),
    "e": lambda arguments: f"×10^{arguments.listed[0]}",
    "sup": lambda arguments: (
        arguments.listed[0] if arguments.listed[0].isalpha() else f"^{arguments.listed[0]}"
    ),
    "co2": lambda _: "CO2",
    "angbr": lambda arguments: f"⟨{arguments.listed[0]}⟩",
    "music": lambda arguments: _ACCIDENTALS[arguments.listed[0]],
    "nihongo": lambda arguments: arguments.listed[0] or arguments.listed[2],
    "ship": lambda arguments: " ".join(arguments.listed[:2]).strip(),
    "sortname": lambda arguments: " ".join(arguments.listed[:2]),
    "oldstyledate": lambda arguments: ", ".join(arguments.listed[:2]),
}
