"""The built-in game Elder Days: its rules and its sheet."""
