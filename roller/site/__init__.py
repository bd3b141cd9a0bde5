"""Build time only. Only `plugin` knows MkDocs; the rest runs under any site builder.

Start at `plugin`, which calls the others in this order:

1. What to publish: `publication`, from `settings`, with `navigation`, `glossary` and `book`. `check` stops here.
   Then `menu` completes the host's `nav`.
2. Each page's Markdown: `extension`, which knows its `page`. It hands
   - GitHub's and Obsidian's spellings to `dialect/`, and tables to `rollable`;
   - code spans to `inline` and `inline_dice`;
   - `roller` blocks to `parts`, and from there to `play_parts`, `shelf`, `starting_points` and `label_links`.
3. Each page's HTML: `look`, `search`, `marks`, `templates` and `head`.
4. The files beside the pages: `bundle`, with Python from `runtime/`, and `offline`.

What is wrong in a host's files is found and reported by `slips/`.
"""
