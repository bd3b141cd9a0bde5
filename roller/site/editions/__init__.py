"""The editions that are published encrypted beside the players' site: the GM's, and one for each handout.

`key_file` keeps the GM's key with the source, `encryption` writes an edition's files, `gm_bar` is what the GM's pages
gain, and `repository` finds where their source can be edited. In the browser, web/workers/editions.js decrypts them.
"""
