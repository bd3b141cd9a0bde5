"""Flesh & Restraint. Its rules can be imported from here too."""

from roller.games.flesh_and_restraint.rules import *  # noqa: F403
