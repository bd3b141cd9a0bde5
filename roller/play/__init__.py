"""Sheets, the state of a game in play, and the commands that change it. Nothing here draws or stores.

What a sheet is: `board`, `character`, `fields` and `scene`, with `sections` and `board_setup` to lay it out. What
changes it: `commands` and `moves` act on a `state`, with `edits`, `rows` and `undo`. What involves the other
characters is in `fight`. What is stored: `records`, brought up to date by `migrations` and `renames`. The `catalogue`
finds a site's games. `private_fields` says what stays on a device, `limits` has what JavaScript shares, and `wording`
puts values into words.
"""
