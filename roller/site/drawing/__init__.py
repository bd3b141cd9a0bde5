"""Drawing a page's tree as the elements that Python-Markdown finishes: blocks, sentences, tables and dice.

What a `roller` block turns into belongs in `roller.site.parts`.
"""
