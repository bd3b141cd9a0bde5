"""What each patch to Pyodide, Python and the theme saves, alone. Run on Linux: python -m benchmarks.patches [WORD...]

A patch that is only for speed stays while it saves 3% of a first or a returning visit. That is less than a visit's time
varies by, so this compares the CPU time of the threads that the patch acts on, and makes all the visits at once,
so that whatever else slows the machine slows them alike.
"""

import ast
import io
import os
import re
import shutil
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, suppress
from functools import partial
from importlib.util import resolve_name
from pathlib import Path
from statistics import mean, median, stdev
from tempfile import TemporaryDirectory
from typing import NamedTuple
from unittest.mock import patch
from zipfile import ZipFile

from mkdocs.commands.build import build
from mkdocs.config import load_config
from playwright.sync_api import Browser, sync_playwright

from benchmarks.hosting import PROJECT, Host, chromium_options
from benchmarks.startup import CLOCK, PAGE, Visit, visit
from roller.site.runtime.archives import archive, library_sources, listed_modules
from roller.site.runtime.pyodide_files import pyodide_files
from roller.site.runtime.stand_ins import STAND_INS
from roller.site.theme import templates

REPEATS = int(os.environ.get("REPEATS", "9"))
_BARE = "bare.html"
_AS_BUILT = ("a", "b", "c")  # copies of the site with every patch, to compare with
_GO = "([url, start]) => void setTimeout(() => location.assign(url), start - Date.now())"
# A real module cannot run on these stand-ins, so they go with it.
_GOES_WITH = {"asyncio.py": ("traceback.py",), "pyodide/__init__.py": ("asyncio.py", "traceback.py")}
_FIRST_ODDS = """<script>
const { worker } = rollerEarlyWorker, op = "odds";
worker.onmessage = ({ data }) => {
  if (data.ready) worker.postMessage({ op, json: JSON.stringify({ op, mechanic: "elder-days.check", inputs: {} }) });
  const state = data.reply?.includes('"html"') ? "ready" : "failed";
  if (data.reply || data.failure) document.documentElement.dataset.state = state;
};
</script>"""


class Patch(NamedTuple):
    """A patch, how to take it out of a built site, and the page that it is measured on."""

    name: str
    undo: Callable[[Path], None]
    page: str = _BARE

    @property
    def folder(self) -> str:
        return re.sub(r"\W+", "-", self.name)


class Cost(NamedTuple):
    """What a visit took. Its `cpu` milliseconds are Python's on the bare page, and else those of all but Python."""

    cpu: float
    sent: int


def _rewrite(file: Path, content: bytes) -> None:
    file.unlink()  # it is linked to the other sites' copy
    file.write_bytes(content)


def _edit(pattern: str, edits: dict[str, str], site: Path) -> None:
    [file] = site.glob(pattern)
    text = file.read_text("utf-8")
    for old, new in edits.items():
        assert old in text, f"{file.name} no longer has {old!r}"
        text = text.replace(old, new)
    _rewrite(file, text.encode())


def _imports(path: str, source: bytes) -> Iterator[str]:
    """Whatever may be a module that is imported along with this one."""
    package, nodes = path.rpartition("/")[0].replace("/", "."), list[ast.AST](ast.parse(source).body)
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield (module := resolve_name("." * node.level + (node.module or ""), package))
            yield from (f"{module}.{alias.name}" for alias in node.names)
        elif not isinstance(node, ast.FunctionDef) and "__main__" not in ast.dump(getattr(node, "test", ast.Pass())):
            nodes += ast.iter_child_nodes(node)


def _ship_library(stand_ins: dict[str, bytes], site: Path) -> None:
    """Rebuild the site's standard library with only these stand-ins, and the real modules for the rest."""
    zipped = pyodide_files()["python_stdlib.zip"]
    stock, sources = ZipFile(io.BytesIO(zipped)), library_sources(zipped, listed_modules("library")) | stand_ins
    left_out = STAND_INS.keys() - stand_ins.keys()
    wanted = [*left_out, *(path.replace(".py", "/__init__.py") for path in left_out)]
    for path in wanted:
        if path not in sources and path in stock.namelist():
            sources[path] = stock.read(path)
            for parts in (module.split(".") for module in _imports(path, sources[path])):
                wanted += (f"{'/'.join(parts)}.py", f"{'/'.join(parts)}/__init__.py", f"{parts[0]}/__init__.py")
    [file], content = site.glob("assets/pyodide/*/python_stdlib.zip"), archive(sources)
    _edit(f"{PAGE}index.html", {f"&quot;: {file.stat().st_size}}}": f"&quot;: {len(content)}}}"}, site)
    _rewrite(file, content)


def _build(site: Path) -> None:
    build(load_config(str(PROJECT / "mkdocs.yml"), site_dir=str(site), site_url=f"http://127.0.0.1/{site.name}/"))


def _build_indented(site: Path) -> None:
    with patch.object(templates._Unindented, "preprocess", lambda _, source, *__: source):
        templates._COMPILED.clear()
        _build(site)


def _use_materials_search(site: Path) -> None:
    [theirs] = site.glob("assets/javascripts/workers/search.*.js")
    _rewrite(site / "assets/search.js", theirs.read_bytes())


def _patches() -> Iterator[Patch]:
    script, worker = "assets/pyodide/*/pyodide.asm.mjs", "assets/roller/*/workers/worker.js"
    yield Patch("nothing (the noise)", lambda _: None)
    yield Patch("script: updateGOT", partial(_edit, script, {"LDSO.init();": "updateGOT(origExports);LDSO.init();"}))
    for path in sorted(STAND_INS):
        kept = {each: source for each, source in STAND_INS.items() if each not in (path, *_GOES_WITH.get(path, ()))}
        yield Patch(f"stand-in: {path}", partial(_ship_library, kept))
    unswapped = {
        "(url) => new Response(": '(url) => String(url).endsWith(".wasm") ? network(url) : new Response(',
        "WebAssembly.instantiateStreaming = async": "self.unused = async",
    }
    yield Patch("fetch and instantiateStreaming", partial(_edit, worker, unswapped))
    yield Patch("RxJS", partial(_edit, "assets/theme.js", {"[material.tablet$, material.screen$]": "[]"}), page="")
    yield Patch("search worker", _use_materials_search, page="")
    yield Patch("unindented templates", _build_indented, page="")


def _thread_times(browser: Browser) -> list[float]:
    """The CPU milliseconds of its page's own thread, and then of each worker."""
    processes = browser.new_browser_cdp_session().send("SystemInfo.getProcessInfo")["processInfo"]
    renderer = max((each for each in processes if each["type"] == "renderer"), key=lambda each: each["cpuTime"])["id"]
    threads, workers = Path(f"/proc/{renderer}/task"), []
    for thread in threads.iterdir():
        with suppress(OSError):  # it has just ended
            workers += [thread] * (thread / "comm").read_text().startswith("DedicatedWorker")
    return [int((each / "schedstat").read_text().split()[0]) / 1e6 for each in (threads / str(renderer), *workers)]


def _add_bare_page(site: Path) -> None:
    """Starts the site's worker and asks for the page's first odds. With nothing else to do, it is quick and steady."""
    head = (site / PAGE / "index.html").read_text("utf-8").partition('<link rel="stylesheet"')[0]
    (site / PAGE / _BARE).write_text(head + _FIRST_ODDS, "utf-8")


def _visit_at_once(browsers: list[Browser], host: Host, paths: list[str]) -> list[Cost]:
    """Visit all the paths at the same moment, each in its own browser with an empty profile."""
    with ExitStack() as stack:
        contexts = [stack.enter_context(each.new_context(service_workers="block")) for each in browsers[: len(paths)]]
        pages, start = [context.new_page() for context in contexts], time.time() + 0.1 * len(paths)
        host.sent.clear()
        for page, path in zip(pages, paths, strict=True):
            page.add_init_script(CLOCK)
            page.evaluate(_GO, [host.url + path, start * 1000])
        for page in pages:
            page.wait_for_url(f"{host.url}**", wait_until="commit", timeout=120_000)
            page.evaluate("live")
        costs = []
        for browser, path in zip(browsers, paths, strict=False):
            page_time, *workers = _thread_times(browser)
            cpu = max(workers) if path.endswith(_BARE) else page_time + sum(workers) - max(workers)
            costs.append(Cost(cpu, sum(size for sent, size in host.sent if sent.split("/")[1] == path.split("/")[0])))
        return costs


def _size(site: Path) -> int:
    return sum(file.stat().st_size for file in site.rglob("*.*"))


def _compare(patches: list[Patch], page: str, browsers: list[Browser], host: Host, waits: Visit) -> None:
    sites = [*(each.folder for each in patches), *_AS_BUILT]
    paths = [f"{site}/{PAGE}{page}" for site in sites]
    rounds = [_visit_at_once(browsers, host, paths) for _ in range(REPEATS)]
    # Crowded visits all take longer, so their ratios are scaled to a visit that has the machine to itself.
    alone = median(_visit_at_once(browsers, host, paths[-1:])[0].cpu for _ in range(REPEATS))
    for at, each in enumerate(patches):
        ratios = [costs[at].cpu / median(cost.cpu for cost in costs[len(patches) :]) for costs in rounds]
        saved, error = (mean(ratios) - 1) * alone, stdev(ratios) / len(ratios) ** 0.5 * alone
        sent, stored = (
            rounds[0][at].sent - rounds[0][-1].sent,
            _size(host.folder / sites[at]) - _size(host.folder / sites[-1]),
        )
        shares = f"{saved / waits.cold:8.1%}{saved / waits.warm:11.1%}"
        print(f"{each.name:38}{saved:6.0f} ±{error:3.0f}{shares}{sent / 1000:10.0f}{stored / 1000:12.0f}", flush=True)


def main() -> None:
    patches = [each for each in _patches() if not sys.argv[1:] or any(word in each.name for word in sys.argv[1:])]
    with TemporaryDirectory() as folder, Host(Path(folder)) as host, sync_playwright() as playwright:
        _build(host.folder / "book")
        undoing = {each.folder: each.undo for each in patches} | dict.fromkeys(_AS_BUILT, lambda _: None)
        for name, undo in undoing.items():
            undo(site := shutil.copytree(host.folder / "book", host.folder / name, copy_function=os.link))
            _add_bare_page(site)
        visits = [visit(playwright.chromium, host, f"book/{PAGE}") for _ in range(3)]
        waits = Visit(*map(median, zip(*visits, strict=True)))
        print(f"A first visit takes {waits.cold:.0f} ms, and a returning one {waits.warm:.0f} ms.\n")
        print(f"{'Saved by':38}{'CPU, ms':>11}{'first':>8}{'returning':>11}{'sent, kB':>10}{'stored, kB':>12}")
        browsers = [playwright.chromium.launch(**chromium_options()) for _ in (*patches, *_AS_BUILT)]
        for page in dict.fromkeys(each.page for each in patches):
            _compare([each for each in patches if each.page == page], page, browsers, host, waits)


if __name__ == "__main__":
    main()
