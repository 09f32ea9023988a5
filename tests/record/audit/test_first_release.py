"""A seat's mail and transcript as the first release left them.

That release took a draft, a mail address, terminal escapes and literal line breaks as moves. It lost a block
in full-width brackets, and bounced one that had a draft before it.
"""

from pathlib import Path

from tests.record.audit.games import audit, finding, said

SAVED = Path(__file__).with_name("release-1")


def test_they_audit_though_replies_are_read_otherwise_now():
    report = audit((SAVED / "transcript.json").read_bytes(), mail=SAVED / "seat.mbox")
    assert report.verdict == "agrees"
    assert "2 receipts" in said(report) and "holds 4 recorded moves" in said(report)


def test_a_changed_move_is_still_found(tmp_path):
    (box := tmp_path / "seat.mbox").write_bytes(
        (SAVED / "seat.mbox").read_bytes().replace(b"a draft", b"a lie")
    )
    report = audit((SAVED / "transcript.json").read_bytes(), mail=box)
    assert finding(report) == ("disagrees", "turns[0].moves[2]")
