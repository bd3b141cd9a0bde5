"""What the Material theme is given: page settings, colours, the page's head and the search text."""
