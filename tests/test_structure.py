"""The shape of the source: no import circles, small folders, and a docstring that says what each package is for."""

import ast
from pathlib import Path

import grimp

import roller

SOURCE = Path(roller.__file__).parent
MAX_MODULES = 20
MODULE_SUFFIXES = {".py", ".js", ".ts", ".css"}


def import_circles(package):
    """The shortest circle through each import that is in one. Local and TYPE_CHECKING imports count too."""
    graph = grimp.build_graph(package, exclude_type_checking_imports=False, cache_dir=None)
    circles = {}
    for importer in sorted(graph.modules):
        for imported in sorted(graph.find_modules_directly_imported_by(importer) - {importer}):
            way_back = graph.find_shortest_chain(imported, importer)
            if way_back:
                circles.setdefault(frozenset(way_back), " -> ".join([importer, *way_back]))
    return list(circles.values())


def folders():
    return [SOURCE, *(path for path in SOURCE.rglob("*") if path.is_dir() and path.name != "__pycache__")]


def modules_in(folder):
    return [path for path in folder.iterdir() if path.suffix in MODULE_SUFFIXES and path.name != "__init__.py"]


def test_no_modules_import_each_other_in_a_circle():
    assert import_circles("roller") == []


def test_a_circle_through_local_and_type_checking_imports_is_found(tmp_path, monkeypatch):
    package = tmp_path / "circular"
    package.mkdir()
    (package / "__init__.py").touch()
    (package / "a.py").write_text("import circular.b\n")
    (package / "b.py").write_text("def later():\n    import circular.c\n")
    (package / "c.py").write_text("from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import circular.a\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert import_circles("circular") == ["circular.a -> circular.b -> circular.c -> circular.a"]


def test_no_folder_has_too_many_modules():
    sizes = {str(folder.relative_to(SOURCE)): len(modules_in(folder)) for folder in folders()}
    assert {folder: size for folder, size in sizes.items() if size > MAX_MODULES} == {}


def test_every_package_opens_with_a_docstring():
    undocumented = []
    for folder in folders():
        if any(folder.glob("*.py")):
            init = folder / "__init__.py"
            if not init.exists() or not ast.get_docstring(ast.parse(init.read_text("utf-8"))):
                undocumented.append(str(folder.relative_to(SOURCE)))
    assert undocumented == []
