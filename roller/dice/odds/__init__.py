"""Exact odds of an expression, or of one pass through a program, as whole-number weights.

Plain dice go straight to `distributions`, which uses `weights`, `keeping` and `exploding`. Anything with names,
conditions or functions of pools starts at `single_pass`: `planner` makes a list of `columns`, and `plan_runner` fills
them in. It asks `joint` for readings of `pool_trees`. All but plain sums are found by `face_walk`, with its `dealer`,
`circuit` and `slots`. `packing` keeps several readings in one number.
"""
