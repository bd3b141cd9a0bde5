"""Build time only. Only `plugin` knows MkDocs; the rest runs under any site builder.

Start at `plugin`, which calls the others in this order:

1. What to publish: `publication`, from the compiled book and the `settings` in the `config_file`, with `navigation`,
   `attachments`, `glossary` and `printing`. `check` stops here. Then `menu` completes the host's `nav`.
2. Each page: `theme_settings` from its front matter, and `extension`, which hands Python-Markdown the page's tree
   through `drawing/`. Code spans go to `figures`, and `roller` blocks to `parts`, and from there to `play_parts`,
   `shelf`, `starting_points` and `label_links`.
3. Each page's HTML: `look`, `search`, `marks`, `templates` and `head`.
4. The files beside the pages: `bundle`, with Python from `runtime/`, and `offline`.

`reporting` tells the host what was wrong, and what was kept back.
"""
