"""A transcript for analysis: the referee's own, or one converted from a game recorded elsewhere."""

from pathlib import Path

from referee.record.analysis.converted import completed
from referee.record.reader import NoTranscript, read_bytes, read_json, typed
from referee.table.transcript import Transcript

__all__ = ["NoTranscript", "Transcript", "parse", "parse_sealed", "read"]


def parse(data: bytes) -> Transcript:
    """The transcript in `data`, or `NoTranscript`."""
    return typed(completed(read_json(data)))


def parse_sealed(data: bytes) -> Transcript:
    """`parse`, but quicker, for bytes from the referee's own database, which lack no field."""
    # `seal` writes half a surrogate pair as an escape, and only `parse` replaces it.
    return parse(data) if rb"\ud" in data else typed(read_json(data))


def read(path: Path) -> Transcript:
    """The transcript in a file, or `NoTranscript`."""
    return parse(read_bytes(path))
