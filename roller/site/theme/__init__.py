"""What the Material theme is given: page settings, colours, the head, search text, ruling marks and templates."""
