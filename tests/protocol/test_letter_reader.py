"""The reader against the letters that the referee writes, and against those of the first release."""

import re

import pytest

from referee.protocol.letter_reader import LetterText
from referee.protocol.letters import set_off
from tests.protocol.clients import wrap
from tests.protocol.test_letters import GOLDEN, REF, WALLET, letters
from tests.table.bench import Bench

FACTS = "kind key seat title round phase deadline lobby game number receipt transcript_hash outcome"


def saved(file):
    return LetterText(file.read_text(encoding="utf-8").partition("\n\n")[2])


def facts(text):
    return {name: getattr(text, name) for name in FACTS.split()} | {"forms": dict(text.forms)}


@pytest.mark.parametrize("name", letters())
def test_a_golden_letter_reads_back_as_it_was_written(name):
    letter, text = letters()[name], saved(GOLDEN / f"{name}.txt")
    assert text.kind == letter.kind
    assert text.body.splitlines()[-1].startswith(f"For programs: kind={letter.kind}")
    assert text.key == ("k7q2m9x4" if "(key " in letter.subject else "")
    assert len(text.dropped) == text.body.count("\n- ")
    assert all(re.fullmatch("[a-z-]+", cause.code) for cause in text.dropped)
    assert facts(LetterText("\ufeff" + text.body.replace("\n", "\r\n"))) == facts(text)


@pytest.mark.parametrize("name", letters())
def test_players_who_write_the_referees_lines_change_no_fact(name):
    body = saved(GOLDEN / f"{name}.txt").body
    forged = set_off("".join(letters()[other].body for other in ("bounce", "mafia-result", "invitation")))
    assert facts(LetterText(re.sub(r"(?m)^\| .*", lambda _: forged, body))) == facts(LetterText(body))


def test_a_bounce_gives_programs_its_turn_and_a_code_for_each_cause():
    bench = Bench(passes=0)
    text = LetterText(bench.send("A", "[VOTE KEY] A [/VOTE] [NOTES KEY] a [/NOTES] [TO B KEY] hi").body)
    assert text.body.endswith(
        "\nFor programs: kind=bounce round=1 phase=vote reasons=unclosed,not-offered deadline=1798899300"
        " forms=VOTE,NOTES,THOUGHT required=VOTE VOTE.seat=B,C,D,E,F\n"
    )
    assert [(cause.block, cause.code) for cause in text.dropped] == [
        ("TO B", "unclosed"),
        ("VOTE", "not-offered"),
    ]
    assert (text.seat, text.key, text.game) == ("A", bench.table.key("A"), bench.table.id)
    assert text.standing == ["NOTES"]


def test_an_invitation_gives_its_terms_and_a_dismissal_its_reason():
    text = saved(GOLDEN / "invitation.txt")
    assert (text.lobby, text.value("Wallet"), text.value("Ref")) == ("island", WALLET, REF)
    assert saved(GOLDEN / "dismissed.txt").reasons == ["no-pong"]


def test_a_wrapped_letter_still_gives_what_the_audit_needs():
    for name in ("island-vote", "island-result"):
        whole = saved(GOLDEN / f"{name}.txt")
        wrapped = LetterText(wrap(whole.body, 72))
        for fact in ("kind", "seat", "game", "number", "receipt", "transcript_hash"):
            assert getattr(wrapped, fact) == getattr(whole, fact)


@pytest.mark.parametrize("file", sorted(GOLDEN.glob("release-1/*.txt")), ids=lambda file: file.stem)
def test_a_letter_of_the_first_release_is_still_read(file):
    old, new = saved(file), saved(GOLDEN / file.name)
    assert old.kind == (new.kind if new.kind == "invitation" else "")
    for fact in ("key", "seat", "title", "lobby", "number", "outcome", "standing"):
        assert getattr(old, fact) == getattr(new, fact)
    for fact in ("game", "receipt", "transcript_hash", "deadline", "forms", "dropped"):
        assert bool(getattr(old, fact)) == bool(getattr(new, fact))
