"""Generates the page's types and constants from the Python ones. Run: python -m tools.protocol_types"""

import json
from collections import defaultdict
from pathlib import Path
from types import NoneType, UnionType
from typing import Any, Literal, Union, get_args, get_origin, get_type_hints, is_typeddict

from roller.browser import operation_tables
from roller.play import limits, records
from roller.play.character import MAX_ROWS
from roller.play.private_fields import ALWAYS_PRIVATE
from roller.site.config.settings import MAX_RELAYS, RELAY_PATTERN

FOLDER = Path(__file__).parent.parent / "roller/web/protocol"

_PLAIN = {str: "string", int: "number", float: "number", bool: "boolean", NoneType: "null", Any: "unknown"}


def generated_files() -> dict[str, str]:
    """The text of every file in FOLDER, by name."""
    return _declarations() | {"constants.js": _constants()}


def _constants() -> str:
    """The module of limits and formats that both languages apply."""
    values = {name: value for name, value in vars(limits).items() if name.isupper()}
    values |= {
        "ALWAYS_PRIVATE": ALWAYS_PRIVATE,
        "FORMAT_VERSION": records.VERSION,
        "MAX_RELAYS": MAX_RELAYS,
        "MAX_ROWS": MAX_ROWS,
        "RELAY_PATTERN": RELAY_PATTERN.pattern,
    }
    lines = [f"export const {name} = {json.dumps(value)};\n" for name, value in sorted(values.items())]
    return "// Made from Python's constants by: python -m tools.protocol_types\n\n" + "".join(lines)


def _declarations() -> dict[str, str]:
    """The text of each type declaration file, by name. A Python module that defines types gets one file."""
    interfaces: defaultdict[str, dict[str, list[str]]] = defaultdict(dict)

    def typescript_type(kind: Any) -> str:
        origin, parts = get_origin(kind), get_args(kind)
        if is_typeddict(kind):
            interfaces[kind.__module__][kind.__name__] = [
                f"{name}{'' if name in kind.__required_keys__ else '?'}: {typescript_type(field)};"
                for name, field in get_type_hints(kind).items()
            ]
            return kind.__name__
        if origin in (Union, UnionType, Literal):
            return " | ".join(dict.fromkeys(map(json.dumps if origin is Literal else typescript_type, parts)))
        if origin is dict:
            return f"Record<string, {typescript_type(parts[1])}>"
        return f"Array<{typescript_type(parts[0])}>" if origin is list else _PLAIN[kind]

    for table in operation_tables():
        for name, operation in table.items():
            request, _site, reply = get_type_hints(operation).values()
            line = f"{json.dumps(name)}: {{ request: {typescript_type(request)}; reply: {typescript_type(reply)} }};"
            interfaces[operation.__module__].setdefault("Operations", []).append(line)
    return {f"{module.removeprefix('roller.')}.d.ts": _file(module, found) for module, found in interfaces.items()}


def _file(module: str, interfaces: dict[str, list[str]]) -> str:
    blocks = ("\n  ".join([f"interface {name} {{", *lines]) + "\n}\n" for name, lines in sorted(interfaces.items()))
    return "\n".join([f"// Made from {module} by: python -m tools.protocol_types\n", *blocks])


if __name__ == "__main__":
    for stale in FOLDER.iterdir():
        stale.unlink()
    for name, text in generated_files().items():
        (FOLDER / name).write_text(text, "utf-8")
