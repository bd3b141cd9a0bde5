"""The `roller` command."""

import argparse
import json
import re
import sys
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from importlib.metadata import version
from pathlib import Path
from typing import Any, NoReturn

from roller.book.targets import find_target, is_named, local_games
from roller.errors import RollerError, quoted, unknown_name_error
from roller.mechanics.faces import FaceSource
from roller.mechanics.mechanic import Mechanic
from roller.mechanics.odds import Odds
from roller.mechanics.tabletop import Tabletop
from roller.starter import update_rulebook, write_rulebook
from roller.views.text import columns, help_text, odds_text, roll_text
from roller.views.wording import input_rows


class _Parser(argparse.ArgumentParser):
    """An argument parser that raises RollerError instead of exiting."""

    def error(self, message: str) -> NoReturn:
        message = re.sub(r"(?<=://)[^/\s]*@", "", message)  # a misplaced address may hold a password
        raise RollerError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command, print its output or its error, and return the exit status."""
    try:
        output = _run(list(sys.argv[1:] if arguments is None else arguments))
    except RollerError as error:
        print(f"roller: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        print("roller: Interrupted. Run the same command again to finish.", file=sys.stderr)
        return 130
    sys.stdout.flush()
    sys.stdout.buffer.write(f"{output}\n".encode(errors="replace"))  # a Windows pipe would refuse "−" and "█"
    return 0


def _parsers() -> tuple[_Parser, Mapping[str, _Parser]]:
    """The command's parser, and its subcommands' by name. Each sets `run` to the function that does its work."""
    parser = _Parser(prog="roller", allow_abbrev=False)
    parser.add_argument("--version", action="store_true", help="show the version and exit")
    commands = parser.add_subparsers(metavar="COMMAND")

    def add(name: str, run: Callable[[Namespace], str], about: str, *, takes_target: bool = False) -> _Parser:
        command = commands.add_parser(
            name, help=about, description=about, add_help=not takes_target, allow_abbrev=False
        )
        command.set_defaults(run=run, takes_target=takes_target)
        if takes_target:
            command.usage = "%(prog)s (GAME.RULE | FILE.md[#RULE] | DICE) [NAME=VALUE ...] [options]"
            command.add_argument("-h", "--help", action="store_true", help="show this help, and a mechanic's inputs")
        return command

    listing = add("list", _list, "list the games' mechanics, or one game's with their inputs")
    listing.add_argument("game", nargs="?", metavar="GAME")
    roll = add("roll", _roll, "make a roll and explain it", takes_target=True)
    roll.add_argument("--faces", metavar="5,2", help="the real dice, in the order rolled")
    roll.add_argument("--seed", type=int, help="repeat a roll")
    odds = add("odds", _odds, "work out exact odds", takes_target=True)
    for command in (listing, roll, odds):
        command.add_argument("--json", action="store_true", help="print JSON")
    new = add("new", _new, "write a ready-to-host copy of the rulebook")
    new.add_argument("--blank", action="store_true", help="leave out the five games, and add a small one to edit")
    new.add_argument("folder", type=Path, metavar="DIR", help="created if need be; no file is overwritten")
    update = add("update", _update, "bring a rulebook's folder up to this version, keeping what you wrote")
    update.add_argument("folder", type=Path, metavar="DIR", help="a folder made by roller new")
    update.add_argument(
        "--copy-of", type=Path, metavar="CLONE", help="if DIR was copied on GitHub instead: a clone of the original"
    )
    update.add_argument("--keep-workflows", action="store_true", help="set new workflows aside, to copy in by hand")
    publish = add("publish", _publish, "check and build a rulebook, and push only the site to another repository")
    publish.add_argument("--to", required=True, metavar="REPOSITORY", help="OWNER/NAME on GitHub, an address or a path")
    check = add("check", _check, "find a mistake in mkdocs.yml or in a game's blocks, without building")
    for command in (publish, check):
        command.add_argument("folder", type=Path, nargs="?", default=Path(), metavar="DIR", help="by default, this one")
    check.add_argument("--notes", action="store_true", help="also list every dead link and other note of a build")
    return parser, commands.choices


def _run(arguments: list[str]) -> str:
    """Run the subcommand that the arguments name, and return its output."""
    parser, commands = _parsers()
    if not arguments or arguments[0] in ("-h", "--help"):
        return parser.format_help().rstrip()
    if arguments[0] == "--version":
        return f"roller {version('roller')}"
    if not (command := commands.get(arguments[0])):
        raise unknown_name_error("command", arguments[0], commands)
    if command.get_default("takes_target"):
        return _run_with_target(command, arguments[1:])
    options = command.parse_args(arguments[1:])
    return options.run(options)


def _run_with_target(command: _Parser, arguments: list[str]) -> str:
    """Run `roll` or `odds`, whose arguments are a rule and its inputs, or dice."""
    if "--faces" in arguments[:-1]:  # argparse would take the faces -1,0,1 for an option
        at = arguments.index("--faces")
        arguments[at : at + 2] = ["=".join(arguments[at : at + 2])]
    options, words = command.parse_known_args(arguments)  # dice may start with a minus sign, like an option
    words = [word for word in words if word != "--"]
    for word in words:
        if word.startswith("--") and word[2:4].isalpha():
            raise unknown_name_error("option", word.partition("=")[0], re.findall(r"--\w+", command.format_help()))
    if options.help:
        mechanic = find_target(words[0], checked=True) if words else None
        return command.format_help() + (f"\n{help_text(mechanic)}" if mechanic and is_named(words[0]) else "")
    if not words:
        command.error("name a mechanic or give dice, such as dread.check or 2d6+1")
    options.mechanic, given = _read_target(words)
    options.values = options.mechanic.read(given)
    return options.run(options)


def _new(options: Namespace) -> str:
    return write_rulebook(options.folder, blank=options.blank)


def _update(options: Namespace) -> str:
    return update_rulebook(options.folder, copy_of=options.copy_of, keep_workflows=options.keep_workflows)


def _check(options: Namespace) -> str:
    from roller.site.check import check_project  # the other commands need not wait for MkDocs to load

    notes = check_project(_config_file(options.folder), notes=options.notes)
    return "\n".join([*notes, "No mistakes found."])


def _publish(options: Namespace) -> str:
    from roller.site.deploy import publish  # the other commands need not wait for MkDocs to load

    return publish(_config_file(options.folder), options.to)


def _config_file(path: Path) -> Path:
    """The mkdocs.yml of a folder. A path that is no folder is taken for that file itself."""
    return path / "mkdocs.yml" if path.is_dir() else path


def _list(options: Namespace) -> str:
    games = [local_games().game(options.game.lower())] if options.game else local_games().games()
    mechanics = [mechanic for each in games for mechanic in each.mechanics.values()]
    if options.json:
        return _json({mechanic.id: _mechanic_data(mechanic) for mechanic in mechanics})
    if options.game:
        return "\n\n".join(map(help_text, mechanics))
    return columns((each.id, each.title) for each in mechanics)


def _roll(options: Namespace) -> str:
    roll = options.mechanic.roll(options.values, Tabletop(FaceSource(options.faces, options.seed)))
    return _json(roll._asdict()) if options.json else roll_text(options.mechanic, roll)


def _odds(options: Namespace) -> str:
    odds = options.mechanic.odds(options.values)
    return _json(_odds_data(odds)) if options.json else odds_text(options.mechanic, odds)


def _read_target(words: list[str]) -> tuple[Mechanic, dict[str, str]]:
    """The mechanic that the words name, and the inputs that they give it."""
    if not is_named(words[0]):
        return find_target(" ".join(words)), {}  # dice need no quotes around their spaces
    mechanic = find_target(words[0], checked=True)
    given: dict[str, str] = {}
    for word in words[1:]:
        name, equals, value = word.partition("=")
        if not equals:
            raise RollerError(f"{quoted(word)} has no name. Write inputs as NAME=VALUE: {', '.join(mechanic.inputs)}.")
        name = name.replace("-", "_")
        if name in given:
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
        "also": {label: float(chance) for label, chance in odds.also.items()},
        "mean": odds.average if odds.weights else None,
        "unresolved": float(odds.unresolved),
        "notes": odds.notes,
        "exact": {
            "outcomes": {name: str(chance) for name, chance in odds.outcomes.items()},
            "also": {label: str(chance) for label, chance in odds.also.items()},
            "mean": None if odds.mean is None else str(odds.mean),
            "unresolved": str(odds.unresolved),
        },
    }


def _json(data: object) -> str:
    return json.dumps(data, indent=2)
