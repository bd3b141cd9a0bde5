"""Dice notation: from the text that people type to a syntax tree, with advice for what is refused."""
