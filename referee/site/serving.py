"""Running the site as a process: the web server, and beside it the upkeep of its own files."""

import gc
import logging
import multiprocessing
import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from functools import partial
from multiprocessing.process import BaseProcess
from typing import Any

import structlog
from waitress import wasyncore
from waitress.server import create_server

from referee.errors import UserError
from referee.site.app import LONGEST_POST, create_app
from referee.site.configuration import Configuration
from referee.site.export import Export
from referee.site.indexing import index, prepare, rate
from referee.site.languages import LANGUAGES
from referee.site.visit import environment
from referee.site.x402 import WAITERS
from referee.store import votes
from referee.store.archive import open_archive
from referee.treasury import x402

log = structlog.get_logger()

UPKEEP_SECONDS = 1
EXPORT_SECONDS = 5
STOP_SECONDS = 50  # for the last export
PAGE_THREADS = 4
REST = 4  # after rating, wait this many times as long as it took


class Upkeep:
    """Closes polls and indexes new games. Rating runs in a process of its own, so that it slows no page."""

    def __init__(self, configuration: Configuration) -> None:
        self._configuration = configuration
        self._rating: BaseProcess | None = None
        self._began = self._rests_until = 0.0

    def step(self, now: float) -> None:
        data = self._configuration.data
        votes.close_due(data, now)
        index(self._configuration, now)
        with open_archive(data) as archive:
            if self._rating is None and now >= self._rests_until and not archive.is_rated():
                self._rating = multiprocessing.get_context("spawn").Process(
                    target=rate, args=(data,), daemon=True
                )
                self._rating.start()
                self._began = now
        if self._rating and not self._rating.is_alive():
            self._rating, self._rests_until = None, now + REST * (now - self._began)


def _repeat(step: Callable[[float], object], seconds: float, stop: threading.Event) -> None:
    while not stop.wait(seconds):
        try:
            step(time.time())
        except Exception:
            log.exception("upkeep_failed")
            stop.wait(30)


def _keep_exported(configuration: Configuration, export: Export, stop: threading.Event) -> None:
    """Once more after the stop, so that the copy has a game that has only just ended."""
    _repeat(export.refresh, EXPORT_SECONDS, stop)
    prepare(configuration, now := time.time())
    export.refresh(now)


def _warm_up() -> None:
    """So that no visitor waits for a template to compile, or for the collector to walk the libraries."""
    for language in LANGUAGES:
        for name in environment(language).list_templates():
            environment(language).get_template(name)
    gc.collect()
    gc.freeze()


@contextmanager
def served(configuration: Configuration) -> Iterator[str]:
    """Serves the site from threads of this process, and gives its URL."""
    host, port = configuration.site.host, configuration.site.port
    # Some of waitress's own messages name the peer's address.
    logging.getLogger("waitress").setLevel(logging.CRITICAL + 1)
    app, stop = create_app(configuration), threading.Event()
    sockets: dict[int, Any] = {}

    def listen() -> None:
        while not stop.is_set():
            wasyncore.loop(0.2, use_poll=True, map=sockets, count=1)

    with ExitStack() as stack:
        stack.callback(wasyncore.close_all, sockets)
        try:
            server = create_server(
                app,
                sockets,
                host=host,
                port=port,
                ident="",
                max_request_body_size=LONGEST_POST,
                clear_untrusted_proxy_headers=False,  # `visitors.visitor` decides which count
                threads=PAGE_THREADS + WAITERS,
                connection_limit=500,
                # An open page asks again every five seconds. Were its connection kept that long, a few
                # hundred pages would take them all.
                channel_timeout=3,
                cleanup_interval=1,
            )
        except (OSError, ValueError) as error:
            raise UserError(f"cannot listen on {host}, port {port}: {error}") from None
        stack.callback(server.task_dispatcher.shutdown)
        prepare(configuration, time.time())
        x402.prepare(configuration.data)
        upkeep = partial(_repeat, Upkeep(configuration).step, UPKEEP_SECONDS, stop)
        works: list[Callable[[], None]] = [listen, upkeep]
        if folder := configuration.site.export:
            export = Export(configuration, folder, live=True)
            works.append(partial(_keep_exported, configuration, export, stop))
        for work in works:
            (thread := threading.Thread(target=work, daemon=True)).start()
            stack.callback(thread.join, STOP_SECONDS)
        stack.callback(stop.set)
        yield f"http://{f'[{host}]' if ':' in host else host}:{getattr(server, 'effective_port', port)}/"


def serve(configuration: Configuration, announce: Callable[[str], None]) -> None:
    """Until SIGTERM or Ctrl-C. A SIGTERM during the start waits for it, so that the export is still made."""
    ended = threading.Event()
    signal.signal(signal.SIGTERM, lambda *_: ended.set())
    with served(configuration) as url, suppress(KeyboardInterrupt):
        _warm_up()
        announce(url)
        ended.wait()
