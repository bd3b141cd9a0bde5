"""The privacy filter: from a host's `SourceFiles` to the `Vault` that one `Audience` may read.

Start at `filter`. It decides which files are private, from their folders and their `page_marks`. Then `page_filter`
cuts `comments` and `secrets` out of each other page's text, and `private_links` cuts the links to all that is gone.
Every kind of mark is spelled with the words in `vocabulary`.

When in doubt it keeps a thing back, and `report` tells the host.
"""
