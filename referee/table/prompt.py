"""A view as a model's prompt, in the order that a provider's cache rewards: what changes least comes first.

A cache serves only a prefix that it has seen. So the forms are explained once, above the record, and a
prompt holds no key, hash or deadline.
"""

from collections.abc import Hashable
from functools import lru_cache
from threading import Lock
from typing import TYPE_CHECKING, Any, NamedTuple

from referee.games.options import Options
from referee.games.rules import Form, Game
from referee.protocol.letters import passage
from referee.table.narration import Narration, purposes, rules_text
from referee.table.play import limit

if TYPE_CHECKING:
    from referee.table.view import View


class Prompt(NamedTuple):
    lasting: tuple[str, ...]  # the rules, then each public entry; a later turn's begins with an earlier one's
    turn: str  # the same for every seat in this turn
    own: str  # this seat's alone
    game: str  # its id, if it has one

    @property
    def shared(self) -> str:
        return "".join(self.lasting) + self.turn

    @property
    def text(self) -> str:
        return self.shared + self.own


class Prompter(Narration):
    """For the views of one game. It goes on from where a seat's last prompt ended."""

    def __init__(self, game: Game[Any, Any], options: Options) -> None:
        super().__init__(game, options)
        self._public: list[str] = []  # the opening, then each public event as a numbered entry
        # For each seat: its lasting events so far, the public ones among them, its secrets, and the entry
        # that the last secret followed.
        self._records: dict[str, tuple[int, int, str, int]] = {}
        self._lock = Lock()  # seats think on threads of their own

    def parts(self, view: "View") -> tuple[list[str], str, str]:
        """Those of a `Prompt`."""
        events, entries = view.events, self._public
        if not view.living:
            opening, ending = _opening(self.game, self.options), passage("prompt", "afterword")
            return [opening], self.tell(events), ending(view)
        record, fresh = self._records.get(view.seat), ""
        count, public, secrets, told_after = record if record and record[0] <= len(events) else (0, 0, "", 0)
        with self._lock:
            if not entries:
                entries.append(_opening(self.game, self.options))
            for event in events[count:]:
                if event.fleeting:
                    fresh += self.words(event)
                    continue
                count += 1
                if event.audience is None:
                    if (public := public + 1) == len(entries):
                        entries.append((words := self.words(event)) and f"#{public} {words}")
                elif words := self.words(event):
                    secrets += words if told_after == public else f"After #{public}:\n{words}"
                    told_after = public
        self._records[view.seat] = count, public, secrets, told_after
        if view.memory or view.notes or fresh:
            secrets += passage("prompt", "private")(view.memory, view.notes, fresh)
        own = f"{_passage('seat', view.seat)}{secrets}{_passage('ask', tuple(view.forms.values()))}"
        return entries[: public + 1], _passage("now", view.living, view.heading), own


@lru_cache(maxsize=64)
def _opening(game: Game[Any, Any], options: Options) -> str:
    forms = [*game.forms, Form("NOTES"), Form("THOUGHT")]
    limits = {form.name: limit(options, form.name) for form in forms}
    return passage("prompt", "opening")(game.title, rules_text(game, options), forms, purposes(game), limits)


@lru_cache(maxsize=16384)
def _passage(name: str, *values: Hashable) -> str:
    return passage("prompt", name)(*values)
