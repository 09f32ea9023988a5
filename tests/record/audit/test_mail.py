"""The real daemon plays; the audit reads the mail that this leaves behind."""

import json
import mailbox
import random
import re
from unittest.mock import patch

import pytest

from referee.errors import UserError
from referee.games.rules import Move
from referee.mail.compose import compose
from referee.mail.mailbox import Outgoing
from referee.mail.message import read_mail
from referee.record.audit.auditor import Auditor
from referee.store import tables
from referee.table.open_turn import OpenTurn
from tests.record.audit.games import audit, finding, played, said
from tests.world import REFEREE, World

LOBBY = {"game": "island", "options": {"seats": 3, "rounds": 1, "passes": 1}}


class Game:
    """A pass, then a vote. `kept` is what seat A keeps: its letters, and sent copies of its replies."""

    def __init__(self, folder, lobby=LOBBY):
        self.world, self.folder = World(folder, {"island": lobby}), folder
        self.seats = self.world.seated()
        self.a, self.sent = self.seats["A"], []

    def write(self, body, *, arrives=True, letter=None, to=REFEREE):
        """From seat A. The sent copy is kept whether or not the mail arrives."""
        letter = letter or self.a.last
        body, now = body.replace("KEY", letter.key), self.world.clock()
        mail = Outgoing(f"<sent.{len(self.sent)}@a.test>", to, f"Re: {letter.subject}", body, now)
        self.sent.append(compose(mail, self.a.address))
        if arrives:
            self.a.mailbox.send([mail])
        return mail

    def others(self, body):
        for seat in "BC":
            self.seats[seat].reply(body)
        self.world.tick()

    def close_pass(self):
        self.others("[NOTES KEY] quiet [/NOTES]")
        self.close()

    def close(self):
        number = self.world.table().number
        self.world.tick(40)
        if self.world.table().number == number:
            self.world.tick(900)

    def finish(self, vote="[VOTE KEY] B [/VOTE]"):
        if self.world.table().number == 1:
            self.close_pass()
        if vote:
            self.write(vote)
        self.others("[VOTE KEY] A [/VOTE]")
        self.close()

    @property
    def transcript(self):
        self.a.fetch()
        raw = next(letter.raw for letter in self.a.letters[::-1] if "the result" in letter.subject)
        return read_mail(raw).attachment("transcript.json")

    @property
    def kept(self):
        self.a.fetch()
        return [letter.raw for letter in self.a.letters] + self.sent

    def audit(self, mails=None, transcript=None):
        (folder := self.folder / f"kept-{len(list(self.folder.iterdir()))}").mkdir()
        for number, raw in enumerate(self.kept if mails is None else mails):
            (folder / f"{number}.eml").write_bytes(raw)
        return audit(transcript or self.transcript, mail=folder)

    def agrees(self):
        """By seat A's own mail, and by the whole post office."""
        report = self.audit()
        assert finding(report) == ("agrees", None), said(report)
        assert finding(audit(self.transcript, mail=self.world.post.folder)) == ("agrees", None)
        return said(report)


@pytest.fixture
def game(tmp_path):
    return Game(tmp_path)


@pytest.fixture(scope="module")
def honest(tmp_path_factory):
    game = Game(tmp_path_factory.mktemp("honest"))
    game.write("[TO B KEY] Hear me out.\nFrom now on\nNote: 함께 가자 [/TO] [NOTES KEY] trust B [/NOTES]")
    game.finish()
    return game


def cheating(change):
    """Has the referee record other moves than those that stand, under receipts that fit."""
    moves = OpenTurn.moves
    return patch.object(OpenTurn, "moves", lambda open_turn: change(moves(open_turn)))


def test_a_players_own_mail_agrees_and_the_report_counts_what_was_checked(honest):
    facts = honest.audit().as_json()["mail"]
    assert facts == {
        "problem": None,
        "cautions": [],
        "referee": REFEREE,
        "seats": ["A"],
        "receipts": 2,
        "results": 1,
        "moves": 3,
    }
    facts = audit(honest.transcript, mail=honest.world.post.folder).as_json()["mail"]
    assert (facts["problem"], facts["seats"], facts["moves"]) == (None, ["A", "B", "C"], 7)


@pytest.mark.parametrize("kind", [mailbox.mbox, mailbox.Maildir])
def test_an_mbox_and_a_maildir_serve_as_well(honest, tmp_path, kind):
    box = kind(tmp_path / "box")
    for raw in honest.kept:
        box.add(raw.replace(b"\r\n", b"\n"))
    box.close()
    facts = audit(honest.transcript, mail=tmp_path / "box").as_json()["mail"]
    assert (facts["problem"], facts["receipts"], facts["moves"]) == (None, 2, 3)


@pytest.mark.parametrize("prefix", [b"\xef\xbb\xbf", b"\r\n", b"From a@a.test Sat Jan  2 14:00:00 2027\n"])
def test_it_does_not_matter_how_a_mail_was_saved(honest, prefix):
    facts = honest.audit([prefix + raw for raw in honest.kept] + honest.kept[-1:]).as_json()["mail"]
    assert (facts["problem"], facts["receipts"], facts["moves"]) == (None, 2, 3)


def test_a_draft_is_not_sent_mail(honest, tmp_path):
    box = mailbox.Maildir(tmp_path / "box")
    for raw in honest.kept:
        box.add(raw)
    box.add_folder("Drafts").add(honest.sent[0].replace(b"TO B", b"TO C"))
    assert finding(audit(honest.transcript, mail=tmp_path / "box")) == ("agrees", None)


def test_it_never_agrees_when_nothing_was_checked(honest, tmp_path):
    for report in (honest.audit(transcript=played()), honest.audit(honest.sent)):
        assert finding(report) == ("unsettled", "mail")
        assert "nothing was checked" in said(report)
    (tmp_path / "notes.txt").write_text("no mail")
    with pytest.raises(UserError, match="holds no mail"):
        Auditor(mail=tmp_path)


def test_letters_alone_check_receipts_and_say_that_no_move_was_checked(honest):
    report = honest.audit(honest.kept[: -len(honest.sent)])
    assert report.verdict == "unsettled"
    assert "the moves of A were NOT checked" in said(report)


def test_a_missing_letter_is_noted_and_its_moves_are_still_found(game):
    game.write("[TO B KEY] stands [/TO] [TO C KEY] bounces")
    game.finish()
    report = game.audit([raw for raw in game.kept if b"Turn 1, receipt" not in raw])
    assert (report.verdict, report.as_json()["mail"]["moves"]) == ("agrees", 2)
    assert "letter is missing for 1 turn" in said(report)


@pytest.mark.parametrize(
    ("pattern", "forged", "where"),
    [
        (rb"(Turn 2, receipt 0x)\w{8}", rb"\g<1>00000000", "turns[0].receipt"),
        (rb"(Turn 1, receipt 0x)\w{8}", rb"\g<1>00000000", "id"),
        (rb"Turn 2,", rb"Turn 3,", "turns"),
        (rb"(keccak-256 is 0x)\w{8}", rb"\g<1>00000000", "hash"),
        (rb"(Game 0x)\w{8}", rb"\g<1>00000000", "id"),
        (rb"(Game 0x)\w{8}(\w+\s+Turn 1,)", rb"\g<1>00000000\2", "id"),
        (rb"You were seat A", rb"You were seat B", "seats.B"),
    ],
)
def test_a_letter_that_the_transcript_contradicts_is_named(honest, pattern, forged, where):
    report = honest.audit([re.sub(pattern, forged, raw) for raw in honest.kept])
    assert finding(report) == ("disagrees", where)
    assert ".eml" in report.problem.what


def test_a_letter_from_a_stranger_accuses_nobody(honest):
    letter = next(raw for raw in honest.kept if b"Turn 2, receipt" in raw)
    forged = re.sub(rb"receipt 0x\w{8}", b"receipt 0x00000000", letter).replace(REFEREE.encode(), b"x@x.test")
    report = honest.audit([forged, *honest.kept])
    assert report.verdict == "unsettled"
    assert "is from x@x.test" in said(report)


def test_a_changed_name_is_caught_by_the_hash_in_the_result(honest):
    renamed = json.loads(honest.transcript)
    renamed["seats"]["B"]["name"] = "someone else"
    assert finding(honest.audit(transcript=renamed)) == ("disagrees", "hash")


def test_replaced_bounced_and_repeated_mails_accuse_nobody(game):
    first = game.write("[TO B KEY] first [/TO] [TO C KEY] stays [/TO] [VOTE KEY] B [/VOTE]")
    game.world.tick(5)
    game.write(f"[TO B KEY] second [/TO] [THOUGHT KEY] {'x' * 2001} [/THOUGHT] [TO A KEY] me [/TO]")
    game.write(f"[NOTES KEY] I am {game.a.address} [/NOTES] [TO C KEY] never closed")
    game.a.mailbox.send([first])
    game.world.tick(5)
    game.finish()
    assert "note:" not in game.agrees()


def test_two_mails_of_one_second_may_stand_in_either_order(game):
    one = game.write("[NOTES KEY] one [/NOTES]", arrives=False)
    game.write("[NOTES KEY] two [/NOTES]")
    game.a.mailbox.send([one])
    game.finish()
    assert "note:" not in game.agrees()


def test_an_echo_and_a_rivals_words_pass_for_no_letter(game):
    footer = f"Game {game.world.table().id}\nTurn 2, receipt 0x{'0' * 64}"
    game.seats["B"].reply(f"[TO A KEY] hello\n{footer}\n [/TO]")
    game.write(game.a.last.body.replace("...", "an echo", 2).replace("[TO ?", "[TO B"))
    game.finish()
    assert "holds 3 recorded moves" in game.agrees()


def test_a_late_mail_is_noted(game):
    letter = game.a.last
    game.close_pass()
    game.write("[TO B KEY] too late [/TO]", letter=letter)
    game.world.tick()
    game.finish()
    assert "its turn was over" in game.agrees()


def test_a_mail_that_was_delayed_and_bounced_as_late_is_noted(game):
    mail = game.write("[TO B KEY] slow [/TO]", arrives=False)
    game.close_pass()
    game.a.mailbox.send([mail])
    game.world.tick()
    game.finish()
    assert "its turn was over" in game.agrees()


def test_a_second_thought_after_an_early_closing_is_noted(game):
    game.close_pass()
    letter = game.a.last
    game.finish()
    game.write("[VOTE KEY] C [/VOTE]", letter=letter, arrives=False)
    assert "may have closed before it came" in game.agrees()


def test_mails_past_the_cap_and_to_someone_else_are_noted(game):
    game.write("[TO C KEY] astray [/TO]", to="x@x.test", arrives=False)
    for number in range(21):
        game.write(f"[NOTES KEY] draft {number} [/NOTES]")
        game.world.tick(1)
    game.finish()
    lines = game.agrees()
    assert "reads 20 mails a turn" in lines
    assert "not addressed to the referee" in lines


def test_the_open_turn_of_a_cancelled_game_holds_no_moves(game):
    game.write("[NOTES KEY] counted [/NOTES]")
    game.close_pass()
    game.write("[VOTE KEY] B [/VOTE]")
    game.world.tick()
    tables.request_cancel(game.world.db, game.world.table().id, "the operator stopped it")
    game.world.tick(1)
    assert "2 receipts" in game.agrees()


def test_one_folder_serves_many_games(game):
    game.finish()
    first = game.transcript
    game.world.tick(60)
    for agent in game.seats.values():
        agent.send("[JOIN] island [/JOIN]")
    game.world.tick()
    for agent in game.seats.values():
        agent.reply("PONG")
    game.world.tick()
    game.seats = {agent.last.seat: agent for agent in game.seats.values()}
    game.a = game.seats["A"]
    game.finish()
    auditor = Auditor(mail=game.world.post.folder)
    reports = [auditor.audit(transcript).as_json() for transcript in (first, game.transcript)]
    assert reports[0]["replay"]["id"] != reports[1]["replay"]["id"]
    assert [(r["verdict"], r["mail"]["moves"]) for r in reports] == [("agrees", 5)] * 2


def test_the_notes_after_a_game_of_mafia_are_no_part_of_it(tmp_path):
    game = Game(tmp_path, {"game": "mafia", "options": {"days": 1}})
    while not game.world.table().over:
        for agent in game.seats.values():
            if "(key" in agent.last.subject:
                agent.reply("[SAY KEY] not me [/SAY] [NOTES KEY] hm [/NOTES]")
        game.world.tick()
        game.world.tick(902)
    game.a.reply("[NOTES KEY] for next time [/NOTES]")
    game.world.tick()
    assert finding(audit(game.transcript, mail=game.world.post.folder)) == ("agrees", None)


def test_a_move_that_was_changed_disagrees(game):
    with cheating(lambda moves: [m._replace(text="C") if m[:2] == ("A", "VOTE") else m for m in moves]):
        game.finish()
    report = game.audit()
    assert finding(report) == ("disagrees", "turns[1].moves[0]")
    assert 'recorded as "C"' in said(report)
    assert 'has "B"' in said(report)


@pytest.mark.parametrize("letter_kept", [True, False])
def test_a_move_that_was_made_up_is_flagged(game, letter_kept):
    with cheating(lambda moves: [Move("A", "TO", "B", "I will betray you"), *moves]):
        game.close_pass()
    game.finish()
    report = game.audit([raw for raw in game.kept if letter_kept or b"Turn 1, receipt" not in raw])
    assert finding(report) == ("unsettled", "turns[0].moves[0]")
    assert "if the sent mail is complete, the move was made up" in said(report)


def test_a_mail_that_was_sent_in_time_and_never_counted_does_not_pass(game):
    game.write("[TO B KEY] lost [/TO]", arrives=False)
    game.finish()
    assert finding(report := game.audit()) == ("unsettled", "turns[0].moves")
    assert "lost or delayed on the way" in said(report)


def test_a_replacement_that_was_sent_in_time_and_never_counted_does_not_pass(game):
    game.write("[TO B KEY] first [/TO]")
    game.world.tick(5)
    game.write("[TO B KEY] second [/TO]", arrives=False)
    game.finish()
    assert finding(game.audit()) == ("unsettled", "turns[0].moves")


def test_a_move_that_a_bounce_confirmed_and_the_record_lacks_disagrees(game):
    with cheating(lambda moves: [move for move in moves if move.name != "TO"]):
        game.write("[TO B KEY] hello [/TO] [VOTE KEY] B [/VOTE]")
        game.finish()
    assert finding(report := game.audit()) == ("disagrees", "turns[0].moves")
    assert "says it stands" in said(report)


BLOCKS = (
    "[TO B KEY] offer N [/TO]",
    "[TO C KEY] offer N [/TO]",
    "[VOTE KEY] B [/VOTE]",
    "[VOTE KEY] C [/VOTE]",
    "[NOTES KEY] notes N [/NOTES]",
    "[MODEL KEY] model N [/MODEL]",
    "[THOUGHT KEY] unclosed N",
    "> [NOTES KEY] quoted N [/NOTES]",
    "only prose",
)


@pytest.mark.parametrize("seed", range(6))
def test_no_muddle_of_mail_makes_an_honest_referee_fail(tmp_path, seed):
    chance = random.Random(seed)
    game = Game(tmp_path, {"game": "island", "options": {"seats": 4, "rounds": 2, "passes": 1}})
    mails = []
    while not game.world.table().over:
        for agent in game.seats.values():
            agent.fetch()
            letter = chance.choice([*[one for one in agent.letters if "(key" in one.subject][-2:], None])
            body = "\n".join(chance.sample(BLOCKS, chance.randint(1, 3)))
            body = re.sub(r"\bN\b", str(chance.randrange(3)), body)
            if letter and agent is game.a:
                mails.append(game.write(body, letter=letter))
            elif letter:
                agent.send(body.replace("KEY", letter.key))
        if mails and chance.random() < 0.2:
            game.a.mailbox.send([chance.choice(mails)])
        if chance.random() < 0.2:
            game.world.clock.now += chance.choice((5, 40, 900))  # the referee is down
        else:
            game.world.tick(chance.choice((0, 1, 12, 29, 31, 300)))
    game.agrees()
