"""The theme's own indentation is a quarter of a built page, and every reader's offline copy would hold it."""

import re

from jinja2.ext import Extension


class Unindented(Extension):
    """Works on the templates, so a page's own text, where spaces can matter, is untouched."""

    def preprocess(self, source: str, name: str | None, filename: str | None = None) -> str:
        return re.sub(r"(?m)^[ \t]+", "", source) if name and name.endswith(".html") else source
