"""The built-in game Dread: its rules and its sheet."""
