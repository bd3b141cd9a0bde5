"""From a folder of Markdown to one value, the `Book`. The build, `roller check`, the API and the workbench all use it.

1. Each file is read once, into a `page`: its `front_matter`, and a `tree` that markdown-it gives under the rules in
   `syntax/`. `privacy` takes out what is private before anything else sees it.
2. A page's `blocks` and `tables/` become mechanics, and a folder's become one of the `games`.
3. The `index` says where each link leads, and `diagnostics` say what is wrong, with its file and line.

The browser fetches this package only for the workbench.
"""
