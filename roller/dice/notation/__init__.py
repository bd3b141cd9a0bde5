"""Dice notation: turns typed text into a syntax tree, or into an error that says how to fix it.

`scanner` makes tokens, `parser` with `modifiers`, `calls` and `words` builds the tree, and `syntax` defines its nodes.
`dialects`, `phrases` and `misplaced_modifiers` recognise common mistakes. Nothing here rolls dice.
"""
