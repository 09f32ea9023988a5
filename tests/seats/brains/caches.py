"""Stub models behind prompt caches, each with the rules that its provider documents."""

import time
from collections import defaultdict
from itertools import accumulate, count
from threading import Lock

from seats.simulation.estimate import PrefixCache, count_tokens
from tests.seats.brains.provider import legal_reply, refusal


class CachingModel:
    """An `answer` for `provider`. A request reaches the cache only when it has finished.

    With no marks in a request, any prefix is served. `shortest` is the fewest tokens that are cached.
    """

    def __init__(self, *, shortest=0, delay=0.0, said=80, noted=0, cost=None):
        self._shortest, self._delay, self._words, self._cost = shortest, delay, (said, noted), cost
        self._prefixes, self._written, self._lock = defaultdict(PrefixCache), set(), Lock()
        self._replies = count()  # so that no two games have the same talk

    def __call__(self, request):
        model, content = request["model"], request["messages"][-1]["content"]
        blocks = [{"text": content}] if isinstance(content, str) else content
        system = request.get("system") or request["messages"][0]["content"]
        ends = list(accumulate((block["text"] for block in blocks), initial=system))[1:]
        anthropic = [n for n, block in enumerate(blocks) if "cache_control" in block]
        openai = [n for n, block in enumerate(blocks) if "prompt_cache_breakpoint" in block]
        if len(anthropic) > 4 or not all(block["text"].strip() for block in blocks):
            return refusal(400, "At most four blocks may be marked, and none may be empty.")
        sought = openai[-80:] or [n - back for n in anthropic for back in range(min(20, n + 1))]
        marked = [ends[n] for n in (anthropic or openai[-4:]) if count_tokens(ends[n]) >= self._shortest]
        with self._lock:
            found = [ends[n] for n in sought if (model, ends[n]) in self._written]
            hit = max(found, key=len, default="") if sought else self._prefixes[model].hit(ends[-1])
        time.sleep(self._delay)
        with self._lock:
            self._written.update((model, end) for end in marked)
            self._prefixes[model].add(ends[-1])
        cached = count_tokens(hit) if count_tokens(hit) >= self._shortest else 0
        written = max(count_tokens(marked[-1]) - cached, 0) if marked else 0
        return 200, self._body(request, count_tokens(ends[-1]), cached, written)

    def _body(self, request, given, cached, written):
        text = legal_reply(request, *self._words, seed=str(next(self._replies)))
        output = count_tokens(text)
        if "system" in request:
            usage = {
                "input_tokens": given - cached - written,
                "cache_read_input_tokens": cached,
                "cache_creation_input_tokens": written,
                "output_tokens": output,
            }
            content = [{"type": "thinking", "thinking": "Hm."}, {"type": "text", "text": text}]
            return {"model": request["model"], "content": content, "stop_reason": "end_turn", "usage": usage}
        usage = {
            "prompt_tokens": given,
            "completion_tokens": output,
            "prompt_tokens_details": {"cached_tokens": cached, "cache_write_tokens": written},
            "cost": self._cost,
        }
        return {"model": request["model"], "choices": [{"message": {"content": text}}], "usage": usage}
