"""Getting a provider's prompt cache to hit: where to mark a prompt, and when to hold a request back."""

import re
from collections.abc import Hashable, Iterator
from contextlib import contextmanager
from threading import Event
from typing import Any, Literal

from referee.table.prompt import Prompt

Marks = Literal["cache_control", "prompt_cache_breakpoint"]

SHORTEST_CACHED = 2000  # characters; no provider caches fewer than 512 tokens
LOOKBACK = 20  # Anthropic seeks an earlier request's end this many blocks before each of its four marks
BREAKPOINTS_READ = 80  # OpenAI matches only at this request's own marks, and reads this many

_on_their_way: dict[Hashable, Event] = {}


def marks_for(model: str) -> Marks | None:
    """None for a model that caches any prefix unasked, or that charges for marks which would not hit."""
    if gpt := re.search(r"(?i)\bgpt-([0-9])(?:\.([0-9]+))?\b", model):
        return "prompt_cache_breakpoint" if (int(gpt[1]), int(gpt[2] or 0)) >= (5, 6) else None
    return "cache_control" if re.search("claude|^qwen/", model) else None


def content(prompt: Prompt, marks: Marks | None) -> str | list[dict[str, Any]]:
    """The user's message. Each public entry is a block, so that every earlier request ends where one does."""
    if not (marks and prompt.lasting):
        return prompt.text
    texts = filter(None, (*prompt.lasting, prompt.turn))  # a game may have no words for an event
    blocks: list[dict[str, Any]] = [{"type": "text", "text": text} for text in texts]
    if marks == "cache_control":
        for block in (blocks[-1], *blocks[-2::-LOOKBACK][:3]):
            block[marks] = {"type": "ephemeral"}
    else:
        for block in blocks[-BREAKPOINTS_READ:]:
            block[marks] = {"mode": "explicit"}
    return [*blocks, {"type": "text", "text": prompt.own}]


@contextmanager
def after_the_first(cache: Hashable, prompt: Prompt, patience: float) -> Iterator[None]:
    """Seats that are asked at once would all miss the cache. One goes first, and the rest then hit it."""
    shared, mine = prompt.shared, Event()
    key = cache, shared
    first = _on_their_way.setdefault(key, mine) if len(shared) >= SHORTEST_CACHED else None
    if first and first is not mine:
        first.wait(patience)
    try:
        yield
    finally:
        if first is mine:
            # A seat that is asked after this finds the cache warm, and may go first without harm.
            del _on_their_way[key]
            mine.set()
