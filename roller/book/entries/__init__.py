"""A book's entries: its pages, stat blocks and tables' rows, each with its properties.

One `index` of them serves lists, `queries` and a sheet's "Add from the book". It is made from the vault alone, so it
has only what its reader may see. A `listing` is the table that is shown, and holds nothing but its own columns.
"""
