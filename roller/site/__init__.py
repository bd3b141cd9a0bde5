"""Builds the site, at build time only. Only `plugin/` imports MkDocs. `check` and `deploy/` use it through that.

Start at `plugin/`, which calls the others in this order:

1. What to publish: a `project` reads the settings in `config/`, and gives a `publication` for each audience, with its
   `generated_pages`, `navigation`, `attachments` and `glossary`. `check` stops here. Then `menu` completes the `nav`.
2. Each `page`: `extension` hands Python-Markdown the page's tree through `drawing/`. `roller` blocks and code spans go
   to `parts/`. `printing` joins a game's pages into one.
3. Each page's HTML: `theme/`.
4. The files beside the pages: `bundle`, with Python from `runtime/`, then `changes` and `offline`. `editions/`
   encrypts the GM's edition and the handouts.

`reporting` tells the host what was wrong, and what was kept back, also through `github`. `deploy/` pushes a built site
to its repository, with `git`.
"""
