"""What the `referee` and `seats` commands share: command discovery, the log, and mistakes as one line."""

import atexit
import gc
import importlib.util
import io
import pkgutil
import shlex
import sqlite3
import sys
from types import ModuleType
from typing import Annotated

import typer

from referee import __version__
from referee.errors import UserError
from referee.signals import stop_with_input

GC_THRESHOLD = 50_000
EXTRAS = {
    "contracts": ("solcx",),
    "demo": ("aiosmtpd", "eth_tester", "eth"),
    "site": ("babel", "flask", "waitress", "markdown_it"),
    "seats": ("mcp", "openai"),
}


def is_installed(extra: str) -> bool:
    return all(map(importlib.util.find_spec, EXTRAS[extra]))


def _print_version(asked: bool) -> None:
    if asked:
        typer.echo(f"island-referee {__version__}")
        raise typer.Exit


def _before_any_command(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Print the version.")
    ] = False,
    tied: Annotated[bool, typer.Option("--tied", hidden=True, help="Stop when the input closes.")] = False,
) -> None:
    if tied:
        stop_with_input()


def application(summary: str, commands: ModuleType) -> typer.Typer:
    """A command for each module of `commands`: the function that bears the module's name."""
    app = typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(_before_any_command)
    for found in pkgutil.iter_modules(commands.__path__):
        app.command()(getattr(importlib.import_module(f"{commands.__name__}.{found.name}"), found.name))
    return app


def printable(text: str) -> str:
    """`text` on one line, with every control character spelled out so that none reaches a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


def narrate(line: str) -> None:
    print(printable(line), file=sys.stderr, flush=True)


def start_logging(verbose: bool = False) -> None:
    """One JSON line an event. Without `verbose` it logs only trouble, so a good tick leaves cron silent."""
    import logging

    import structlog

    structlog.configure(
        processors=[
            structlog.processors.add_log_level,
            structlog.processors.TimeStamper(fmt="iso", utc=True),
            structlog.processors.format_exc_info,
            structlog.processors.JSONRenderer(),
        ],
        wrapper_class=structlog.make_filtering_bound_logger(logging.INFO if verbose else logging.WARNING),
        logger_factory=structlog.PrintLoggerFactory(sys.stderr),
    )


def launch(app: typer.Typer, name: str) -> None:
    # A short command is mostly imports, and collecting garbage among those is a quarter of its time.
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)
    # Players write in any script, and cron's locale may have none.
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="backslashreplace")
    try:
        app(prog_name=name)
    except (UserError, OSError) as error:
        sys.exit(f"{name}: {printable(str(error))}")
    except sqlite3.DatabaseError as error:
        sys.exit(f"{name}: the database cannot be used: {printable(str(error))}")
    except ModuleNotFoundError as error:
        missing = (error.name or "").partition(".")[0]
        if not (extra := next((extra for extra, modules in EXTRAS.items() if missing in modules), None)):
            raise
        # pip takes the extra from the package that is installed, so this needs neither wheel nor source.
        install = shlex.join([sys.executable, "-m", "pip", "install", f"island-referee[{extra}]"])
        sys.exit(f"{name}: this needs the '{extra}' extra: {install}")
