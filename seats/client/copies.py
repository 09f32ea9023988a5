"""A seat's own copies of its mail, and the audit that it makes of each result with them.

That each move is recorded as it was sent is the one thing for which a referee is trusted, and many mailboxes
keep no sent mail. Each game's mail ends in a folder of its own, which `referee audit --mail` can read.
"""

import hashlib
import shutil
from pathlib import Path

from referee.record.audit.verdict import Report
from referee.table.transcript import FILE_NAME

GAMES_KEPT = 100  # of those that agreed; the others stay
CURRENT, FINDINGS = "current", "audit.txt"


class Copies:
    def __init__(self, folder: Path) -> None:
        self.folder = folder

    def keep(self, raw: bytes) -> None:
        """To keep a mail twice, as after a crash, makes one file."""
        self.folder.mkdir(mode=0o700, exist_ok=True)  # an open turn's key is in it
        (self.folder / CURRENT).mkdir(exist_ok=True)
        (self.folder / CURRENT / f"{hashlib.sha256(raw).hexdigest()[:16]}.eml").write_bytes(raw)

    def audit(self, game: str, transcript: bytes) -> Report:
        """Files the mail so far under the game, and holds the transcript to it."""
        from referee.record.audit.auditor import Auditor

        folder = self.folder / game
        file = folder / FILE_NAME
        if not file.exists():  # else this is a repeat, perhaps in the next game
            folder.mkdir(exist_ok=True)
            for mail in list((self.folder / CURRENT).iterdir()):
                mail.replace(folder / mail.name)
            file.write_bytes(transcript)
        report = Auditor(mail=folder).audit(transcript, str(file))
        if report.problem:
            (folder / FINDINGS).write_text("\n".join(report.as_lines()) + "\n", encoding="utf-8")
        agreed = [other for other in self.folder.glob("0x*") if not (other / FINDINGS).exists()]
        for old in sorted(agreed, key=lambda other: other.stat().st_mtime)[:-GAMES_KEPT]:
            shutil.rmtree(old)
        return report
