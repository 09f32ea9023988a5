"""Reading a letter of the referee's: for `read_turn`, the lobby's letters to a seat, and saved mail.

Players' words stand on lines that start with "|". Every pattern here is tied to the start of a line, so
nothing that a rival writes can pass for the referee's.
"""

import re
from collections.abc import Mapping
from datetime import datetime
from functools import cached_property
from typing import NamedTuple

from referee.games.rules import Form, Kind
from referee.protocol.letters import FOR_PROGRAMS, address_mark

_HASH = "(0x[0-9a-f]{64})"
_OPENING = re.compile(r"(?:Your key is (\w{8})\. )?((?:You (?:are|were) seat ([A-Z]) in ([^:.,\n]+))?.*)")
_GAME = re.compile(rf"\nGame {_HASH}(?:\s+Turn ([0-9]{{1,6}}), receipt\s+{_HASH})?(?= *(?:\n|\Z))")
_DEADLINE = re.compile(r"\nReply by ([-0-9]{10} [:0-9]{8}) UTC")
_LIMIT = re.compile(r"^([A-Z]+)\b.*, up to ([0-9]{1,6}) characters\.", re.MULTILINE)
_LONGEST_LAST_LINE = 600

# As the `forms` macro of `parts.txt` words them.
_FORM_KINDS: dict[str, Kind] = {
    "Write only its letter,": "seat",
    "Write only one word,": "choice",
    "In place of the ? write": "addressed",
    "": "text",
}
_WORDINGS = "|".join(map(re.escape, filter(None, _FORM_KINDS)))
_FORM = re.compile(rf"(?m)^([A-Z]+)( \(required\))?: .*?(?:({_WORDINGS}) one of: ([A-Z, ]+))?\.\n\[\1 ")


class Cause(NamedTuple):
    """Why a block was dropped."""

    block: str  # such as "VOTE" or "TO B"
    words: str
    code: str  # empty in a letter of the first release


class LetterText:
    """What a letter's body says. A string that the letter does not give is empty, and a number is 0."""

    def __init__(self, body: str) -> None:
        self.body = body = (body.replace("\r\n", "\n") if "\r" in body else body).lstrip("\ufeff \n")
        opening = _OPENING.match(body)
        assert opening  # every part of it is optional
        self.key, self.opening, self.seat, self.title = opening.groups("")
        # A provider may have wrapped the line for programs, or put a footer under it.
        _, found, line = body.rpartition(f"\n{FOR_PROGRAMS}")
        words = line[:_LONGEST_LAST_LINE].partition("\n\n")[0].split() if found else []
        self._fields = dict(word.split("=", 1) for word in words if "=" in word)
        # Version 0.1.0 wrote no such line. The audit still needs to know its invitations.
        self.kind = self._fields.get(
            "kind", "invitation" if self.opening.startswith("You are invited") else ""
        )
        self.phase = self._fields.get("phase", "")
        self.round = int(digits) if (digits := self._fields.get("round", "")[:6]).isdecimal() else 0
        self.reasons = self._fields["reasons"].split(",") if "reasons" in self._fields else []
        # The last match, since a provider that wraps lines can bring a player's words to the margin.
        closings: list[tuple[str, str, str]] = _GAME.findall(body)
        self.game, number, self.receipt = closings[-1] if closings else ("", "", "")
        self.number = int(number or 0)  # of the turn, counting from 1

    @property
    def before_0_3(self) -> bool:
        """Of a letter with forms: whether a release wrote it whose reader took other blocks than today's."""
        return "deadline" not in self._fields

    def is_for_another(self, address: str) -> bool:
        """The last mark counts, since a player's words come before the referee's last line."""
        marks = re.findall(r"\sto=([0-9a-f]{20})\b", self.body)
        return bool(marks) and marks[-1] != address_mark(address)

    @property
    def dropped(self) -> list[Cause]:
        listed = re.findall(r"\n- ([^:\n]+): (.*)", self.section("DROPPED FROM YOUR MAIL", "DROPPED"))
        codes = self.reasons or [""] * len(listed)
        return [Cause(block, words, code) for (block, words), code in zip(listed, codes, strict=False)]

    @property
    def standing(self) -> list[str]:
        """The blocks that a bounce or a reminder says stand, such as "TO B" or "VOTE D"."""
        listed = self._find(r"(?:Your mail held no block.* )?What stands: (.*)\.$")
        return [] if listed in ("", "nothing yet") else listed.split(", ")

    def stands(self, label: str, text: str) -> bool:
        """Whether `standing` lists that block. A seat or a word that was picked is listed with its label."""
        return not {label, f"{label} {text}"}.isdisjoint(self.standing)

    @cached_property
    def forms(self) -> Mapping[str, Form]:
        return {
            name: Form(
                name, tuple(targets.split(", ")) if targets else (), bool(required), _FORM_KINDS[wording]
            )
            for name, required, wording, targets in _FORM.findall(self._asked)
        }

    @property
    def limits(self) -> dict[str, int]:
        """The most characters that each form's text may have."""
        return {name: int(most) for name, most in _LIMIT.findall(self._asked)}

    @property
    def _asked(self) -> str:
        """The paragraph that holds the forms."""
        form = self.body.find(f" {self.key}] ... [/") if self.key else -1
        return self._paragraph(self.body.rfind("\n\n", 0, form) + 1) if form >= 0 else ""

    @property
    def deadline(self) -> float:
        """The last that is printed, since a repair prompt ends with the newest."""
        try:
            return datetime.fromisoformat(_DEADLINE.findall(self.body)[-1] + "Z").timestamp()
        except (IndexError, ValueError):
            return 0

    @property
    def living(self) -> tuple[str, ...]:
        return tuple(re.findall("[A-Z]", self._find(r"Still in: (.*)")))

    @property
    def lobby(self) -> str:
        return self._find(r'[^|\n]* the lobby "([^"]+)"')

    @property
    def verdict(self) -> str:
        """The line of a result that says how the game ended."""
        return self._find(r"(You (?:won|lost)\. .*|It is a draw\.|It was cancelled: .*)")

    @property
    def outcome(self) -> str:
        """One of won, lost, draw and cancelled."""
        return self._find(r"(?:You|It is a|It was) (won|lost|draw|cancelled)\b")

    @cached_property
    def transcript_hash(self) -> str:
        return self._find(rf"Its keccak-256 is\s+{_HASH}")

    def value(self, label: str) -> str:
        """The word on a line such as "Chain id: 8453"."""
        return self._find(rf"{re.escape(label)}: (\S{{1,200}})$")

    def section(self, *headings: str) -> str:
        """The paragraph under the first of these headings, each line with the line break before it."""
        for heading in headings:
            if (start := self.body.find(f"\n\n{heading}\n")) >= 0:
                return self._paragraph(start + len(heading) + 2)
        return ""

    def _paragraph(self, start: int) -> str:
        end = self.body.find("\n\n", start)
        return self.body[start : end if end >= 0 else None]

    def _find(self, line: str) -> str:
        found = re.search(f"^{line}", self.body, re.MULTILINE)
        return found[1] if found else ""
