"""How `play` and `host` report: each game's result on standard output, all else on standard error."""

import json
import sys
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated, TextIO

import typer

from referee.cli.shell import printable
from seats.client.news import News

Games = Annotated[int, typer.Option(min=0, help="Stop after this many games. 0 is never.")]
Quiet = Annotated[bool, typer.Option("--quiet", "-q", help="Report only results and trouble.")]
Transcripts = Annotated[Path | None, typer.Option(metavar="DIR", help="Save each game's transcript here.")]


@dataclass(frozen=True)
class Reporter:
    quiet: bool = False
    as_json: bool = False
    transcripts: Path | None = None
    results: TextIO = field(default_factory=lambda: sys.stdout)  # as it was before any brain could print

    def __post_init__(self) -> None:
        if self.transcripts:
            self.transcripts.mkdir(parents=True, exist_ok=True)

    def __call__(self, news: News) -> None:
        line = printable(f"{news.address}: {news.text}")
        if news.kind == "result":
            self.results.write(self._result(news, line) + "\n")
            self.results.flush()
        elif news.kind == "trouble" or not self.quiet:
            sys.stderr.write(line + "\n")

    def _result(self, news: News, line: str) -> str:
        letter, file = news.letter, None
        assert letter
        if self.transcripts and letter.transcript:
            file = self.transcripts / f"{letter.game}.json"
            file.write_bytes(letter.transcript)
        if not self.as_json:
            line += f" Audit: {letter.audit}." if letter.audit else ""
            line += "".join(printable(f" {model}: {usage}.") for model, usage in news.usage.items())
            return f"{line} Transcript: {printable(str(file))}" if file else line
        facts = {"address": news.address, "game": letter.game, "seat": letter.seat, "outcome": letter.outcome}
        usage = {model: asdict(usage) for model, usage in news.usage.items()}
        return json.dumps({**facts, "transcript": file and str(file), "audit": letter.audit, "usage": usage})
