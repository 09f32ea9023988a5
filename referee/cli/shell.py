"""What the `referee` and `seats` commands share: command discovery, and mistakes as one line."""

import atexit
import gc
import importlib
import io
import pkgutil
import sqlite3
import sys
from types import ModuleType

import typer

from referee.errors import UserError

GC_THRESHOLD = 50_000
EXTRAS = {
    "contracts": ("solcx",),
    "demo": ("aiosmtpd", "eth_tester", "eth"),
    "analysis": ("numpy", "openskill"),
    "site": ("babel", "flask", "waitress", "markdown_it", "numpy", "openskill"),
    "seats": ("mcp", "openai"),
}


def application(summary: str, commands: ModuleType) -> typer.Typer:
    """A command for each module of `commands`: the function that bears the module's name."""
    app = typer.Typer(
        help=summary,
        no_args_is_help=True,
        add_completion=False,
        rich_markup_mode=None,
        pretty_exceptions_enable=False,
    )
    app.callback()(lambda: None)
    for found in pkgutil.iter_modules(commands.__path__):
        app.command()(getattr(importlib.import_module(f"{commands.__name__}.{found.name}"), found.name))
    return app


def printable(text: str) -> str:
    """`text` on one line, with every control character spelled out so that none reaches a terminal."""
    return "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text)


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
        extras = [
            extra for extra, modules in EXTRAS.items() if (error.name or "").partition(".")[0] in modules
        ]
        if not extras:
            raise
        # The extra that bears the command's name has all that the command needs.
        extra = next((extra for extra in extras if extra in sys.argv[1:2]), extras[0])
        sys.exit(f"{name}: this needs the '{extra}' extra. In a clone: pip install '.[{extra}]'")
