"""A table written in a page, as a `Mechanic`: rolling a row, and following the dice and links in it.

This runs in the browser too. Reading a table from Markdown belongs in `roller.book.tables`.
"""
