"""Runs the queries of Obsidian's Dataview and Bases over a book's entries, whole or not at all.

Each language's module parses its text with Lark, into trees of the same shapes. The `evaluator` walks those and calls
only the `functions` that are listed, so nothing in a query is run as code. The browser is never sent this package.
"""
