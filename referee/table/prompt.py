"""A view as a model's prompt, in the order that a provider's cache rewards: what changes least comes first.

A cache serves only a prefix that it has seen. So the forms are explained once, above the record, and a
prompt holds no key, hash or deadline.
"""

from functools import cached_property, lru_cache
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
        return "".join((*self.lasting, self.turn, self.own))


class Prompter(Narration):
    """For the views of one game. It goes on from where a seat's last prompt ended."""

    def __init__(self, game: Game[Any, Any], options: Options) -> None:
        super().__init__(game, options)
        # For each seat: its events so far, the public entries among them, its secrets, and the entry that
        # the last secret followed. Replaced whole, since prompts are made on several threads.
        self._records: dict[str, tuple[int, tuple[str, ...], str, int]] = {}

    @cached_property
    def _opening(self) -> str:
        return _opening(self.game, self.options)

    def prompt(self, view: "View") -> Prompt:
        seat, events, words = view.seat, view.events, self.words
        if not view.living:
            story, ending = self.tell(events), passage("prompt", "afterword")
            return Prompt((self._opening,), story, ending(view), view.id)
        record = self._records.get(seat)
        if record is None or record[0] > len(events):
            record = 0, (self._opening,), "", 0
        count, lasting, secrets, told_after = record
        public, fresh = list(lasting), ""
        for event in events[count:]:
            entry = words(event)
            if event.fleeting:
                fresh += entry
                continue
            count += 1
            if event.audience is None:
                public += [f"#{len(public)} {entry}"] if entry else ()
            elif entry:
                if told_after != len(public) - 1:
                    told_after = len(public) - 1
                    secrets += f"After #{told_after}:\n"
                secrets += entry
        lasting = tuple(public)
        self._records[seat] = count, lasting, secrets, told_after
        own = _words("seat", seat) + secrets
        if view.memory or view.notes or fresh:
            own += passage("prompt", "private")(view.memory, view.notes, fresh)
        own += _asked(tuple(view.forms.values()))
        return Prompt(lasting, _words("living", view.living) + _words("now", view.heading), own, view.id)


@lru_cache(maxsize=64)
def _opening(game: Game[Any, Any], options: Options) -> str:
    forms = [*game.forms, Form("NOTES"), Form("THOUGHT")]
    limits = {form.name: limit(options, form.name) for form in forms}
    return passage("prompt", "opening")(game.title, rules_text(game, options), forms, purposes(game), limits)


@lru_cache(maxsize=8192)
def _words(macro: str, value: object) -> str:
    return passage("prompt", macro)(value)


@lru_cache(maxsize=8192)
def _asked(forms: tuple[Form, ...]) -> str:
    return _words("ask", None) + "".join([_words("asked", form) for form in forms])
