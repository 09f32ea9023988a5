"""The folder that a sandbox or a show lives in. Only what an earlier sandbox wrote there is ever removed."""

import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from filelock import FileLock, Timeout

from referee.daemon.staleness import LETTERS_FILE
from referee.errors import UserError
from referee.store.database import FILE_NAME

CONFIG = "referee.toml"
REFEREE = "referee@island.test"
MARK = "Written by `referee sandbox` or `referee demo`, which replace it when they next use this folder."
SHOW_MARK = "Written by `seats show` from its roster, each time that it starts."


@contextmanager
def claim(wanted: Path | None, *, show: bool = False) -> Iterator[Path]:
    """That folder, or a new one. It is kept afterwards. A sandbox starts afresh in it, and a show goes on."""
    kind, mark = ("show", SHOW_MARK) if show else ("sandbox", MARK)
    folder = (wanted or Path(tempfile.mkdtemp(prefix="referee-"))).absolute()
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file; --data takes a folder")
    folder.mkdir(parents=True, exist_ok=True)
    if any(folder.iterdir()) and not _is_ours(folder, mark):
        raise UserError(f"{folder} holds files that are not a {kind}'s: give --data a new or empty folder")
    try:
        held = FileLock(folder / "sandbox.lock").acquire(timeout=0)
    except Timeout:
        raise UserError(f"another {kind} is running in {folder}") from None
    with held:
        if not show:
            _clear(folder)
        (folder / CONFIG).write_text(f"# {mark}\n# {REFEREE}\n", encoding="utf-8")
        yield folder


def _is_ours(folder: Path, mark: str) -> bool:
    """Not if an operator has since made the sandbox's settings into a real referee's."""
    config = folder / CONFIG
    text = config.read_text("utf-8", "replace") if config.is_file() else ""
    return text.startswith(f"# {mark}") and REFEREE in text


def _clear(folder: Path) -> None:
    """The old world's mail, database and keys. Transcripts stay, as does whatever an author has added."""
    for name in ("mail", "post", "site"):
        if (folder / name).is_dir():
            shutil.rmtree(folder / name)
    for name in (FILE_NAME, f"{FILE_NAME}-wal", f"{FILE_NAME}-shm", LETTERS_FILE, "players/bots.log"):
        (folder / name).unlink(missing_ok=True)
