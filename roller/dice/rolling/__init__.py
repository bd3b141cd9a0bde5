"""Rolling: evaluates a syntax tree with one set of faces, and records what happened to every die.

`pool_roll` rolls one pool with its modifiers, `pool_calls` marks the dice that a function of pools used, and
`evaluator` does the rest of an expression.
"""
