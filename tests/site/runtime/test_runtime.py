import ast
import gzip
import io
import subprocess
import sys
from zipfile import ZipFile

import pytest

from benchmarks.hosting import Host
from roller.site.bundle import build_bundle
from roller.site.runtime import archives, pyodide_files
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


def test_a_download_is_cached_and_a_damaged_cache_mends_itself(mirror, stock):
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
    bundle = build_bundle()
    for name in ("library", "roller"):
        paths = ZipFile(io.BytesIO(gzip.decompress(bundle.files[bundle.runtime[name]["path"]]))).namelist()
        assert paths
        assert all(path.endswith(suffix) for path in paths)


COUNT_COMPILING = """import sys, made_code
compiled = []
sys.addaudithook(lambda event, about: event == "compile" and compiled.append(str(about[0])))
import roller.browser.calculators, roller.browser.play_page
print(sum("_tuple_new" in source or "__create_fn__" in source for source in compiled))"""


def test_a_precompiled_roller_compiles_no_class_as_it_is_imported(tmp_path):
    bundle = build_bundle()
    ZipFile(io.BytesIO(gzip.decompress(bundle.files[bundle.runtime["roller"]["path"]]))).extractall(tmp_path)
    count = int(subprocess.check_output([sys.executable, "-c", COUNT_COMPILING], cwd=tmp_path))
    assert (count == 0) == archives.can_compile()


def test_the_cache_keeps_an_archive_with_made_code_apart_from_one_without():
    sources = {"a.py": b""}
    assert archives.archive(sources) != archives.archive(sources, with_made_code=True)


def test_a_cold_cache_gives_the_same_archive(tmp_path, monkeypatch):
    warm = archives.archive(archives.roller_sources(), with_made_code=True)
    monkeypatch.setenv("ROLLER_CACHE", str(tmp_path))
    assert archives.archive(archives.roller_sources(), with_made_code=True) == warm


BUILT_IN = "abc collections.abc importlib.machinery importlib.util itertools math os posixpath sys time unicodedata"


def imports_of(source):
    nodes = list(ast.walk(ast.parse(source)))
    plain = {alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names}
    return plain | {node.module for node in nodes if isinstance(node, ast.ImportFrom)}


def test_every_module_that_the_browser_imports_is_shipped():
    sources = archives.roller_sources()
    ours = {path.removesuffix(".py").removesuffix("/__init__").replace("/", ".") for path in sources}
    shipped = ours | archives.listed_modules("library") | set(BUILT_IN.split())
    missing = {(path, name) for path, source in sources.items() for name in imports_of(source) - shipped}
    on_the_workbench = {(path, name) for path, name in missing if name == "yaml" or name.startswith("roller.book.")}
    assert missing == on_the_workbench
    readers = {path.removeprefix("roller/") for path, _ in on_the_workbench}
    assert readers == {
        "__init__.py",
        "declared/yaml_tree.py",
        "declared/yaml_slips.py",
        "views/tables.py",
        "views/trial.py",
    }
