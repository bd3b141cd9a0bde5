"""The built-in game Rule of Three: its rules and its sheet."""
