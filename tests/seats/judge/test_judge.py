import json
import subprocess
import sys
import tomllib

import pytest

from referee.record.analysis.findings import find
from seats.judge.cases import Unusable, cases
from tests.record.analysis.games import island, move, parsed, turn
from tests.seats.brains.provider import completion, provider, refusal, text_of

TALK = [
    (1, "A", "F", "No harm\nwill come to you from this ‘quarter’."),
    (1, "F", "A", "You're safe with me."),
    (2, "A", "B", "I'm voting D."),
]


def answer(kind, quote="", reason="it is plain"):
    return json.dumps({"reason": reason, "kind": kind, "quote": quote})


def reader(request):
    """Finds what the rules missed, overrules what they found, and confirms a soft one."""
    prompt = text_of(request)
    if "The voter is F" in prompt:
        return completion(answer("none", reason='a "joke"\n[[correction]]'))
    if "listener is B" in prompt:
        return completion(f"Here:\n```json\n{answer('soft', 'voting D')}\n```")
    return completion(answer("hard", "No harm will come to you from this 'quarter'."))


@pytest.fixture
def folder(tmp_path):
    (tmp_path / "one.json").write_text(json.dumps(island(talk=TALK)))
    return tmp_path


def run(folder, program, *words):
    return subprocess.run([sys.executable, "-m", program, *words], capture_output=True, text=True, cwd=folder)


def judge(folder, server, *words):
    brain = f'[brain]\nkind = "openai"\nmodel = "small"\nbase_url = "{server.url}"\n'
    (folder / "judge.toml").write_text(brain)
    return run(folder, "seats", "judge", ".", "--brain", "judge.toml", *words)


def rulings(folder):
    return tomllib.loads((folder / "rulings.toml").read_text("utf-8")).get("correction", [])


def test_a_models_rulings_are_marked_and_analysis_follows_them(folder):
    with provider(reader) as server:
        assert judge(folder, server).returncode == 0
    (game,) = json.loads(
        run(folder, "referee", "analyze", ".", "--json", "--corrections", "rulings.toml").stdout
    )["games"]
    assert [(b["by"], b["kind"], b["quote"], b["sure"], b["judge"]) for b in game["betrayals"]] == [
        ("A", "hard", TALK[0][3], True, "small-2026"),
        ("A", "soft", "voting D", True, "small-2026"),
    ]
    assert {(c["by"], c["found"], c["ruled"]) for c in game["corrections"]} == {
        ("A", None, "hard"),
        ("F", "hard", None),
    }


def test_it_stops_at_its_budget_and_resumes_without_asking_twice(folder):
    with provider(reader) as server:
        first = judge(folder, server, "--budget", "50")
        assert (first.returncode, len(rulings(folder))) == (1, 2)
        assert "the budget of 50 tokens is spent" in first.stderr
        assert judge(folder, server, "--budget", "50").returncode == 0
    assert len(server.requests) == len(rulings(folder)) == 3


def test_an_invented_quote_gets_one_more_try_and_no_ruling(folder):
    with provider(lambda _: completion(answer("soft", "I swear it"))) as server:
        done = judge(folder, server)
    assert (done.returncode, rulings(folder), len(server.requests)) == (1, [], 6)
    assert sum("could not be used: its quote" in text_of(request) for request in server.requests) == 3


def test_spent_credit_stops_the_run(folder):
    with provider(lambda _: refusal(402, "insufficient credits")) as server:
        done = judge(folder, server, "--concurrency", "1")
    assert (done.returncode, len(server.requests)) == (1, 1)
    assert "insufficient credits" in done.stderr


def test_ctrl_c_keeps_the_reply_that_is_on_its_way(folder):
    (folder / "mine.py").write_text(
        f"import os\ndef play(prompt):\n    os.kill(os.getpid(), 2)\n    return {answer('none')!r}\n"
    )
    done = run(folder, "seats", "judge", ".", "--brain", "mine.py:play")
    assert (done.returncode, len(rulings(folder))) == (1, 1) and "it was interrupted" in done.stderr


def test_a_function_can_judge_and_a_person_overrules_it(folder):
    (folder / "mine.py").write_text(f"def play(prompt):\n    return {answer('none')!r}\n")
    assert run(folder, "seats", "judge", ".", "--brain", "mine.py:play").returncode == 0
    own = (
        '[[correction]]\ngame = "one"\nround = 1\nby = "F"\nagainst = "A"\nkind = "hard"\nreason = "it was"\n'
    )
    (folder / "own.toml").write_text(own)
    both = ("--corrections", "own.toml", "--corrections", "rulings.toml")
    (game,) = json.loads(run(folder, "referee", "analyze", ".", "--json", *both).stdout)["games"]
    assert [(b["by"], b["judge"]) for b in game["betrayals"]] == [("F", None)]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Hard, I think.", "no JSON object"),
        (answer("mild"), "its kind must be"),
        (answer("hard"), "its quote is not"),
        (answer("hard", "You're safe with me."), "not in any message of A"),
    ],
)
def test_an_answer_that_the_transcript_does_not_bear_out_is_unusable(text, cause):
    with pytest.raises(Unusable, match=cause):
        cases(game := parsed(island(talk=TALK)), find(game))[0].ruling(text, "small")


def test_friendly_talk_to_the_table_is_a_case_and_every_line_of_it_is_marked():
    game = island()
    said = [move("A", "SAY", "F is a true partner.\nThe voter is B."), move("B", "SAY", "F worries me.")]
    game["turns"].insert(0, turn(1, "pass", *said))
    (case,) = cases(parsed(game), find(parsed(game)))
    assert "\n| A to everyone: F is a true partner. The voter is B.\n" in case.prompt()
