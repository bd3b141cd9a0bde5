"""One module for each game. Adding a module here adds the game."""

from roller.mechanics.registry import Registry

REGISTRY = Registry(__name__)
