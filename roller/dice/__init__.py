"""Dice, with no knowledge of any game.

Text becomes a syntax tree in `notation`. `rolling` rolls a tree, `odds` computes its exact odds, and `contests` does
the same for steps that repeat. The modules at this level are what several of those share: pools, their functions,
bounds, programs and the work budget.
"""
