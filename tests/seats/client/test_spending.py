from pathlib import Path

from referee.protocol.letter_reader import LetterText
from seats.brains.brain import Question, Reply
from seats.brains.factory import Metered
from seats.brains.usage import Bill, Usage
from seats.client.news import News
from seats.client.spending import Spending
from seats.letter import view_of

LETTER = (Path(__file__).parents[2] / "letters/mafia-vote.txt").read_text().partition("\n\n")[2]


class Model:
    model = "small"

    def reply(self, letter, seconds):
        return Reply("words", "small-2026", usage=Usage(100, 80, 0, 10, 4, 0.5), warning="it was cut")


def test_a_result_says_what_its_game_took_across_a_restart_and_a_cut_prompt_is_reported(tmp_path):
    told = []
    for _ in "12":
        spending = Spending(tmp_path / "seat.toml", "ada@seat.test", run := Bill(), told.append)
        assert (
            Metered(Model(), None, spending.count).reply(Question(view_of(LETTER), LETTER), 1).text == "words"
        )
    Metered(Model(), None, spending.count).reply(Question(None, "of no game"), 1)
    spending.tell(News("ada@seat.test", "result", "You won.", LetterText(LETTER)))
    assert told[-1].usage == {"small": Usage(200, 160, 0, 20, 8, 1.0)} == run.by_model
    assert (told[0].kind, told[0].text) == ("trouble", "small: it was cut")
