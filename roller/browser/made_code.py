"""Compiles ahead the code that `namedtuple` and `dataclass` write as each of our classes is made.

Compiling it in the browser is a large part of importing `roller`. The build runs this as a program. It imports what the
worker does, and prints a module that hands the two that code ready made. Any other code is compiled as usual.
"""

import collections
import dataclasses
import marshal
from collections.abc import Callable
from types import CodeType
from typing import Any

_MODULE = """
import collections, dataclasses, marshal

MADE = marshal.loads({made!r})
collections.eval = lambda source, *scopes: eval(MADE.get(source, source), *scopes)
dataclasses.exec = lambda source, *scopes: exec(MADE.get(source, source), *scopes)
"""


def main() -> None:
    made: dict[str, CodeType] = {}

    def recording(run: Callable[..., Any]) -> Callable[..., Any]:
        def record(source: str, *scopes: object) -> Any:
            made[source] = compile(source, "<string>", run.__name__)
            return run(made[source], *scopes)

        return record

    vars(collections)["eval"], vars(dataclasses)["exec"] = recording(eval), recording(exec)
    from roller.browser import operation_tables

    list(operation_tables())
    print(_MODULE.format(made=marshal.dumps(made)))


if __name__ == "__main__":
    main()
