"""Facets. Its rules can be imported from here too."""

from roller.games.facets.rules import *  # noqa: F403
