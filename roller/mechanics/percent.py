"""Formats chances as percentages."""

from collections.abc import Collection

from roller.mechanics.odds import Odds


def format_percent(weight: int, odds: Odds) -> str:
    """Format a weight as a percentage, to one decimal. Only the impossible is 0%, and only the certain is 100%."""
    if weight == odds.ways:
        return "100%"
    if weight == 0 and odds.resolved == odds.ways:
        return "0%"
    tenths = (2000 * weight + odds.ways) // (2 * odds.ways)
    if tenths == 0:
        return "<0.1%"
    return ">99.9%" if tenths == 1000 else f"{tenths / 10:.1f}%"


def format_chance(odds: Odds, outcomes: Collection[str]) -> str:
    """Format the chance of any of these outcomes as a percentage."""
    return format_percent(odds.weight_of(outcomes), odds)
