"""`roller publish`: sends the built site, and nothing else, to the `gh-pages` branch of a second repository.

`command` has the steps, `destination` reads what the host typed after `--to`, `branch` reads and replaces the branch,
and `git` runs git.
"""

from roller.site.deploy.command import publish

__all__ = ["publish"]
