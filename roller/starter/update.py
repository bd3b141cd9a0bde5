"""`roller update`: brings a rulebook's folder up to this version, and loses nothing that the host wrote."""

from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from roller.errors import RollerError
from roller.starter.blank import without_our_games
from roller.starter.files import PACKAGE, RECEIPT, Files, Receipt, fingerprint, rulebook_files, write_files

# A host's edit to these stays in place. The other files have to match each other, so there ours must go in.
_THE_HOSTS_TO_EDIT = ("docs/", "mkdocs.yml", "README.md", ".gitignore", "LICENSE")
_SET_ASIDE = "set-aside"


@dataclass
class _Plan:
    write: Files = field(default_factory=dict)
    remove: list[str] = field(default_factory=list)
    kept: Files = field(default_factory=dict)  # our new versions of files that stay as the host has them
    displaced: Files = field(default_factory=dict)  # the host's versions of files that are replaced or removed


def update_rulebook(folder: Path) -> str:
    """Returns what to tell the user."""
    if not ((folder / "mkdocs.yml").is_file() and (folder / "roller/__init__.py").is_file()):
        raise RollerError(f"{folder} is not a rulebook. Name the folder that holds mkdocs.yml and roller/.")
    ours = rulebook_files()
    if RECEIPT in ours or PACKAGE.resolve() == (folder / "roller").resolve():
        raise RollerError(
            "This roller command comes from a rulebook's own folder, so it has nothing newer to give. "
            "Install the newer version first: python -m pip install ./the-newer-clone"
        )
    last = Receipt.read(folder / RECEIPT) if (folder / RECEIPT).is_file() else Receipt({})
    ours = without_our_games(ours) if last.blank else ours
    plan = _plan(folder, ours, last)
    aside = next(name for number in count(1) if not (folder / (name := f"{_SET_ASIDE}/{number}")).exists())
    # The host's versions are saved first and the receipt last, so an interrupted update can simply be run again.
    write_files(folder / aside / "yours", plan.displaced)
    write_files(folder / aside / "ours", plan.kept)
    write_files(folder, plan.write)
    for name in plan.remove:
        _remove(folder, name)
    write_files(folder, {RECEIPT: Receipt.of(ours, blank=last.blank).as_file()})
    return _report(folder, plan, aside)


def _plan(folder: Path, ours: Files, last: Receipt) -> _Plan:
    plan = _Plan()
    for name in sorted({*ours, *last.fingerprints}):
        new, hosts_to_edit = ours.get(name), name.startswith(_THE_HOSTS_TO_EDIT)
        if not (folder / name).is_file():
            if new is not None and not (hosts_to_edit and _deleted_by_host(folder, name, last)):
                plan.write[name] = new
            continue
        present = (folder / name).read_bytes()
        if new is not None and fingerprint(present) == fingerprint(new):
            continue
        edited = fingerprint(present) != last.fingerprints.get(name)
        if hosts_to_edit and (edited or new is None):
            if new is not None and fingerprint(new) != last.fingerprints.get(name):
                plan.kept[name] = new
            continue
        if edited:
            plan.displaced[name] = present
        if new is None:
            plan.remove.append(name)
        else:
            plan.write[name] = new
    return plan


def _deleted_by_host(folder: Path, name: str, last: Receipt) -> bool:
    """Whether this missing file, or the whole folder that it belongs in, was once there."""
    parent = PurePosixPath(name).parent
    had_folder = any(each.startswith(f"{parent}/") for each in last.fingerprints)
    return name in last.fingerprints or (had_folder and not (folder / parent).is_dir())


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink()
    for parent in PurePosixPath(name).parents:
        if any((folder / parent).iterdir()):
            break
        (folder / parent).rmdir()


def _report(folder: Path, plan: _Plan, aside: str) -> str:
    if not (plan.write or plan.remove or plan.kept):
        return f"{folder} is up to date."
    lines = [f"Updated {folder}. Files written: {len(plan.write)}. Old files of ours removed: {len(plan.remove)}."]
    if plan.kept:
        lines += ["", f"You had changed these, so they stay as they are. Our new versions are in {aside}/ours/:"]
        lines += [f"  {name}" for name in plan.kept]
    if plan.displaced:
        lines += ["", f"You had changed these, but they had to make way. Your versions are in {aside}/yours/:"]
        lines += [f"  {name}" for name in plan.displaced]
    return "\n".join([*lines, "", "Look it over with: mkdocs serve", "Then commit and push to publish it."])
