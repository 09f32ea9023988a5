"""Which parts of a reply are reasoning: what a pair of markers encloses, and what half a pair may."""

from collections.abc import Sequence
from itertools import pairwise

from referee.protocol import echo, reasons
from referee.protocol.markdown import is_mentioned
from referee.protocol.markers import Marker, find_markers
from referee.protocol.ranges import Ranges
from referee.protocol.reasons import Reason


class Reasoning:
    def __init__(self, text: str, texts: Sequence[tuple[int, int]] = ()) -> None:
        """A marker begins nothing in `texts`, the offsets of closed blocks and of echoed notes."""
        self._in_text = Ranges(texts)
        self._certain: list[tuple[int, int]] = []
        self._doubtful: list[tuple[int, int]] = []
        self._unended = len(text)
        if found := find_markers(text):
            self._quoted = echo.quoted_lines(text)
            markers = [marker for marker in found if not is_mentioned(text, marker.start, marker.end)]
            # Two halves in mid-sentence may be only spoken of, or may be a pair around a draft.
            own = [m for m in found if m.start not in self._in_text and m.start not in self._quoted]
            for first, second in pairwise(own):
                if first.role == "open" != second.role and is_mentioned(text, first.start, first.end):
                    self._doubtful.append((first.start, second.end))
            self._pair(markers, quoted=False)
            self._pair([marker for marker in markers if marker.start in self._quoted], quoted=True)
        self.certain = Ranges(self._certain)
        self.doubtful = Ranges([*self._doubtful, (self._unended, len(text))])

    def doubt(self, offset: int) -> Reason | None:
        """Why a block that opens here may be a draft."""
        if offset >= self._unended:
            return reasons.UNENDED_THINKING
        return reasons.DRAFT if offset in self.doubtful else None

    def _pair(self, markers: list[Marker], *, quoted: bool) -> None:
        """Half a pair counts only in the sender's own lines."""
        families: list[str] = []  # of the open markers, outermost first
        seen, start = set(), 0
        for at, end, role, family in markers:
            if not families and (at in self._in_text or (at in self._quoted) != quoted):
                continue
            if role == "open":
                start = start if families else at
                families += [] if family in families else [family]
                seen.add(family)
            elif families and (family in families or not family):
                del families[families.index(family) if family else 0 :]
                if not families:
                    self._certain.append((start, end))
            elif not quoted and (role == "close" or (family in seen and not families)):
                self._doubtful.append((start if families else 0, end))
                families = []
        if families and not quoted:
            self._unended = start
