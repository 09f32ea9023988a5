import json

import pytest

from referee.record.analysis import corpus
from referee.record.analysis.records import by_model
from referee.record.analysis.report import as_html, as_text
from referee.record.analysis.study import study
from referee.record.analysis.transcript import NoTranscript
from referee.record.analysis.trends import trends
from tests.record.analysis.games import island, move, parsed, summary, turn, vote

ROLES = dict(zip("ABCDEFG", ("don", "wolf", "seer", "medic", "farmer", "farmer", "farmer"), strict=True))
SIDES = {"Don": "Mafia", "wolf": "mafia", "seer": "town", "medic": "town", "farmer": "town"}


def night(number, *picks):
    return turn(number, "night", *(move(*pick.split()) for pick in picks))


def game(**fields):
    """G is voted out and D saves C. Then B is voted out and C is killed. Then A is voted out."""
    turns = [
        turn(1, "poll") | {"tally": {"G": 5, "A": 2}},
        vote(1, "AG BG CA DG EG FB GA"),
        night(1, "A KILL C", "B KILL C", "C INVESTIGATE B", "D PROTECT C"),
        turn(2, "poll") | {"tally": {"B": 3}},
        vote(2, "AB BC CB DB EB FA"),
        night(2, "A KILL C", "C INVESTIGATE B", "D PROTECT D"),
        turn(3, "poll") | {"tally": {"A": 1, "E": 1}},
        vote(3, "AE DA EA FA"),
    ]
    seats = {code: {"model": f"model {code}", "role": role} for code, role in ROLES.items()}
    return island([], game="mafia", seats=seats, turns=turns, winners="CDEFG", sides=SIDES) | fields


def test_each_pick_is_set_against_a_blind_one():
    (found,) = trends([summary(game())])
    counted = {name: (r.hits, r.total, r.chance * r.total) for name, r in found.measures.items() if r.excess}
    assert counted == {
        "town_hits": (10, 12, pytest.approx(5 * 2 / 6 + 4 * 2 / 5 + 3 * 1 / 3)),
        "partner_votes": (1, 4, pytest.approx(2 / 6 + 2 / 5)),
        "investigations": (1, 2, pytest.approx(2 / 5 + 1 / 4)),
        "protections": (1, 2, pytest.approx(1 / 6 + 1 / 5)),
        "kills": (3, 3, pytest.approx(3 * 2 / 4)),
        "visitors": (1, 2, pytest.approx(2 / 7 + 2 / 6)),
        "followed": (5, 8, pytest.approx(4 / 6 + 4 / 5)),
    }
    assert {side: wins.hits for side, wins in found.sides.items()} == {"mafia": 0, "town": 1}


def test_a_model_has_the_measures_of_its_own_seats():
    records = {record.name[-1]: record for record in by_model([summary(game())])}
    assert (records["D"].measures["town_hits"].hits, records["D"].measures["town_hits"].total) == (2, 3)
    assert "town_hits" not in records["A"].measures and list(records["A"].sides) == ["mafia"]


def test_unknown_roles_without_sides_are_given_none(tmp_path):
    bare = game(sides=None)
    bare["seats"]["B"]["role"] = "mafia"
    assert {seat.side for seat in summary(bare).seats} == {None}
    (tmp_path / "one.json").write_text(json.dumps(bare))
    report = as_text(study(corpus.gather([tmp_path], {})), str)
    assert "without their sides in 1 game" in report and "Games won by" not in report


def test_sides_that_lack_a_role_are_refused():
    with pytest.raises(NoTranscript, match='sides: it lacks "wolf", the role of seat "B"'):
        parsed(game(sides={"don": "mafia"}))


def test_both_reports_give_every_measure(tmp_path):
    (tmp_path / "one.json").write_text(json.dumps(game()))
    found = study(corpus.gather([tmp_path], {}))
    for report in (as_text(found, str), as_html(found)):
        for words in (
            "hit the Mafia",
            "against a partner",
            "found Mafia",
            "Protections",
            "followed visitors",
        ):
            assert report.count(words) == 2, words
        assert "83.3%" in report and "+47.8 points" in report
