import copy
import json
import pickle
import random
import re
import warnings
from pathlib import Path

import pytest
from pettingzoo.test import parallel_api_test, parallel_seed_test

from referee.errors import UserError
from referee.games import GAMES
from referee.record.audit.replay import replay
from referee.record.audit.verdict import Check
from seats.env import Env, parallel_env

TRANSCRIPTS = Path(__file__).parents[2] / "transcripts"


def at_random(view, dice):
    moves = {"notes": f"Turn {view.number}"}
    for name, form in view.forms.items():
        if form.picks:
            moves[name.lower()] = dice.choice(form.targets)
        elif form.targets:
            moves[name.lower()] = {dice.choice(form.targets): f"From {view.seat}, 안녕"}
    return moves


def play_out(env, views, seed=0):
    dice, seen = random.Random(seed), []
    while views:
        seen += views.values()
        views = env.step({seat: at_random(view, dice) for seat, view in views.items()})
        assert env.dropped == {}
    return seen


@pytest.mark.parametrize("game", GAMES)
def test_a_game_ends_with_rewards_and_a_transcript_that_audits(game):
    env = Env(game)
    views = env.reset(seed=1)
    assert set(env.rewards.values()) == {0}
    with pytest.raises(UserError, match="only when it is over"):
        env.transcript  # noqa: B018
    play_out(env, views)
    winners = replay(first := env.transcript, Check()).record.winners
    assert winners and env.rewards == {seat: 1 if seat in winners else -1 for seat in env.seats}
    with pytest.raises(UserError, match="call reset"):
        env.step({})
    play_out(env, env.reset(seed=1))
    assert env.transcript == first
    assert len({env.reset()["A"].id for _ in range(3)}) == 3


@pytest.mark.parametrize("game", GAMES)
def test_a_view_that_is_read_after_the_game_is_as_it_was_in_its_turn(game):
    env = Env(game)
    late = play_out(env, env.reset(seed=2))
    dice, views, at_once = random.Random(0), env.reset(seed=2), []
    while views:
        at_once += pickle.loads(pickle.dumps(list(views.values())))
        views = env.step({seat: at_random(view, dice) for seat, view in views.items()})
    assert late[::-1] == at_once[::-1]
    assert [view.text for view in late[::-7]] == [view.text for view in at_once[::-7]]


@pytest.mark.parametrize("duplicate", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_of_a_game_in_play_goes_its_own_way(duplicate):
    env = Env("mafia")
    views = env.step({seat: {"say": view.text[:3]} for seat, view in env.reset(seed=1).items()} | {"A": None})
    twin = duplicate(env)
    first = play_out(twin, views)
    assert not env.table.over and [v.text for v in play_out(env, views)] == [v.text for v in first]
    assert env.transcript == twin.transcript


def test_moves_are_typed_or_text_and_what_is_dropped_says_why():
    env = Env("island", seats=4, rounds=1, passes=0)
    assert env.reset(seed=1)["A"].forms["VOTE"].targets == ("B", "C", "D")
    answers = {
        "A": {"vote": "D"},
        "B": "I vote: [VOTE] Player D [/VOTE]",
        "C": {"vote": "C"},
        "D": "Hm",
        "Z": {},
    }
    assert env.step(answers) == {}
    codes = {seat: [entry.reason.code for entry in dropped] for seat, dropped in env.dropped.items()}
    assert codes == {"C": ["not-offered"], "D": [], "Z": ["no-turn"]}
    assert env.rewards == {"A": 1, "B": 1, "C": 1, "D": -1}
    assert sorted(replay(env.transcript, Check()).record.turns[0].slips) == ["C", "D"]


def test_a_wrong_game_or_option_is_named():
    with pytest.raises(UserError, match="the games are"):
        Env("chess")
    with pytest.raises(UserError, match="seats"):
        Env("mafia", seats=3)


@pytest.mark.parametrize("name", ["island-1.json", "mafia-1.json"])
def test_what_if_starts_at_any_turn_with_its_own_id_and_says_where_it_came_from(name):
    source = json.loads((TRANSCRIPTS / name).read_bytes())
    ids = {source["id"]}
    for turn in range(1, len(source["turns"]) + 1):
        env = Env.from_transcript(TRANSCRIPTS / name, turn)
        views = env.reset(seed=1)
        assert list(views) == next(t["asked"] for t in source["turns"][turn - 1 :] if t["asked"])
        play_out(env, views)
        branch = json.loads(env.transcript)
        assert replay(env.transcript, Check()).record.origin.turn == turn
        assert branch["origin"]["game"] == source["id"] and branch["pot"] is None
        assert [t["moves"] for t in branch["turns"][: turn - 1]] == [
            t["moves"] for t in source["turns"][: turn - 1]
        ]
        assert [s["role"] for s in branch["seats"].values()] == [s["role"] for s in source["seats"].values()]
        ids |= {branch["id"], next(iter(env.reset(seed=2).values())).id}
    assert len(ids) == 1 + 2 * len(source["turns"])


def test_what_if_refuses_a_turn_or_a_transcript_that_is_not_one():
    data = (TRANSCRIPTS / "island-1.json").read_bytes()
    with pytest.raises(UserError, match="no turn 0"):
        Env.from_transcript(data, 0)
    with pytest.raises(UserError, match="cannot be played again"):
        Env.from_transcript(data.replace(b'"receipt": "0x', b'"receipt": "0x1'), 1)
    with pytest.raises(UserError):
        Env.from_transcript("no such file.json", 1)


@pytest.mark.parametrize("game", GAMES)
def test_pettingzoo_accepts_it(game):
    with warnings.catch_warnings(action="error"):
        parallel_api_test(parallel_env(game))
        parallel_seed_test(lambda: parallel_env(game))
    env = parallel_env(game)
    prompts, infos = env.reset(seed=1)
    assert prompts["A"] == infos["A"]["view"].text and prompts["A"] in env.observation_space("A")
    assert {"vote": "A"} not in env.action_space("A")
    while env.agents:
        _, rewards, *_ = env.step({seat: env.action_space(seat).sample() for seat in env.agents})
    assert 1 in rewards.values() and replay(env.env.transcript, Check()).record.winners


def test_the_guides_examples_run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    guide = (Path(__file__).parents[3] / "docs" / "study.md").read_text()
    exec("".join(re.findall(r"(?s)```python\n(.*?)```", guide)), {})
    assert "'A': " in capsys.readouterr().out
    assert replay(Path("game.json").read_bytes(), Check()).record.game == "mafia"
