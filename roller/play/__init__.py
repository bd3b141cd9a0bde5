"""Sheets, the state of a game in play, and the commands that change it. Nothing here draws or stores."""
