"""Flesh & Restraint."""
