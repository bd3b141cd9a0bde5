import ast
import gzip
import io
import re
import subprocess
import sys
from importlib.util import find_spec
from itertools import chain
from symtable import symtable
from zipfile import ZipFile

import pytest

from benchmarks.hosting import Host
from roller.browser import play_page, workbench
from roller.browser.start import SPLIT_PACKAGES
from roller.site.bundle import WEB, build_bundle
from roller.site.runtime import archives, pyodide_files
from roller.site.runtime.engine import engine_files
from roller.site.runtime.stand_ins import STAND_INS
from tests.helpers import refusal


@pytest.fixture(scope="module")
def stock():
    return pyodide_files.pyodide_files()


@pytest.fixture
def mirror(tmp_path, monkeypatch, stock):
    """A machine with an empty cache and no npm, and a local copy of the mirror."""
    (tmp_path / "mirror").mkdir()
    for name, content in stock.items():
        (tmp_path / "mirror" / name).write_bytes(content)
    with Host(tmp_path / "mirror") as host:
        monkeypatch.setenv("ROLLER_CACHE", str(tmp_path / "cache"))
        monkeypatch.setenv("PATH", "")
        monkeypatch.setattr(pyodide_files, "MIRROR", host.url)
        yield host


def test_a_download_is_cached_and_a_damaged_cache_is_repaired(mirror, stock):
    assert pyodide_files.pyodide_files() == pyodide_files.pyodide_files() == stock
    assert len(mirror.sent) == len(stock)
    next(pyodide_files.cache_folder().rglob("*.wasm")).write_bytes(b"damaged")
    assert pyodide_files.pyodide_files() == stock


@pytest.mark.parametrize(("fault", "cause"), [("missing", "404"), ("cut", "Could not download"), (None, "wrong hash")])
def test_a_bad_download_is_explained_and_leaves_no_cache(mirror, fault, cause):
    (mirror.folder / "pyodide.mjs").write_text("something else")
    mirror.fault = lambda path: fault if path.endswith(".zip") else None
    message = str(refusal(pyodide_files.pyodide_files))
    assert cause in message
    assert "pyodide_dir" in message
    assert not pyodide_files.cache_folder().exists()


def test_a_folder_needs_no_network_and_is_checked_too(mirror, stock):
    assert pyodide_files.pyodide_files(mirror.folder) == stock
    (mirror.folder / "pyodide.mjs").unlink()
    assert "pyodide.mjs" in str(refusal(pyodide_files.pyodide_files, mirror.folder))
    assert not mirror.sent


def test_python_314_ships_bytecode_and_others_ship_source():
    suffix = ".pyc" if sys.version_info[:2] == (3, 14) else ".py"
    bundle = build_bundle(None, b"{}", b"{}", {})
    for name in ("library", "roller"):
        paths = ZipFile(io.BytesIO(gzip.decompress(bundle.files[bundle.runtime[name]["path"]]))).namelist()
        assert paths
        assert all(path.endswith(suffix) for path in paths)


def test_the_edit_to_pyodides_script_stops_the_build_if_its_target_has_gone(stock):
    edited = engine_files(stock)
    assert "updateGOT" in str(refusal(engine_files, edited))


def names_defined_by(source):
    return {each.get_name() for each in symtable(source, "module", "exec").get_symbols() if each.is_assigned()}


@pytest.mark.parametrize("path", sorted(STAND_INS.keys() - {"sitecustomize.py"}))
def test_a_stand_in_offers_only_what_its_real_module_does(stock, path):
    [real] = archives.library_sources(stock["python_stdlib.zip"], [archives.module_of(path)]).values()
    # The real one may be written for a newer Python than can be parsed here.
    real_names = set(re.findall(r"^ *(?:def |class |(?=\w+(?::.+)? = ))(\w+)", real.decode(), re.MULTILINE))
    assert names_defined_by(STAND_INS[path].decode()) <= real_names


FIRST_ODDS = """import sys
from roller.browser.start import start
assert "55.0%" in start("{}")('{"op": "odds", "mechanic": "elder-days.check", "inputs": {}}')
print(*sys.modules)"""


def test_a_built_in_calculator_waits_for_no_parser_planner_or_sheet():
    imported = set(subprocess.check_output([sys.executable, "-c", FIRST_ODDS], text=True).split())
    later = {
        "roller.dice.notation.parser",
        "roller.dice.odds.planner",
        "roller.declared.rule.house_rule",
        "roller.play.board",
    }
    assert all(map(find_spec, later))
    assert not imported & later


def test_a_cold_cache_gives_the_same_archive(tmp_path, monkeypatch):
    warm = archives.archive(archives.roller_sources())
    monkeypatch.setenv("ROLLER_CACHE", str(tmp_path))
    assert archives.archive(archives.roller_sources()) == warm


BUILT_IN = "abc collections.abc gc importlib.machinery importlib.util itertools math os posixpath sys time unicodedata"


def imports_of(source):
    nodes = list(ast.walk(ast.parse(source)))
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom)}


def test_every_module_that_the_browser_imports_is_shipped():
    sources = archives.roller_sources() | archives.roller_sources("sheets")
    on_the_workbench = archives.roller_sources("workbench")
    shipped = {*map(archives.module_of, sources), *archives.listed_modules("library"), *BUILT_IN.split()}
    missing = {(path, name) for path, source in sources.items() for name in imports_of(source) - shipped}
    assert missing == {
        ("roller/__init__.py", "roller.book.targets"),
        ("roller/declared/yaml/indentation.py", "roller.declared.yaml.reader"),
    }
    shipped |= {*map(archives.module_of, archives.workbench_sources()), *archives.listed_modules("workbench-library")}
    assert not {(path, name) for path, source in on_the_workbench.items() for name in imports_of(source) - shipped}


def test_a_page_without_a_sheet_imports_nothing_from_a_later_archive():
    first = {archives.module_of(path): source for path, source in archives.roller_sources().items()}
    later = {archives.module_of(path) for name in ("sheets", "workbench") for path in archives.roller_sources(name)}
    for module, source in first.items():
        at_the_top = {node.module for node in ast.parse(source).body if isinstance(node, ast.ImportFrom)}
        assert not at_the_top & later or re.fullmatch(r"roller\.games\.\w+\.sheet", module)
    assert {module.rpartition(".")[0] for module in later} & first.keys() == set(SPLIT_PACKAGES)


def test_the_worker_fetches_the_sheets_for_every_operation_that_needs_them():
    listed = re.findall(r'(\w+): \["sheets"', (WEB / "workers/worker.js").read_text("utf-8"))
    assert set(listed) == {*play_page.OPERATIONS, *workbench.OPERATIONS}


def test_every_module_that_is_set_apart_exists():
    package = WEB.parent
    for name in chain(archives._BUILD_ONLY, archives._ALWAYS_FETCHED, *archives._FETCHED_LATER.values()):
        assert (package / name).is_dir() or (package / f"{name}.py").is_file(), name
