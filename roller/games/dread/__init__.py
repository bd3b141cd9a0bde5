"""Dread. Its rules can be imported from here too."""

from roller.games.dread.rules import *  # noqa: F403
