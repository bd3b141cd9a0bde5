"""`roller new` and `roller update`: a complete rulebook in a folder of its own.

The package is on no index, so the folder gets a copy of it, and its workflow installs that copy as a fork's does.
"""

from roller.starter.files import RULEBOOK_PATHS
from roller.starter.new import write_rulebook
from roller.starter.update import update_rulebook

__all__ = ["RULEBOOK_PATHS", "update_rulebook", "write_rulebook"]
