"""Exact odds of a syntax tree or a program, as whole-number weights."""
