"""The HTML of play pages: character sheets, the GM's screen and the roll log."""
