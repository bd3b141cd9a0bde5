"""Export and import need no Python."""

from roller.browser.requests import Operations

OPERATIONS: Operations = {}
