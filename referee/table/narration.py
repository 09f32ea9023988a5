"""The parts of a letter that come from the game: rules, events as a seat may know them, and forms."""

from functools import lru_cache

from referee.games import PRIVATE_BLOCKS, SEAT_BLOCKS
from referee.games.options import Options
from referee.games.rules import Event, Form, visible
from referee.protocol.letters import passage
from referee.table.play import Play, limit

_KEY = "\0"  # stands for the key in forms, which are written once and used in many letters


@lru_cache(maxsize=64)
def rules_text(game: str, options: Options) -> str:
    return passage(f"games/{game}", "rules")(options)


class Narration:
    """Each event is put into words once, however many letters carry it."""

    def __init__(self, play: Play) -> None:
        self._play = play
        self._template = f"games/{play.game.name}"
        self._words: dict[int, str] = {}
        self._known: dict[str, tuple[int, str]] = {}
        self._limits = tuple((name, limit(play.options, name)) for name in (*PRIVATE_BLOCKS, "TO"))
        self.rules = rules_text(play.game.name, play.options)

    def tell(self, events: list[Event]) -> str:
        return "".join([self._words.get(id(event)) or self._word(event) for event in events])

    def _word(self, event: Event) -> str:
        words = self._words[id(event)] = passage(self._template, event.kind)(event.facts)
        return words

    def record(self, seat: str) -> str:
        """All that the seat knows for good."""
        read, text = self._known.get(seat, (0, ""))
        events = self._play.events
        words = self._words
        for event in visible(events[read:], seat):
            if not event.fleeting:
                text += words.get(id(event)) or self._word(event)
        self._known[seat] = len(events), text
        return text

    def fresh(self, seat: str) -> str:
        """What the seat is told this once."""
        closed = self._play.closed
        fleeting = [event for event in closed[-1].events if event.fleeting] if closed else None
        return self.tell(visible(fleeting, seat)) if fleeting else ""

    def heading(self) -> str:
        play = self._play
        return passage(self._template, "heading")(play.turn, play.state)

    def forms(self, forms: tuple[Form, ...], key: str) -> str:
        return key.join(_forms(self._template, forms, self._limits))


@lru_cache(maxsize=4096)
def _forms(template: str, forms: tuple[Form, ...], limits: tuple[tuple[str, int], ...]) -> list[str]:
    """The text between the keys."""
    purpose = passage(template, "purpose")
    return passage("parts", "forms")(forms, purpose, dict(limits), SEAT_BLOCKS, _KEY).split(_KEY)
