"""Keeps released imports working after their modules have moved or their names have changed."""

import sys
from importlib import import_module
from importlib.machinery import ModuleSpec
from types import ModuleType

_GAMES = ("dread", "elder_days", "facets", "flesh_and_restraint", "rule_of_three")

MODULES = {
    "roller.mechanics.source": "roller.mechanics.dice_source",
    "roller.mechanics.table": "roller.mechanics.tabletop",
    **{f"roller.play.sheets.{game}": f"roller.games.{game}.sheet" for game in _GAMES},
}
_NAMES = {"Table": "Tabletop"}


class _Forwarder:
    """An import hook that makes each old module, which hands out what the new one holds."""

    def find_spec(self, name: str, *_: object, **__: object) -> ModuleSpec | None:
        return ModuleSpec(name, self) if name in MODULES else None  # type: ignore[arg-type]

    def create_module(self, _: ModuleSpec) -> None:
        """An ordinary empty module will do."""

    def exec_module(self, module: ModuleType) -> None:
        names = vars(import_module(MODULES[module.__name__]))
        vars(module).update({name: value for name, value in names.items() if not name.startswith("__")})
        vars(module).update({old: names[new] for old, new in _NAMES.items() if new in names})


def forward_old_imports() -> None:
    """The hook goes first, because a rulebook that was updated by copying over it still has the old files."""
    sys.meta_path.insert(0, _Forwarder())
