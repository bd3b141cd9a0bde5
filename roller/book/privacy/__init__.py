"""The privacy filter: from a host's `SourceFiles` to the `Vault` that one `Audience` may read.

Start at `filter`. It decides which files are private, from their folders and their `page_marks`. Then `page_filter`
cuts out of each other page its `comments`, and whatever `secret_blocks`, `secret_tables`, `secret_html` and
`secret_data` find. `block_marks` reads a block's mark, and `extent` says how far it reaches. `private_links` cuts the
links to all that is gone. Every kind of mark is spelled with the words in `vocabulary`.

When in doubt it keeps a thing back, and `report` tells the host.
"""
