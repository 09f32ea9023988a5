import json
import re

import pytest

from referee.record.reader import MAX_BYTES, place
from referee.table.transcript import transcript_hash
from tests.record.audit.games import POT, audit, copy, finding, played, said, seal

ISLAND = played(pot=POT, seats=4, rounds=2, passes=1)
MAFIA = played("mafia", seats=7, days=1)
CANCELLED = played(pot=POT, seats=3, stop=2)

# The referee's word, which only the hash binds. A ref is bound just as far as the draw orders it.
DECLARED = re.compile(
    r"lobby|started|experiment|cancelled|pot\.\w+"
    r"|seats\.\w\.(player|name|model|model_declared|house|persona|wallet|ref|memory)"
)


def leaves(value, path=()):
    if isinstance(value, dict | list) and value:
        for step, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from leaves(inner, (*path, step))
    else:
        yield path, value


def at(transcript, path):
    for step in path:
        transcript = transcript[step]
    return transcript


def others(value):
    """A value of the same type, and those that Python would call equal."""
    match value:
        case bool():
            return [not value, int(value)]
        case int():
            return [value + 1, float(value), str(value)]
        case str():
            return [{"A": "B"}.get(value, "A") if len(value) == 1 else value + "0"]
    return ["A"] if value is None else [["A"], None]


@pytest.mark.parametrize("game", ["island", "mafia"])
@pytest.mark.parametrize("seed", range(10))
def test_a_game_agrees_whether_decided_or_cancelled(game, seed):
    for stop in (None, seed):
        transcript = played(game, seed=seed, stop=stop)
        report = audit(transcript)
        assert finding(report) == ("agrees", None)
        assert report.as_json()["replay"]["winners"] == transcript["winners"]


@pytest.mark.parametrize("transcript", [ISLAND, MAFIA, CANCELLED], ids=["island", "mafia", "cancelled"])
def test_a_change_to_any_field_that_the_replay_determines_is_caught_and_named(transcript):
    tried = 0
    for path, value in leaves(transcript):
        if DECLARED.fullmatch(name := place(*path)):
            continue
        for other in others(value):
            changed = copy(transcript)
            at(changed, path[:-1])[path[-1]] = other
            problem, tried = audit(changed).problem, tried + 1
            assert problem, name
            if path[0] in ("seed", "game", "rules", "options"):
                assert re.fullmatch(r"id|options.*|rules|game and rules", problem.where), name
            elif path[0] == "turns" and path[2] in ("moves", "tally"):
                assert problem.where.startswith(place(*path[:2])), name
            else:
                assert problem.where.startswith(name), name
    assert tried > 100


@pytest.mark.parametrize("transcript", [ISLAND, MAFIA], ids=["island", "mafia"])
def test_nothing_can_be_left_out_or_added(transcript):
    paths = {path[:n] for path, _ in leaves(transcript) for n in range(1, len(path) + 1)}
    for path in paths:
        shorter, longer = copy(transcript), copy(transcript)
        del at(shorter, path[:-1])[path[-1]]
        assert audit(shorter).problem, path
        if isinstance(holder := at(longer, path), dict):
            holder["extra"] = 1
            assert audit(longer).problem, path


def changed(transcript, change):
    change(transcript := copy(transcript))
    return audit(transcript)


def swap(holder, one, other):
    holder[one], holder[other] = holder[other], holder[one]


def moves(transcript):
    return transcript["turns"][0]["moves"]


@pytest.mark.parametrize(
    ("change", "where", "words"),
    [
        (lambda t: swap(t["seats"], "A", "B"), "seats.A.ref", "the seed draws"),
        (lambda t: t["seats"]["B"].update(ref=t["seats"]["A"]["ref"]), "seats.B.ref", "A has it too"),
        (lambda t: t["seats"]["B"].update(wallet=t["seats"]["A"]["wallet"]), "seats.B.wallet", "A has it"),
        (lambda t: t["seats"]["B"].update(wallet=None), "seats.B.wallet", "there is none"),
        (lambda t: t["options"].pop("ballots"), "options.ballots", "missing"),
        (lambda t: t["options"].update(rounds=10**100), "options.rounds", "less than or equal to 11"),
        (lambda t: t["options"].update(seats=10**9), "options.seats", "less than or equal to 12"),
        (lambda t: moves(t).insert(0, moves(t)[0]), "turns[0].moves[1]", "a second"),
        (lambda t: swap(moves(t), 0, 1), "turns[0].moves[0]", "out of order"),
        (lambda t: moves(t)[0].update(name="KILL"), "turns[0].moves[0]", "the rules refuse"),
        (lambda t: moves(t)[0].update(text="x" * 5000), "turns[0].moves[0]", "the limit is"),
        (lambda t: t["turns"][0].update(tally={"A": 1}), "turns[0].tally", "no vote"),
        (lambda t: t["turns"][0].update(tally={}), "turns[0].tally", "no vote"),
        (lambda t: t["turns"].append(t["turns"][-1]), "turns[4]", "the game was over"),
        (lambda t: t["turns"].pop(), "turns", "undecided and not cancelled"),
        (lambda t: t.update(cancelled="why not", winners=[]), "cancelled", "was decided"),
        (lambda t: t.update(cancelled=""), "cancelled", "no reason"),
        (lambda t: t.update(pot=None, payouts={}), "seats.A.wallet", "a game with no pot"),
    ],
)
def test_what_breaks_a_rule_is_named(change, where, words):
    report = changed(ISLAND, change)
    assert finding(report) == ("disagrees", where)
    assert words in report.problem.what


@pytest.mark.parametrize("tally", [{"Z": 1}, {"A": -1}, {"A": 0}, {"A": 10**400}, {"A": True}])
def test_a_tally_holds_only_votes_for_candidates(tally):
    poll = next(n for n, turn in enumerate(MAFIA["turns"]) if turn["phase"] == "poll")
    report = changed(MAFIA, lambda t: t["turns"][poll]["tally"].update(tally))
    assert report.verdict == "disagrees"
    assert report.problem.where.startswith(f"turns[{poll}].tally")


def test_a_replay_alone_gives_the_hash_and_says_that_nothing_was_held_to_it():
    text = said(audit(MAFIA))
    assert transcript_hash(seal(MAFIA)) in text and "note: nothing shows that this is the game" in text


def test_a_game_with_stakes_has_no_visitor_vote():
    assert finding(audit(played("mafia", pot=POT))) == ("disagrees", "options.visitors")
    assert audit(played("mafia", pot=POT, visitors=False)).verdict == "agrees"


@pytest.mark.parametrize(
    "zone", ["../UTC", "Asia", "", "x/" * 5000, "a\0b", "\ud800", "__init__/x", "zone.tab"]
)
def test_a_zone_that_is_none_is_refused(zone):
    assert finding(changed(MAFIA, lambda t: t["options"].update(zone=zone))) == ("disagrees", "options.zone")


@pytest.mark.parametrize("path", [(), ("options",), ("seats",), ("seats", "A"), ("turns", 0), ("payouts",)])
def test_half_a_surrogate_pair_as_a_key_is_a_disagreement(path):
    assert changed(ISLAND, lambda t: at(t, path).update({"\ud800": 1})).verdict == "disagrees"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_transcript_that_was_saved_anew_replays(encoding):
    text = json.dumps(MAFIA, indent=2, sort_keys=True).replace("\n", "\r\n")
    assert audit(text.encode(encoding)).verdict == "agrees"


def test_a_key_that_stands_twice_is_a_disagreement():
    report = audit(seal(ISLAND).replace(b'{"format": 2,', b'{"format": 2, "winners": ["D"],'))
    assert finding(report) == ("disagrees", "winners")
    assert "twice" in report.problem.what


@pytest.mark.parametrize(
    ("data", "words"),
    [
        (lambda: b"", "not JSON"),
        (lambda: seal(ISLAND)[:-1], "not JSON"),
        (lambda: b'{"format": NaN}', "not JSON"),
        (lambda: b'{"format": 1' + b"0" * 5000 + b"}", "not JSON"),
        (lambda: b'{"format": "\xff"}', "not UTF-8"),
        (lambda: b"[]", "no format field"),
        (lambda: b"[" * 100_000, "nested too deeply"),
        (lambda: b"[" + b"{}," * 300_000, "over 200,000 objects"),
        (lambda: b" " * (MAX_BYTES + 1), "larger than 32 MB"),
        (lambda: seal(ISLAND | {"format": 3}), "this program reads up to 2"),
        (lambda: seal(ISLAND | {"rules": 99}), "upgrade it"),
        (lambda: seal(ISLAND | {"game": "chess"}), "there is no game"),
        (lambda: b'{"format": 1, "id": "x", "game": "island", "turns": []}', "a converted game"),
    ],
)
def test_what_cannot_be_replayed_says_why_and_accuses_nobody(data, words):
    report = audit(data())
    assert report.verdict == "unsettled"
    assert words in said(report)


def test_brackets_in_a_text_are_not_nesting():
    assert audit(ISLAND | {"lobby": '\\"' + "[{" * 100 + "\\"}).verdict == "agrees"


def test_a_long_value_is_not_printed_whole():
    assert len(said(audit(ISLAND | {"id": "x" * 10**6}))) < 400


def test_a_staked_game_says_that_its_payment_was_not_checked():
    assert "the payment was not checked" in said(audit(ISLAND))
    assert "not checked" not in said(audit(MAFIA))
