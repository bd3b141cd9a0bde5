"""Writes the page's types for the worker's operations, from the Python ones. Run: python -m tools.protocol_types"""

import json
from collections import defaultdict
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from roller.browser import operation_tables

FOLDER = Path(__file__).parent.parent / "roller/web/protocol"

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "unknown"}


def declarations() -> dict[str, str]:
    """The text of each file, by its name. A Python module that defines types gets one file."""
    interfaces: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)

    def written(kind: Any) -> str:
        origin, parts = get_origin(kind), get_args(kind)
        if is_typeddict(kind):
            interfaces[kind.__module__][kind.__name__] = [
                f"{name}{'' if name in kind.__required_keys__ else '?'}: {written(field)};"
                for name, field in get_type_hints(kind).items()
            ]
            return kind.__name__
        if origin in (Union, UnionType, Literal):
            return " | ".join(dict.fromkeys(map(json.dumps if origin is Literal else written, parts)))
        if origin is dict:
            return f"Record<string, {written(parts[1])}>"
        return f"Array<{written(parts[0])}>" if origin is list else _PLAIN[kind]

    for table in operation_tables():
        for name, operation in table.items():
            request, _site, reply = get_type_hints(operation).values()
            line = f"{json.dumps(name)}: {{ request: {written(request)}; reply: {written(reply)} }};"
            interfaces[operation.__module__].setdefault("Operations", []).append(line)
    return {f"{module.removeprefix('roller.')}.d.ts": _file(module, found) for module, found in interfaces.items()}


def _file(module: str, interfaces: dict[str, list[str]]) -> str:
    blocks = ("\n  ".join([f"interface {name} {{", *lines]) + "\n}\n" for name, lines in sorted(interfaces.items()))
    return "\n".join([f"// Made from {module} by: python -m tools.protocol_types\n", *blocks])


if __name__ == "__main__":
    for stale in FOLDER.glob("*.d.ts"):
        stale.unlink()
    for name, text in declarations().items():
        (FOLDER / name).write_text(text, "utf-8")
