"""Each preset's way to choose pages."""

from collections.abc import Callable, Mapping

from veridic_core.verdicts import Preset
from veridic_retrieval.backends.interface import Card, Snapshot
from veridic_retrieval.selection import default, liu, taniguchi

SELECTORS: Mapping[Preset, Callable[[Snapshot, str], list[tuple[Card, str]]]] = {
    Preset.DEFAULT: default.select_pages,
    Preset.LIU2021: liu.select_pages,
    Preset.TANIGUCHI2018: taniguchi.select_pages,
}
"""From a claim to pages, likeliest first, each with the claim's words that name it."""
