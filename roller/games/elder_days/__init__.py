"""Elder Days. Its rules can be imported from here too."""

from roller.games.elder_days.rules import *  # noqa: F403
