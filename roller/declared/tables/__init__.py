"""Markdown tables that roll. A grid is found, unfolded into lists, fitted to its die, and made a mechanic."""

from collections.abc import Sequence

from roller.declared.tables.notes import Notes
from roller.declared.tables.reading import Table
from roller.declared.tables.rollable import RollableTable

__all__ = ["Notes", "RollableTable", "Table", "read_tables"]


def read_tables(lines: Sequence[str], path: str = "", notes: Notes | None = None) -> list[Table]:
    """Every table in a file. With the `notes` around it and its `path` among them, links reach other files too."""
    return (notes or Notes([path], lambda _: lines)).tables(path, lines)
