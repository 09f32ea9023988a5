"""Many transcripts, read one at a time on every core. Only findings and summaries are kept."""

import os
from collections.abc import Callable, Iterator, Mapping, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from multiprocessing import get_context
from pathlib import Path

from referee.errors import UserError
from referee.record.analysis.corrections import Correction, correct
from referee.record.analysis.course import follow
from referee.record.analysis.findings import Findings, find
from referee.record.analysis.summary import Summary, summarise
from referee.record.analysis.transcript import NoTranscript, read
from referee.talk.wording import names_any

FILES_A_WORKER = 250
MAX_WORKERS = 4
ENOUGH_TALK = 10  # messages, for it to be strange that none names a seat

Corrections = Mapping[str, Sequence[Correction]]


@dataclass(frozen=True, slots=True)
class Game:
    file: str
    findings: Findings
    summary: Summary
    dropped: tuple[str, ...] = ()
    """A note on each move of a converted game that could not be read."""
    unnamed: bool = False
    """Its talk never calls a seat by its key in `seats`, so no promise that names a seat was understood."""


@dataclass(frozen=True, slots=True)
class Skipped:
    file: str
    reason: str


@dataclass(slots=True)
class Corpus:
    games: list[Game] = field(default_factory=list)
    skipped: list[Skipped] = field(default_factory=list)


def gather(
    paths: Sequence[Path], corrections: Corrections, progress: Callable[[int, int], None] | None = None
) -> Corpus:
    """A game given twice counts once. `progress` is told how many files are read, and of how many."""
    corpus, files = Corpus(), _transcript_files(paths)
    seen: dict[str, list[Game]] = {}
    for done, result in enumerate(_results(files, corrections), 1):
        if progress:
            progress(done, len(files))
        if isinstance(result, Skipped):
            corpus.skipped.append(result)
            continue
        namesakes = seen.setdefault(result.summary.id, [])
        if twin := next(
            (g for g in namesakes if (g.summary, g.findings) == (result.summary, result.findings)), None
        ):
            corpus.skipped.append(Skipped(result.file, f"it is the same game as {twin.file}"))
        else:
            namesakes.append(result)
            corpus.games.append(result)
    return corpus


def _transcript_files(paths: Sequence[Path]) -> list[str]:
    """A folder stands for the `*.json` files directly in it."""
    files: list[Path] = []
    for path in paths:
        if path.is_dir():
            files += sorted(
                file for file in path.iterdir() if file.suffix.lower() == ".json" and file.is_file()
            )
        elif path.exists():
            files.append(path)
        else:
            raise UserError(f"{path} does not exist")
    return list(dict.fromkeys(map(str, files)))


def _results(files: list[str], corrections: Corrections) -> Iterator[Game | Skipped]:
    examine = partial(_examine, corrections)
    workers = min(len(files) // FILES_A_WORKER, os.cpu_count() or 1, MAX_WORKERS)
    if workers < 2:
        yield from map(examine, files)
        return
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        yield from pool.map(examine, files, chunksize=50)


def _examine(corrections: Corrections, file: str) -> Game | Skipped:
    try:
        transcript = read(Path(file))
    except NoTranscript as error:
        return Skipped(file, str(error))
    course = follow(transcript)
    findings = find(transcript, course)
    if transcript.id in corrections:
        findings = correct(transcript, findings, corrections[transcript.id])
    seats, said = tuple(transcript.seats), [move.text for move in course.messages]
    unnamed = not transcript.rules and len(said) >= ENOUGH_TALK and not any(names_any(s, seats) for s in said)
    return Game(file, findings, summarise(transcript, findings, course), transcript.dropped, unnamed)
