"""The `roller` command."""

import argparse
import json
import sys
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NoReturn

from roller.errors import RollerError, quoted, unknown
from roller.games import REGISTRY
from roller.mechanics.faces import Faces
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.odds import Odds
from roller.mechanics.table import Table
from roller.starter import write_rulebook
from roller.views.text import columns, help_text, input_rows, odds_text, roll_text

_COMMANDS = {
    "list": "list the games' mechanics, or one game's with their inputs",
    "roll": "make a roll and explain it",
    "odds": "work out exact odds",
    "new": "write a ready-to-host copy of the rulebook",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise RollerError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    try:
        output = _run(list(sys.argv[1:] if arguments is None else arguments))
    except RollerError as error:
        print(f"roller: {error}", file=sys.stderr)
        return 2
    sys.stdout.flush()
    sys.stdout.buffer.write(f"{output}\n".encode(errors="replace"))  # a Windows pipe would refuse "−" and "█"
    return 0


def _run(arguments: list[str]) -> str:
    if not arguments or arguments[0] in ("-h", "--help"):
        commands = columns((f"  {name}", about) for name, about in _COMMANDS.items())
        return f"usage: roller COMMAND [--help]\n\n{commands}"
    command, *rest = arguments
    if command not in _COMMANDS:
        raise unknown("command", command, _COMMANDS)
    rolls = command in ("roll", "odds")
    parser = _Parser(prog=f"roller {command}", description=_COMMANDS[command], add_help=not rolls, allow_abbrev=False)
    if command == "new":
        parser.add_argument("folder", type=Path, metavar="DIR", help="created if need be; no file is overwritten")
        return write_rulebook(parser.parse_args(rest).folder)
    parser.add_argument("--json", action="store_true", help="print JSON")
    if command == "list":
        parser.add_argument("game", nargs="?", metavar="GAME")
        options = parser.parse_args(rest)
        return _list(options.game, as_json=options.json)
    return _roll_or_odds(command, parser, rest)


def _list(game: str | None, *, as_json: bool) -> str:
    games = [REGISTRY.game(game.lower())] if game else REGISTRY.games()
    mechanics = [mechanic for each in games for mechanic in each.mechanics.values()]
    if as_json:
        return _json({mechanic.id: _mechanic_data(mechanic) for mechanic in mechanics})
    return "\n\n".join(map(help_text, mechanics)) if game else columns((each.id, each.title) for each in mechanics)


def _roll_or_odds(command: str, parser: _Parser, arguments: list[str]) -> str:
    parser.usage = "%(prog)s (GAME.MECHANIC [NAME=VALUE ...] | DICE) [options]"
    parser.add_argument("-h", "--help", action="store_true", help="show this help, and the inputs of a named mechanic")
    if command == "roll":
        parser.add_argument("--faces", metavar="5,2", help="the real dice, in the order rolled")
        parser.add_argument("--seed", type=int, help="repeat a roll")
        if "--faces" in arguments[:-1]:  # argparse would take the faces -1,0,1 for an option
            at = arguments.index("--faces")
            arguments[at : at + 2] = ["=".join(arguments[at : at + 2])]
    options, words = parser.parse_known_args(arguments)  # dice may start with a minus sign, like an option
    words = [word for word in words if word != "--"]
    for word in words:
        if word.startswith("--") and word[2:4].isalpha():
            raise unknown("option", word.partition("=")[0], [f"--{name}" for name in vars(options)])
    if options.help:
        mechanic = REGISTRY.target(words[0]) if words else None
        return parser.format_help() + (f"\n{help_text(mechanic)}" if mechanic and mechanic.id else "")
    if not words:
        parser.error("name a mechanic or give dice, such as dread.check or 2d6+1")
    mechanic, given = _target(words)
    values = mechanic.read(given)
    if command == "odds":
        odds = mechanic.odds(values)
        return _json(_odds_data(odds)) if options.json else odds_text(mechanic, odds)
    roll = mechanic.roll(values, Table(Faces(options.faces, options.seed)))
    return _json(roll._asdict()) if options.json else roll_text(mechanic, roll)


def _target(words: list[str]) -> tuple[Mechanic, dict[str, str]]:
    if not REGISTRY.is_name(words[0]):
        return REGISTRY.target(" ".join(words)), {}  # dice need no quotes around their spaces
    mechanic = REGISTRY.mechanic(words[0])
    given: dict[str, str] = {}
    for word in words[1:]:
        name, equals, value = word.partition("=")
        if not equals:
            raise RollerError(f"{quoted(word)} has no name. Write inputs as NAME=VALUE: {', '.join(mechanic.inputs)}.")
        if (name := name.replace("-", "_")) in given:
            raise RollerError(f"{quoted(name)} is given twice. Remove one.")
        given[name] = value
    return mechanic, given


def _mechanic_data(mechanic: Mechanic) -> dict[str, Any]:
    inputs = {
        name: {"default": mechanic.inputs[name].default, "about": about} for name, _, about in input_rows(mechanic)
    }
    return {"title": mechanic.title, "inputs": inputs, "outcomes": list(mechanic.outcomes), "value": mechanic.value}


def _odds_data(odds: Odds) -> dict[str, Any]:
    sys.set_int_max_str_digits(0)  # the exact odds of a long fight run to thousands of digits
    return {
        "outcomes": {name: float(chance) for name, chance in odds.outcomes.items()},
        "values": {str(value): weight / odds.ways for value, weight in sorted(odds.weights.items())},
        "mean": odds.average if odds.weights else None,
        "unresolved": float(odds.unresolved),
        "notes": odds.notes,
        "exact": {
            "outcomes": {name: str(chance) for name, chance in odds.outcomes.items()},
            "mean": None if odds.mean is None else str(odds.mean),
            "unresolved": str(odds.unresolved),
        },
    }


def _json(data: object) -> str:
    return json.dumps(data, indent=2)
