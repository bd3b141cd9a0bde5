"""`roller new` and `roller update`: a rulebook in a folder of its own.

The package is on no index, so the folder gets it as a wheel, which its workflow installs. The theme and the guide stay
inside that, and the build takes them from there.
"""

from roller.starter.files import RULEBOOK_PATHS
from roller.starter.new import write_rulebook
from roller.starter.packed import supplied_to
from roller.starter.update import update_rulebook

__all__ = ["RULEBOOK_PATHS", "supplied_to", "update_rulebook", "write_rulebook"]
