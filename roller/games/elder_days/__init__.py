"""Elder Days."""
