"""The built-in game Flesh & Restraint: its rules and its sheet."""
