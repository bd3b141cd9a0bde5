"""Exact odds of an expression, or of one pass through a program, as whole-number weights.

Plain dice go straight to `distributions`, which uses `weights`, `keeping`, `exploding` and `ranking`. Anything with
names, conditions or readings starts at `single_pass`: `planner` makes a list of `columns`, and `plan_runner` fills them
in, with `joint` for several readings of one pool.
"""
