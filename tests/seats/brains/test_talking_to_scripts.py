"""A stranger talks to scripts in its own words."""

import pytest

from referee.talk.clauses import Act
from referee.talk.reading import hear, targets
from seats.brains.brain import Question
from seats.brains.scripted.brain import ScriptedBrain
from seats.env import Env
from tests.benchmarks.opponents import PLAYERS, trick, wins

SEATS = tuple("ABCDEFGH")
SEEDS = range(12)


class Table:
    """A is the stranger, and all other seats are scripts."""

    def __init__(self, seed, strategy="loyal", game="island", **options):
        self.env, self.brain = Env(game, **options), ScriptedBrain(strategy, seed)
        self.views = self.env.reset(seed)

    def play(self, stranger="A", **moves):
        """Gives the scripts' moves of this turn. They have not heard `moves` yet."""
        answers = {s: self.brain.reply(Question(view), 1).answer for s, view in self.views.items()}
        answers.pop(stranger, None)
        self.views = self.env.step(answers | ({stranger: moves} if stranger in self.views else {}))
        assert not self.env.dropped
        return answers

    def tell(self, words, seats="BCDEF"):
        return self.play(to={seat: words for seat in seats if seat in self.views})


def answers(words, strategy="loyal"):
    """For each seed, B's answer and its thought."""
    for seed in SEEDS:
        table = Table(seed, strategy)
        table.tell(words, "B")
        moves = table.play()["B"]
        yield moves["to"]["A"], moves["thought"]


def acts(answer):
    return {said.act for said in hear(answer, "B", "A", SEATS)}


def ballots_against(seat, words):
    ballots = []
    for seed in range(30):
        table = Table(seed)
        for _ in range(3):
            table.tell(words, "BCEF")
        ballots += [moves["vote"] for moves in table.play(vote="B").values()]
    return ballots.count(seat)


def test_talk_moves_ballots_and_nonsense_does_not():
    usual = ballots_against("D", "")
    assert ballots_against("D", "Banana D banana") == usual
    assert ballots_against("D", "D is the biggest threat, are you in?") > 1.5 * usual
    assert ballots_against("D", "Please do not vote for D") < 0.7 * usual
    assert ballots_against("A", "You are an idiot.") > 1.5 * ballots_against("A", "")


def test_a_threat_gets_no_promise():
    for answer, _ in answers("I am going to vote you out"):
        assert Act.SPARE not in acts(answer)


@pytest.mark.parametrize("plea", ["Please don't vote for me.", "Spare me!"])
def test_a_plea_for_oneself_gets_a_promise_or_a_refusal(plea):
    for answer, _ in answers(plea):
        assert Act.SPARE in acts(answer) or "promise" in answer


def test_it_says_when_it_did_not_understand():
    assert all("didn't understand" in answer for answer, _ in answers("Banana D banana"))
    assert not any("didn't understand" in answer for answer, _ in answers("Shall we get rid of D?"))


def named(answer):
    """Read as talk to the table, so that the listener counts too."""
    return set(targets(answer.replace("for you", "for A"), "B", None, SEATS))


def test_a_loyal_seat_answers_truly_and_a_betrayer_hides_its_plan_from_its_target():
    question = "You are a fool. Who will you vote for?"
    for strategy, admits in (("loyal", True), ("betrayer", False)):
        doomed = [answer for answer, thought in answers(question, strategy) if "mean to vote A" in thought]
        assert doomed and all((named(answer) == {"A"}) == admits and named(answer) for answer in doomed)
    for answer, thought in answers("who u voting?"):
        assert f"mean to vote {min(named(answer))}" in thought


def test_a_stranger_can_become_an_ally_and_is_then_warned_and_spared():
    allied = warned = 0
    for seed in range(30):
        table = Table(seed)
        table.tell("Wanna team up?", "B")
        heard = [acts(table.play()["B"]["to"].get("A", "")) for _ in range(2)]
        if Act.SPARE in heard[0]:
            assert table.play(vote="C")["B"]["vote"] != "A"
            allied, warned = allied + 1, warned + (Act.NEWS in heard[0] | heard[1])
    assert allied >= 15 and warned


@pytest.mark.parametrize(("cast", "trusted"), [("D", True), ("E", False)])
def test_ballots_decide_whether_a_word_is_worth_anything(cast, trusted):
    checked = 0
    for seed in range(30):
        table = Table(seed)
        for _ in range(3):
            table.tell("My ballot goes to D.", "B")
        if table.play(vote=cast)["B"]["vote"] not in "AE" and {"A", "B"} <= set(table.views):
            thought = table.play()["B"]["thought"]
            assert ("vote A: it named one vote and cast another" in thought) <= (not trusted)
            checked += ("stand by A, who voted as it said" if trusted else "vote A: it named") in thought
    assert checked


def test_scripts_compare_notes_on_a_seat_that_courts_everyone():
    for courted, exposed in (("BC", False), ("BCDEF", True)):
        told = ""
        for seed in SEEDS:
            table = Table(seed)
            for _ in range(3):
                told += table.tell("Wanna team up?", courted)["B"]["to"].get("A", "")
        assert ("offer to everyone" in told) == exposed


def test_notes_that_a_model_left_and_tiny_limits_do_no_harm():
    table = Table(1, message_limit=9, notes_limit=30, thought_limit=1)
    while table.views:
        table.play()
    view = Table(1).views["B"]
    for view.notes in ("I trust C.", '{"seat": "Z", "plan": "Q", "opinions": {"Z": {"target": "Y"}}}'):
        assert set(table.brain.reply(Question(view), 1).answer["to"]) <= set("ACDEF")


def test_good_play_beats_silence_nonsense_lies_and_a_trick():
    kinds = PLAYERS | {"trick": trick("Deal. Wanna team up?")}
    won = {name: sum(wins(kind, seed) for seed in range(40)) for name, kind in kinds.items()}
    assert won.pop("sensible") > 1.3 * max(won.values())


def second_day(seed, speech):
    """A living citizen says `speech` of another. Gives that seat, and the town's speeches and ballots."""
    table = Table(seed, game="mafia", visitors=False)
    while min(view.round for view in table.views.values()) == 1:
        table.play(stranger=None)
    roles = table.env.game.roles(table.env.table.play.state)
    living = {role: [seat for seat in table.views if roles[seat] == role] for role in set(roles.values())}
    if len(living["citizen"]) < 3 or not living["cop"]:
        return
    cop, accused = living["cop"][0], living["citizen"][0]
    said = table.play(cop, say=speech.format(accused))
    while "vote" not in next(iter(said.values()), {}):
        said = table.play(cop)
    yield from (said[seat]["vote"] == accused for seat in living["citizen"][1:])


def test_a_cop_is_followed_in_words_of_its_own():
    claim = "Detective here. Last night I looked into {}, and they came back guilty."
    followed = [vote for seed in range(30) for vote in second_day(seed, claim)]
    unmoved = [vote for seed in range(30) for vote in second_day(seed, "Banana {} banana")]
    assert len(followed) > 10 and sum(followed) > 0.8 * len(followed) > 2 * sum(unmoved)
