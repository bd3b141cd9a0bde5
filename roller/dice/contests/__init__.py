"""Exact odds of a contest: anything that repeats in rounds until it ends.

`state_graph` solves the Markov chain, with `elimination` for its cycles. `solver` and `phases` turn a program into such
a chain.
"""
