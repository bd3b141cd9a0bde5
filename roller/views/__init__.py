"""Draws things as HTML or text. The build and the browser use the same views.

The modules here are the parts that every page shares: `markup`, a `form`, a `roll`, its `odds` and their `chart`, a
`sentence`, and `wording`. `text` is for the terminal, and `game_cards` for the lists of games. Each folder holds one
kind of thing on a page: `calculators/`, `lists/`, `sheets/`, `tables/` and the `workbench/`.
"""
