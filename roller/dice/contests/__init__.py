"""Exact odds of a contest: a program that repeats until it ends."""
