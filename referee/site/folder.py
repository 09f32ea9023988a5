"""Where finished games come from: the referee's database, or a folder of transcripts."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

import structlog

from referee.errors import UserError
from referee.record.analysis.transcript import NoTranscript, parse
from referee.record.reader import read_bytes
from referee.site.configuration import Configuration
from referee.site.slugs import digest, slug
from referee.store.published import published
from referee.table.transcript import transcript_hash

log = structlog.get_logger()


class Finished(Protocol):
    def ended(self) -> dict[str, float]: ...
    def ended_at(self, game: str) -> float | None: ...
    def transcript(self, game: str) -> bytes | None: ...


class _File(NamedTuple):
    path: Path
    id: str
    hash: str
    time: float


class Folder:
    """The `*.json` files directly in a folder, which is only read. A game that is there twice counts once."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._read: dict[tuple[Path, float], _File | None] = {}
        self._games: dict[str, _File] = {}

    def ended(self) -> dict[str, float]:
        """Looks at the folder again, since a simulation may still be writing to it."""
        try:
            paths = sorted(p for p in self._path.iterdir() if p.suffix.lower() == ".json" and p.is_file())
            versions = [(path, path.stat().st_mtime) for path in paths]
        except OSError as error:
            raise UserError(f"cannot read the folder {self._path}: {error.strerror}") from None
        self._read = {key: self._read[key] if key in self._read else _examine(*key) for key in versions}
        games: dict[str, _File] = {}
        for file in filter(None, self._read.values()):
            if games.setdefault(file.id, file).hash != file.hash:
                games[f"{file.id[:66]}-{digest(file.hash)}"] = file
        self._games = games
        return {game: file.time for game, file in games.items()}

    def ended_at(self, game: str) -> float | None:
        return file.time if (file := self._games.get(game)) else None

    def transcript(self, game: str) -> bytes | None:
        file = self._games.get(game)
        return read_bytes(file.path) if file and file.path.exists() else None


def _examine(path: Path, changed: float) -> _File | None:
    try:
        transcript = parse(sealed := read_bytes(path))
    except NoTranscript as error:
        log.warning("file_left_out", file=str(path), reason=str(error))
        return None
    started = transcript.started or 0
    time = started if transcript.lobby and 0 < started < changed else changed
    return _File(path, slug(transcript.id), transcript_hash(sealed), time)


folder_at = cache(Folder)


@contextmanager
def finished(configuration: Configuration, now: float) -> Iterator[Finished]:
    if configuration.transcripts:
        yield folder_at(configuration.transcripts)
    else:
        with published(configuration.data, now, configuration.lobbies) as public:
            yield public
