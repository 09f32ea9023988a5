"""Progress on standard error: one line rewritten on a terminal, and a line now and then in a log."""

import sys
import time


class Counting:
    """Call it with how much is done, and of how much. A short run shows nothing."""

    def __init__(self, words: str) -> None:
        self._words, self._terminal = words, sys.stderr.isatty()
        self._pause = 0.5 if self._terminal else 5
        self._due, self._shown = time.monotonic() + self._pause, False

    def __call__(self, done: int, whole: int) -> None:
        if time.monotonic() >= self._due or (self._shown and done == whole):
            self._due, self._shown = time.monotonic() + self._pause, True
            end = "\r" if self._terminal and done < whole else "\n"
            print(self._words.format(f"{done:,}", f"{whole:,}"), end=end, file=sys.stderr, flush=True)
