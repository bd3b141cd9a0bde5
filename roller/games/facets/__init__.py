"""The built-in game Facets: its rules and its sheet."""
