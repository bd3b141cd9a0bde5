"""The place for the sheet of a game that is a single module in `roller/games/`. Each module here defines `SHEET`."""
