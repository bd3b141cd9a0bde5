"""`roller update`: brings a rulebook's folder up to this version, and loses nothing that the host wrote."""

import re
import shutil
from collections.abc import Iterable
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath

from roller.errors import RollerError
from roller.starter.blank import without_built_in_games
from roller.starter.copies import receipt_from_history
from roller.starter.files import DRAFT_SUFFIX, RECEIPT, Files, Receipt, fingerprint, rulebook_files, write_files
from roller.starter.packed import GUIDE, pack_into_wheel

# A host's edit to these stays in place. The other files have to match each other, so ours replace the host's.
_HOST_EDITABLE = ("docs/", "mkdocs.yml", "README.md", ".gitignore", "LICENSE")
_WORKFLOWS = ".github/workflows/"
_SET_ASIDE = "set-aside"


@dataclass
class _Plan:
    """What an update will do."""

    write: Files = field(default_factory=dict)
    remove: list[str] = field(default_factory=list)
    kept: Files = field(default_factory=dict)  # our new versions of files that stay as the host has them
    displaced: Files = field(default_factory=dict)  # the host's versions of files that are replaced or removed
    workflows: Files = field(default_factory=dict)  # our new versions of workflows that the host has to copy in

    @property
    def has_changes(self) -> bool:
        return bool(self.write or self.remove or self.kept or self.workflows)


def update_rulebook(folder: Path, *, copy_of: Path | None = None, keep_workflows: bool = False) -> str:
    """Update the folder, and return what to tell the user.

    `copy_of` is a clone of the repository that the folder was copied from, which is needed until it has a receipt.
    `keep_workflows` is for a run on GitHub, which is not allowed to change a workflow.
    """
    if not ((folder / "mkdocs.yml").is_file() and (folder / "roller").is_dir()):
        raise RollerError(f"{folder} is not a rulebook. Name the folder that holds mkdocs.yml and roller/.")
    stock = rulebook_files()
    last = _last_receipt(folder, copy_of)
    wanted = without_built_in_games(stock) if last.blank else stock
    if not _has_own_python(folder, last):
        wanted = pack_into_wheel(wanted, stock)
    deleted = {name for name in last.fingerprints if name.startswith(GUIDE) and not (folder / name).exists()}
    receipt = Receipt.of(wanted, blank=last.blank)._replace(deleted=sorted({*last.deleted, *deleted}))
    if _version_numbers(last.version) > _version_numbers(receipt.version):
        raise RollerError(
            f"{folder} has version {last.version}, and this is {receipt.version}. Install a newer one first."
        )
    plan = _plan(folder, wanted, stock, last, keep_workflows=keep_workflows)
    earlier = _files_set_aside(folder)
    aside = _unused_set_aside_folder(folder)
    _refuse_links(folder, plan, aside)
    _apply(folder, plan, aside, receipt)
    report = _report(folder, plan, aside, earlier)
    if plan.has_changes and not keep_workflows:  # on GitHub, the workflow does both
        report += "\n\nLook it over with: mkdocs serve\nThen commit and push to publish it."
    return report


def _last_receipt(folder: Path, copy_of: Path | None) -> Receipt:
    if (folder / RECEIPT).is_file():
        return Receipt.read(folder / RECEIPT)
    return receipt_from_history(folder, copy_of) if copy_of else Receipt({})


def _has_own_python(folder: Path, last: Receipt) -> bool:
    """Whether the host has added a game in Python. That needs the source around it, so such a folder is not packed."""
    games = (path.relative_to(folder).as_posix() for path in (folder / "roller/games").rglob("*.py"))
    return any(name not in last.fingerprints and name not in last.leaving for name in games)


def _plan(folder: Path, wanted: Files, stock: Files, last: Receipt, *, keep_workflows: bool) -> _Plan:
    plan = _Plan(remove=[name for name in last.leaving if name not in wanted])
    for name in sorted({*wanted, *last.fingerprints}):
        new = wanted.get(name)
        present = (folder / name).read_bytes() if (folder / name).is_file() else None
        if present is not None and new is not None and fingerprint(present) == fingerprint(new):
            continue
        host_editable = name.startswith(_HOST_EDITABLE)
        edited = present is not None and fingerprint(present) != last.fingerprints.get(name)
        if keep_workflows and name.startswith(_WORKFLOWS):
            if new is not None and fingerprint(new) != last.fingerprints.get(name):
                plan.workflows[name] = new
        elif host_editable and (edited or _first_link(folder, name)):
            newest = new or stock.get(name)
            if newest and fingerprint(newest) != last.fingerprints.get(name):
                plan.kept[name] = newest
        elif present is None:
            if new is not None and not (host_editable and _deleted_by_host(folder, name, last)):
                plan.write[name] = new
        else:
            if edited:
                plan.displaced[name] = present
            if new is None:
                plan.remove.append(name)
            else:
                plan.write[name] = new
    return plan


def _files_set_aside(folder: Path) -> list[str]:
    """What earlier updates set aside. One that was interrupted never got to name its files."""
    paths = (path for path in (folder / _SET_ASIDE).rglob("*") if path.is_file() and path.suffix != DRAFT_SUFFIX)
    return sorted(path.relative_to(folder).as_posix() for path in paths)


def _unused_set_aside_folder(folder: Path) -> str:
    number = 1
    while (folder / _SET_ASIDE / str(number)).exists():
        number += 1
    return f"{_SET_ASIDE}/{number}"


def _refuse_links(folder: Path, plan: _Plan, aside: str) -> None:
    """Refuse a plan that would write through a symbolic link, and so outside the folder."""
    changed = [*plan.write, *plan.remove, RECEIPT]
    if plan.kept or plan.displaced or plan.workflows:
        changed.append(aside)
    for name in changed:
        if link := _first_link(folder, name):
            raise RollerError(
                f"Nothing was changed, because {link} is a link to another place. Replace it with a copy."
            )


def _apply(folder: Path, plan: _Plan, aside: str, receipt: Receipt) -> None:
    """Carry out the plan, in an order that lets an interrupted update be run again."""
    write_files(folder / aside / "yours", plan.displaced)
    write_files(folder / aside / "ours", plan.kept | plan.workflows)
    write_files(folder, plan.write | {RECEIPT: receipt._replace(leaving=plan.remove).as_file()})
    for name in plan.remove:
        _remove(folder, name)
    write_files(folder, {RECEIPT: receipt.as_file()})


def _first_link(folder: Path, name: str) -> Path | None:
    """The symbolic link, if any, among this file and the folders that it is in."""
    steps = (folder / step for step in (PurePosixPath(name), *PurePosixPath(name).parents[:-1]))
    return next((step for step in steps if step.is_symlink()), None)


def _version_numbers(version: str) -> list[int]:
    return list(map(int, re.findall(r"\d+", version)))


def _deleted_by_host(folder: Path, name: str, last: Receipt) -> bool:
    """Whether this missing file, or the whole folder that it belongs in, was once there."""
    parent = PurePosixPath(name).parent
    had_folder = any(each.startswith(f"{parent}/") for each in last.fingerprints)
    return name in last.fingerprints or (had_folder and not (folder / parent).is_dir())


def _remove(folder: Path, name: str) -> None:
    """Delete a file, and the folders that this leaves empty."""
    (folder / name).unlink(missing_ok=True)
    for relative in PurePosixPath(name).parents[:-1]:
        parent = folder / relative
        if not parent.is_dir():
            continue
        shutil.rmtree(parent / "__pycache__", ignore_errors=True)
        if any(parent.iterdir()):
            break
        parent.rmdir()


def _report(folder: Path, plan: _Plan, aside: str, earlier: list[str]) -> str:
    reminder = _section("An earlier update set these aside. Delete them once you have looked:", earlier)
    if not plan.has_changes:
        return "\n\n".join([*reminder, f"{folder.resolve()} is up to date."])
    paragraphs = [
        f"Updated {folder.resolve()}. Files written: {len(plan.write)}. Old files of ours removed: {len(plan.remove)}.",
        *_section(
            f"You had changed these, so they stay as they are. Our new versions are in {aside}/ours/:", plan.kept
        ),
        *_section(
            f"You had changed these, but they had to be replaced. Your versions are in {aside}/yours/:", plan.displaced
        ),
        *_section(f"Only you may change a workflow. Copy the text of each from {aside}/ours/ into:", plan.workflows),
        *reminder,
    ]
    return "\n\n".join(paragraphs)


def _section(heading: str, names: Iterable[str]) -> list[str]:
    """One paragraph that lists these files, or none if there are no files."""
    lines = [f"  {name}" for name in names]
    return ["\n".join([heading, *lines])] if lines else []
