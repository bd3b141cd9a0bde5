"""Compiles a rule that is written as a block into a `Mechanic`.

`calculator` reads the whole block, and `house_rule` the rule in it. Each part of a rule has a module: `inputs`,
`outcomes` with their `ranges`, a `contest`, and a `rule_step` that runs another rule through a `binding`. Each
`formula` is parsed against a `scope`. `trials` then tries the finished rule across its inputs.
"""
