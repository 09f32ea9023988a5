"""What a seat's brains take, kept in a file beside its settings so that a restart forgets none of it."""

import json
from collections.abc import Callable
from contextlib import suppress
from dataclasses import asdict, replace
from pathlib import Path
from threading import Lock

from seats.brains.brain import Question
from seats.brains.usage import NO_USAGE, Bill, Usage
from seats.client.news import News

_adding = Lock()  # seats think on threads of their own, and share one run's bill


class Spending:
    def __init__(self, config: Path, address: str, run: Bill, tell: Callable[[News], None]) -> None:
        self._file = config.with_suffix(".usage.jsonl")
        self._address, self._run, self._tell = address, run, tell
        self._bill = Bill()
        for line in self._file.read_bytes().splitlines() if self._file.exists() else ():
            with suppress(ValueError, KeyError, TypeError):  # a torn line must not keep the seat from playing
                entry = json.loads(line)
                self._bill.add(entry["game"], entry["model"], Usage(**entry["usage"]))

    def count(self, question: Question, model: str, usage: Usage, warning: str) -> None:
        if warning:  # a move made on part of the letter is better than none
            self._warn(f"{model}: {warning}")
        if usage == NO_USAGE:
            return
        game = question.view.id if question.view else ""
        with _adding:
            self._bill.add(game, model, usage)
            self._run.add(game, model, usage)
            try:
                with self._file.open("a") as file:
                    file.write(json.dumps({"game": game, "model": model, "usage": asdict(usage)}) + "\n")
            except OSError as error:  # the reply is paid for, and must still be sent
                self._warn(f"its usage could not be saved: {error}")

    def _warn(self, text: str) -> None:
        self._tell(News(self._address, "trouble", text))

    def tell(self, news: News) -> None:
        """Passes news on, a result with what its game took."""
        if news.kind == "result" and news.letter:
            with _adding:
                news = replace(news, usage=dict(self._bill.by_game.get(news.letter.game, {})))
        self._tell(news)
