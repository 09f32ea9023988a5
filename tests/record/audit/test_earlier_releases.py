"""A seat's mail and transcript as each earlier release left them.

0.1.0 took a draft, a mail address, terminal escapes and literal line breaks as moves. It lost a block in
full-width brackets, and bounced one that had a draft before it. 0.2.0 took the last of two messages under a
heading, dropped "<B and C>" from another, and bounced a vote for the heading above it.
"""

from pathlib import Path

import pytest

from tests.record.audit.games import audit, finding, said


def audited(release, folder, old=b"", new=b""):
    saved = Path(__file__).with_name(release)
    (box := folder / "seat.mbox").write_bytes((saved / "seat.mbox").read_bytes().replace(old, new))
    return audit((saved / "transcript.json").read_bytes(), mail=box)


@pytest.mark.parametrize(("release", "moves"), [("release-1", 4), ("release-2", 3)])
def test_they_audit_though_replies_are_read_otherwise_now(release, moves, tmp_path):
    report = audited(release, tmp_path)
    assert report.verdict == "agrees"
    assert "2 receipts" in said(report) and f"holds {moves} recorded moves" in said(report)


@pytest.mark.parametrize(
    ("release", "old", "where"),
    [("release-1", b"a draft", "turns[0].moves[2]"), ("release-2", b"stay close", "turns[0].moves[1]")],
)
def test_a_changed_move_is_still_found(release, old, where, tmp_path):
    assert finding(audited(release, tmp_path, old, b"a lie")) == ("disagrees", where)
