"""`roller update`: brings a rulebook's folder up to this version, and loses nothing that the host wrote."""

import re
import shutil
from dataclasses import dataclass, field
from itertools import count
from pathlib import Path, PurePosixPath

from roller.errors import RollerError
from roller.starter.blank import without_our_games
from roller.starter.files import RECEIPT, Files, Receipt, fingerprint, rulebook_files, write_files
from roller.starter.packed import GUIDE, packed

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
    if not ((folder / "mkdocs.yml").is_file() and (folder / "roller").is_dir()):
        raise RollerError(f"{folder} is not a rulebook. Name the folder that holds mkdocs.yml and roller/.")
    whole = rulebook_files()
    last = Receipt.read(folder / RECEIPT) if (folder / RECEIPT).is_file() else Receipt({})
    ours = without_our_games(whole) if last.blank else whole
    ours = ours if _has_own_python(folder, last) else packed(ours, whole)
    deleted = {name for name in last.fingerprints if name.startswith(GUIDE) and not (folder / name).exists()}
    receipt = Receipt.of(ours, blank=last.blank)._replace(deleted=sorted({*last.deleted, *deleted}))
    if _numbers(last.version) > _numbers(receipt.version):
        raise RollerError(
            f"{folder} has version {last.version}, and this is {receipt.version}. Install a newer one first."
        )
    plan = _plan(folder, ours, whole, last)
    aside = next(name for number in count(1) if not (folder / (name := f"{_SET_ASIDE}/{number}")).exists())
    for name in (*plan.write, *plan.remove, RECEIPT, *[f"{aside}/yours"] * bool(plan.kept or plan.displaced)):
        if link := _link_on_the_way(folder, name):
            raise RollerError(
                f"Nothing was changed, because {link} is a link to another place. Replace it with a copy."
            )
    # In this order, an interrupted update can simply be run again.
    write_files(folder / aside / "yours", plan.displaced)
    write_files(folder / aside / "ours", plan.kept)
    write_files(folder, plan.write | {RECEIPT: receipt._replace(leaving=plan.remove).as_file()})
    for name in plan.remove:
        _remove(folder, name)
    write_files(folder, {RECEIPT: receipt.as_file()})
    return _report(folder, plan, aside)


def _has_own_python(folder: Path, last: Receipt) -> bool:
    """A game in Python needs the source around it, so such a folder keeps that."""
    games = (path.relative_to(folder).as_posix() for path in (folder / "roller/games").rglob("*.py"))
    return any(name not in last.fingerprints and name not in last.leaving for name in games)


def _plan(folder: Path, ours: Files, whole: Files, last: Receipt) -> _Plan:
    plan = _Plan(remove=[name for name in last.leaving if name not in ours])
    for name in sorted({*ours, *last.fingerprints}):
        new, hosts_to_edit = ours.get(name), name.startswith(_THE_HOSTS_TO_EDIT)
        present = (folder / name).read_bytes() if (folder / name).is_file() else None
        if present is not None and new is not None and fingerprint(present) == fingerprint(new):
            continue
        edited = present is not None and fingerprint(present) != last.fingerprints.get(name)
        if hosts_to_edit and (edited or _link_on_the_way(folder, name)):
            if (newest := new or whole.get(name)) and fingerprint(newest) != last.fingerprints.get(name):
                plan.kept[name] = newest
        elif present is None:
            if new is not None and not (hosts_to_edit and _deleted_by_host(folder, name, last)):
                plan.write[name] = new
        else:
            plan.displaced |= {name: present} if edited else {}
            if new is None:
                plan.remove.append(name)
            else:
                plan.write[name] = new
    return plan


def _link_on_the_way(folder: Path, name: str) -> Path | None:
    steps = (folder / step for step in (PurePosixPath(name), *PurePosixPath(name).parents[:-1]))
    return next((step for step in steps if step.is_symlink()), None)


def _numbers(version: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", version)))


def _deleted_by_host(folder: Path, name: str, last: Receipt) -> bool:
    """Whether this missing file, or the whole folder that it belongs in, was once there."""
    parent = PurePosixPath(name).parent
    had_folder = any(each.startswith(f"{parent}/") for each in last.fingerprints)
    return name in last.fingerprints or (had_folder and not (folder / parent).is_dir())


def _remove(folder: Path, name: str) -> None:
    (folder / name).unlink(missing_ok=True)
    for parent in (folder / parent for parent in PurePosixPath(name).parents[:-1] if (folder / parent).is_dir()):
        shutil.rmtree(parent / "__pycache__", ignore_errors=True)
        if any(parent.iterdir()):
            break
        parent.rmdir()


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
