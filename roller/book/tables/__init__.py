"""Reading a page's tables and numbered lists as rollable tables.

`grid` finds them, `layout` splits each into lists of results, `fitting` checks a list against its dice, and `reading`
builds the mechanic. Rolling one belongs in `roller.declared.table`.
"""
