"""Builds the GM's edition: the same MkDocs build for another audience, in a second process, beside the players'."""

import atexit
import logging
import multiprocessing
import os
from concurrent.futures import Future, ProcessPoolExecutor
from functools import cache
from pathlib import Path
from tempfile import TemporaryDirectory
from threading import Thread
from typing import Any, NamedTuple

from mkdocs.commands.build import build
from mkdocs.config import load_config
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.exceptions import MkDocsException

from roller.book.diagnostics import Note
from roller.book.layout import PRINT_PAGE
from roller.site.offline import SERVICE_WORKER, large_attachments


class GmRequest(NamedTuple):
    """What the second process needs, to build the same site."""

    config_file: str
    site_url: str | None
    use_directory_urls: bool
    key: bytes
    serving: bool
    environment: dict[str, str]


class GmSite(NamedTuple):
    """The GM's site, not yet encrypted, or else the `error` that stopped it."""

    files: dict[str, bytes]
    on_demand: list[str]
    notes: list[Note]
    error: str = ""


def start_gm_build(config: MkDocsConfig, key: bytes, *, serving: bool) -> Future[GmSite]:
    request = GmRequest(
        os.path.abspath(config.config_file_path),  # noqa: PTH100
        config.site_url,
        config.use_directory_urls,
        key,
        serving,
        dict(os.environ),
    )
    return _second_process().submit(_build, request)


@cache
def _second_process() -> ProcessPoolExecutor:
    """The process that builds the GM's edition.

    It is kept, so that under `mkdocs serve` it has the pages parsed already.
    """
    return ProcessPoolExecutor(1, multiprocessing.get_context("spawn"), _end_with_the_parent)


def _end_with_the_parent() -> None:
    """Ends this worker when its parent process ends.

    A worker would otherwise outlive a `mkdocs serve` that is killed.
    """

    def wait() -> None:
        if parent := multiprocessing.parent_process():
            parent.join()
            os._exit(1)

    Thread(target=wait, daemon=True).start()
    atexit.register(os._exit, 0)  # the parent waits for this process, which takes half a second to free a large book


def _build(request: GmRequest) -> GmSite:
    logging.disable()  # the players' build tells the host all that there is to tell
    os.environ.clear()
    os.environ.update(request.environment)
    with TemporaryDirectory(prefix="roller-gm-") as folder:
        overrides: dict[str, Any] = {"site_url": request.site_url, "use_directory_urls": request.use_directory_urls}
        config = load_config(request.config_file, site_dir=folder, strict=False, **overrides)
        plugin: Any = config.plugins["roller"]
        plugin.gm_key = request.key
        plugin.serving = request.serving
        try:
            build(config)
        except MkDocsException:
            return GmSite({}, [], [], plugin.error)
        paths = (path for path in Path(folder).rglob("*") if path.is_file())
        files = {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}
    site = plugin.site
    large = large_attachments({path: len(files[path]) for path in site.attachments if path in files})
    # A printable book changes with each of its pages, so it is not fetched again until it is opened.
    books = [path for path in site.chapters if path.endswith(f"/{PRINT_PAGE}")]
    printable = [site.vault.address(path) + ("index.html" if request.use_directory_urls else "") for path in books]
    own = {path: content for path, content in files.items() if path not in (SERVICE_WORKER, "sitemap.xml.gz")}
    return GmSite(own, [*large, *printable], list(site.reporter.notes))
