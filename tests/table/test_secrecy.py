"""Two games that differ only in what a viewer may not know look the same to that viewer."""

import random
import re

import pytest

from referee.games.rules import visible
from referee.table import play
from tests.table.bench import Bench

SEEDS = range(60)


def view(bench, seat):
    """The seat's letters until the result, keys and hashes aside."""
    letters = [letter for letter in bench.post if letter.to[0] == seat.lower() and letter.kind != "result"]
    return [re.sub(r"0x\w{64}|\b(?:[a-z]\d){4}\b", "#", letter.subject + letter.body) for letter in letters]


def public(bench):
    return visible(bench.table.play.events, None)


def probe(bench, seat, chance):
    """Any move on any seat, asked for or not: the bounces are part of the view."""
    for _ in range(2):
        name, target = chance.choice(["INVESTIGATE", "KILL", "PROTECT", "TO"]), chance.choice("ABCDEFGH")
        asked = [form.name for form in bench.table.turn.asks.get(seat, ())]
        tag = f"TO {target}" if name == "TO" else name
        if name == "TO" or name not in asked:
            bench.send(seat, f"[{tag} KEY] {target} [/{name}]")


def private_words(bench, seat, viewer, hidden):
    text = f"[NOTES KEY] {hidden.random()} [/NOTES] [THOUGHT KEY] {hidden.random()} [/THOUGHT]"
    for form in bench.table.turn.asks[seat]:
        if form.name == "TO" and (others := [s for s in form.targets if s != viewer]):
            text += f"[TO {hidden.choice(others)} KEY] {hidden.random()} [/TO]"
    if hidden.random() < 0.8:
        assert bench.send(seat, text) is None


def island(seed, secret, viewer, ballots):
    bench, shared, hidden = Bench(seed=seed, ballots=ballots), random.Random(seed), random.Random(secret)
    while not bench.table.over:
        turn = bench.table.turn
        probe(bench, viewer, shared)
        others = [seat for seat in turn.asks if seat != viewer]
        for seat in others:
            private_words(bench, seat, viewer, hidden)
            if turn.phase == "pass" and viewer in turn.living:
                bench.send(seat, f"[TO {viewer} KEY] {shared.random()} [/TO]")
        if turn.phase == "vote":
            targets = shared.sample(turn.living, 2)
            voters = [seat for seat in others if seat not in targets]
            votes = [shared.choice(targets) for _ in voters]
            if ballots == "secret":
                hidden.shuffle(votes)
            bench.move("VOTE", **dict(zip(voters, votes, strict=True)))
        bench.close()
    return bench


@pytest.mark.parametrize("ballots", ["public", "secret"])
def test_the_island_keeps_messages_notes_and_secret_ballots(ballots):
    for seed in SEEDS:
        viewer = "ABCDEF"[seed % 6]
        one, other = (island(seed, secret, viewer, ballots) for secret in ("one", "other"))
        assert one.table.transcript != other.table.transcript
        assert view(one, viewer) == view(other, viewer)
        assert public(one) == public(other)


def mafia(seed, secret, role, monkeypatch):
    """A is the viewer. B and C, citizens in both games, are the ones who leave; D is A's partner or the
    seat that A investigates. Every other role, and every night move that shows nothing, is `secret`'s."""
    shared, hidden = random.Random(seed), random.Random(f"{seed} {secret}")
    rest = hidden.sample("EFGH", 4)
    deal = {
        "mafia": ["A", "D", *rest],
        "cop": ["D", rest[0], "A", *rest[1:]],
        "doctor": [*rest[:3], "A"],
        "citizen": rest,
    }[role]
    fair = play.draw
    with monkeypatch.context() as patch:
        patch.setattr(
            play, "draw", lambda s, label, items: deal if label == "roles" else fair(s, label, items)
        )
        bench = Bench("mafia", seed, days=4)
    assert "A" in bench.cast(role)
    while not bench.table.over:
        turn = bench.table.turn
        probe(bench, "A", shared)
        for seat in turn.asks:
            if seat != "A":
                private_words(bench, seat, "A", hidden)
            if turn.phase == "talk":
                bench.move("SAY", **{seat: shared.random()})
        if (turn.phase, turn.round) == ("vote", 1):
            bench.move("VOTE", A="B", E="B")
        if turn.phase == "night":
            (cop,), (doctor,), killer = bench.cast("cop"), bench.cast("doctor"), bench.cast("mafia")[0]
            bench.move(
                "INVESTIGATE", **{cop: "D" if role == "cop" else hidden.choice(turn.asks[cop][0].targets)}
            )
            guarded = "A" if role == "doctor" else hidden.choice([s for s in turn.living if s != "C"])
            bench.move("PROTECT", **{doctor: guarded})
            if turn.round == 2:
                bench.move("KILL", **{killer: "C"})
            elif role != "mafia" and guarded not in bench.cast("mafia") and hidden.random() < 0.5:
                bench.move("KILL", **{killer: guarded})
        bench.close({"E": shared.randrange(5)} if turn.pause else None)
    return bench


@pytest.mark.parametrize("role", ["citizen", "doctor", "cop", "mafia"])
def test_mafia_keeps_roles_night_moves_and_whispers_even_from_bounces(role, monkeypatch):
    casts_differ = 0
    for seed in SEEDS[:25]:
        one, other = (mafia(seed, secret, role, monkeypatch) for secret in ("one", "other"))
        casts_differ += any(one.cast(r) != other.cast(r) for r in ("mafia", "cop", "doctor"))
        assert any("DROPPED" in letter for letter in view(one, "A"))
        assert view(one, "A") == view(other, "A")
        assert public(one) == public(other)
    assert casts_differ > 15
