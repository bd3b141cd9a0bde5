"""Compiles what hosts write as data into the same objects that a built-in game makes in Python.

`yaml/` reads a block, and `rule/`, `sheet/` and `table/` each compile one kind of thing. The modules beside them hold
what those share, and gather a folder's blocks into a game. Nothing that a host writes is ever run as Python.
"""
