"""From a folder of Markdown to one value, the `Book`. The build, `roller check`, the API and the workbench all use it.

    SourceFiles ─▶ PrivacyFilter(audience) ─▶ Vault ─▶ Book

1. `source_files` has the files as the host wrote them. Only `privacy` reads those.
2. The `vault` has what one audience may read. Each of its `pages` is parsed once, under the rules in `syntax`.
3. The `book` compiles a page's blocks and `tables` into mechanics, and a folder's into one of the `games`.
   `linking` says where each link leads, and `diagnostics` say what is wrong, with its file and line.

`targets` is how the API and the command find something to roll in it.
Nothing after the filter can reach what it removed.
The browser fetches this package only for the workbench.
"""
