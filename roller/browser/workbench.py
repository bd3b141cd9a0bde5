"""Answers for the workbench. The worker fetches PyYAML before it sends the first request here."""

from roller.blocks.workbench import try_block
from roller.browser.requests import Reply, Request, phone_budget


def workbench(request: Request) -> Reply:
    with phone_budget():
        return try_block(request["text"], request["rulings"])._asdict()
