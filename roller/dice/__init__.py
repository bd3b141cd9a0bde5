"""Dice notation, rolls and exact distributions. Nothing here knows a game."""
