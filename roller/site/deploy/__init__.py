"""`roller publish`: sends the built site, and nothing else, to the `gh-pages` branch of a second repository.

`command` has the steps, `destination` reads what the host typed after `--to`, and `branch` reads and replaces the
branch.
"""

from roller.site.deploy.command import publish

__all__ = ["publish"]
