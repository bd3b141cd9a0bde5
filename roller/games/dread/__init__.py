"""Dread."""
