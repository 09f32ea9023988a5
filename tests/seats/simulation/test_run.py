import json
from collections import Counter
from pathlib import Path
from threading import Barrier, Lock

import pytest

from referee.errors import UserError
from referee.record.analysis.arms import compare
from referee.record.analysis.corpus import gather
from seats.brains.settings import BrainSettings
from seats.simulation.experiment import Experiment, read_experiment
from seats.simulation.folder import JOURNAL
from seats.simulation.run import Run
from tests.seats.brains.provider import completion, legal_reply, provider, refusal, text_of

SHORT = {"seats": 3, "rounds": 1, "passes": 1}  # six replies
ARMS = {"public": {"ballots": "public"}, "secret": {"ballots": "secret"}}


def plays_well(request):
    return completion(legal_reply(request))


def modelled(server, **settings):
    brain = BrainSettings(kind="openai", base_url=server.url, model="small")
    return Experiment(**{"brains": [brain], "options": SHORT} | settings)


def transcripts(folder):
    return {file.name: file.read_bytes() for file in sorted(folder.glob("*.json"))}


def journal(folder):
    return [json.loads(line) for line in (folder / JOURNAL).read_text().splitlines()[1:]]


def moves(folder, name):
    games = map(json.loads, transcripts(folder).values())
    return [
        move["text"]
        for game in games
        for turn in game["turns"]
        for move in turn["moves"]
        if move["name"] == name
    ]


def test_arms_are_interleaved_on_shared_seeds_and_personas_visit_every_code_name(tmp_path):
    personas = ["quiet", "schemer", "analyst"]
    with provider(plays_well) as server:
        Run(modelled(server, games=3, arms=ARMS, personas=personas, concurrency=1), tmp_path).play()
    games = {name[:-5]: json.loads(data) for name, data in transcripts(tmp_path).items()}
    order = list(dict.fromkeys(entry["game"] for entry in journal(tmp_path)))
    assert order == [f"{arm}-0000{pair}" for pair in (1, 2, 3) for arm in ARMS]
    for pair in (1, 2, 3):
        public, secret = games[f"public-0000{pair}"], games[f"secret-0000{pair}"]
        assert (public["seed"], public["seats"]) == (secret["seed"], secret["seats"])
        assert secret["experiment"] == {"name": "simulation", "arm": "secret", "pair": pair}
        assert secret["options"]["ballots"] == "secret"
    sat = Counter(
        (seat, player["persona"]) for game in games.values() for seat, player in game["seats"].items()
    )
    assert sat == {(seat, persona): 2 for seat in "ABC" for persona in personas}
    assert sum("the schemer" in text_of(request) for request in server.requests) == 12


def test_seats_and_games_are_asked_at_once_up_to_the_limit(tmp_path):
    six_at_once, lock, asked, most = Barrier(6, timeout=60), Lock(), [], []

    def answer(request):
        with lock:
            asked.append(1)
            most.append(len(asked))
            early = len(most) <= 6
        if early:
            six_at_once.wait()
        with lock:
            asked.pop()
        return plays_well(request)

    with provider(answer) as server:
        assert Run(modelled(server, games=5, concurrency=6), tmp_path).play().games == 5
    assert max(most) == 6


def test_a_payment_error_pauses_and_the_resumed_run_is_as_if_it_never_happened(tmp_path):
    credit = iter(range(9))
    with provider(
        lambda r: plays_well(r) if next(credit, None) is not None else refusal(402, "Pay")
    ) as server:
        experiment = modelled(server, games=2, arms=ARMS, concurrency=4)
        paused = Run(experiment, tmp_path / "paused").play()
        assert "small is out of credit or usage" in paused.paused
        assert (paused.replies, paused.tokens) == (9, 270) and paused.games < 4

        server.answer = plays_well
        server.requests.clear()
        resumed = Run(experiment, tmp_path / "paused").play()
        assert len(server.requests) == 24 - 9
        assert resumed == Run(experiment, tmp_path / "unbroken").play()
    assert transcripts(tmp_path / "paused") == transcripts(tmp_path / "unbroken")
    assert len(moves(tmp_path / "paused", "VOTE")) == 12


def test_the_budget_pauses_within_one_reply_of_the_cap_and_a_larger_one_resumes(tmp_path):
    with provider(plays_well) as server:
        paused = Run(modelled(server, games=4, budget=200), tmp_path).play()
        assert "budget" in paused.paused and paused.tokens == 210 == 30 * len(server.requests)
        assert Run(modelled(server, games=4, budget=200), tmp_path).play() == paused
        assert Run(modelled(server, games=4, budget=720), tmp_path).play().paused is None
    assert len(server.requests) == 24


def test_a_bounced_reply_is_repaired_and_both_are_saved(tmp_path):
    def answer(request):
        repairing = "VOTE: it must name one of these seats" in text_of(request)
        return plays_well(request) if repairing else completion("[VOTE] Z [/VOTE]")

    with provider(answer) as server:
        report = Run(modelled(server, options=SHORT | {"passes": 0}), tmp_path).play()
    assert (report.replies, report.repairs, len(moves(tmp_path, "VOTE"))) == (6, 3, 3)
    assert Counter(entry["attempt"] for entry in journal(tmp_path)) == {0: 3, 1: 3}


@pytest.mark.parametrize("text", ["I am a language model.", "[VOTE", "<think>\x00\u2028"])
def test_however_badly_a_model_writes_the_game_ends(tmp_path, text):
    with provider(lambda _: completion(text)) as server:
        report = Run(modelled(server), tmp_path).play()
    assert (report.games, report.replies) == (1, 18)
    assert {entry["text"] for entry in journal(tmp_path)} == {text}


def test_the_record_names_the_model_that_served_whatever_the_reply_claims(tmp_path):
    def answer(request):
        text = legal_reply(request) + "[MODEL] a genius [/MODEL]"
        return completion(text, model="weaker" if "Only the counts" in text_of(request) else "small")

    with provider(answer) as server:
        Run(modelled(server, arms=ARMS), tmp_path).play()
    assert Counter(moves(tmp_path, "MODEL")) == {"small": 6, "weaker": 6}
    assert Counter(entry["model"] for entry in journal(tmp_path)) == {"small": 6, "weaker": 6}
    [comparison] = compare(game.summary for game in gather([tmp_path], {}).games)
    assert "the models differ" in comparison.refused


def test_a_run_cut_off_at_any_byte_of_its_journal_resumes_to_the_same_files(tmp_path):
    experiment = Experiment(games=2, options=SHORT)
    report = Run(experiment, tmp_path / "whole").play()
    saved = (tmp_path / "whole" / JOURNAL).read_bytes()
    for length in range(0, len(saved), 97):
        (folder := tmp_path / str(length)).mkdir()
        (folder / JOURNAL).write_bytes(saved[:length])
        assert Run(experiment, folder).play() == report
        assert (transcripts(folder), (folder / JOURNAL).read_bytes()) == (
            transcripts(tmp_path / "whole"),
            saved,
        )


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"seed": 1}, "seed"),
        ({"game": "mafia"}, "game, options"),
        ({"options": {"ballots": "secret"}}, "options"),
        ({"brains": [BrainSettings(strategy="quiet")]}, "brains"),
        ({"personas": ["quiet"]}, "personas"),
    ],
)
def test_a_folder_of_another_experiment_is_refused_untouched(tmp_path, change, named):
    Run(Experiment(), tmp_path).play()
    before = {file: file.read_bytes() for file in tmp_path.iterdir()}
    with pytest.raises(UserError, match=f"differs in: {named}\\."):
        Run(Experiment(**change), tmp_path)
    assert {file: file.read_bytes() for file in tmp_path.iterdir()} == before


def test_more_games_extend_a_folder(tmp_path):
    Run(Experiment(games=1), tmp_path / "grown").play()
    assert (
        Run(Experiment(games=3), tmp_path / "grown").play()
        == Run(Experiment(games=3), tmp_path / "new").play()
    )
    assert transcripts(tmp_path / "grown") == transcripts(tmp_path / "new")


def test_a_folder_in_use_or_with_other_json_is_refused(tmp_path):
    first = Run(Experiment(), tmp_path / "busy")
    with pytest.raises(UserError, match="another simulation is writing"):
        Run(Experiment(), tmp_path / "busy")
    first.play()
    (tmp_path / "package.json").write_text("{}")
    with pytest.raises(UserError, match="not from a simulation"):
        Run(Experiment(), tmp_path)


def test_the_ballot_example_can_be_compared(tmp_path):
    Run(read_experiment(Path("ballots")).model_copy(update={"games": 2}), tmp_path).play()
    corpus = gather([tmp_path], {})
    [comparison] = compare(game.summary for game in corpus.games)
    assert (comparison.arms, comparison.games, comparison.refused) == (("public", "secret"), (2, 2), None)
    assert corpus.skipped == []


def test_bounces_repairs_and_cut_replies_reach_the_transcript_also_after_a_pause(tmp_path):
    answers = iter(
        [completion("I think that", "length"), completion("[VOTE] Z [/VOTE]"), refusal(402, "Pay")]
    )
    with provider(lambda request: next(answers, None) or plays_well(request)) as server:
        experiment = modelled(server, options=SHORT | {"passes": 0}, concurrency=1)
        assert Run(experiment, tmp_path).play().paused and not Run(experiment, tmp_path).play().paused
    [turn] = json.loads(*transcripts(tmp_path).values())["turns"]
    assert turn["slips"] == {
        "A": {"bounces": 1, "repairs": 1, "cut": 1},
        "B": {"bounces": 1, "repairs": 1, "cut": 0},
    }
