"""Rule of Three. Its rules can be imported from here too."""

from roller.games.rule_of_three.rules import *  # noqa: F403
