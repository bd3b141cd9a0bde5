"""A page's tree as the elements that Python-Markdown finishes: `blocks`, their `sentences`, `tables` and `embeds`."""
