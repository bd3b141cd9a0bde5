"""The HTML of rollable tables: their controls and their results."""
