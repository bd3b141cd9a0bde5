"""Refuses a rule whose indentation is wrong but still valid YAML, before a later check blames something else."""

from roller.declared.yaml.layout import misplaced_line
from roller.declared.yaml.nodes import Map, mistake


def check_indentation(block: object) -> None:
    """Raise an error if a line of a rule is under the wrong key."""
    found = misplaced_line(block)
    if not found:
        return
    error = mistake(*found)
    if isinstance(block, Map) and block.source:
        from roller.declared.yaml.reader import explain_block  # of all pages, only the workbench has PyYAML

        raise explain_block(block.source, error)
    raise error
