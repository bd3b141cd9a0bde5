"""Mechanics: rules as functions of a dice source and some inputs, and the ways to run them.

Start at `mechanic`. `dice_source` is the interface that a rule calls. `tabletop` implements it for one explained roll,
with `faces`, `explanation` and `contest_roll`, and `replay` implements it for exact `odds`. `inputs` describes a rule's
form. No particular game belongs here.
"""
