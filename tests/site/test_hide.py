"""`referee hide`: what leaves the site and the export, and what the page and the audit then say."""

import json
import subprocess
import sys

import pytest
from lxml import html

from referee.errors import UserError
from referee.operations.hiding import hide
from referee.site.app import create_app
from referee.site.configuration import load_configuration
from referee.site.export import export
from referee.site.indexing import prepare
from referee.site.withholding import public_transcript
from referee.store import hidden, tables
from tests.operating.desk import Desk, referee, until
from tests.site.show import SHORT_ISLAND, SITE, Show, betraying, broken_links, text_of

PHONE = "010-5555-0199"
ONE_DAY = {"game": "mafia", "options": {"days": 1, "seats": 7}}


def holding(pages, text):
    return [path for path, (_, page, _) in pages.items() if text in page]


def exported(show, out, text):
    export(show.configuration, out, show.clock())
    return [file for file in out.rglob("*.*") if text.encode() in file.read_bytes()]


def test_a_phone_number_leaves_every_page_and_the_next_export_wherever_it_was_typed(tmp_path):
    show, out = Show(tmp_path, {"town": ONE_DAY}), tmp_path / "out"
    game = show.start("town", [(f"Call {PHONE}", f"model {PHONE}"), *[("Bo", "m")] * 6])
    for player in show.players[:2]:
        player.edit = lambda text, letter: (
            (
                text.replace("[/SAY]", f"Ring {PHONE}. [/SAY]")
                + f"[NOTES {letter.key}] {PHONE} [/NOTES] [MODEL {letter.key}] bench {PHONE} [/MODEL]"
            )
            if "[NOTES" not in text
            else text.replace("[/NOTES]", f"{PHONE} [/NOTES]").replace("[/SAY]", f"{PHONE} [/SAY]")
        )
    show.finish(game)
    sealed = tables.transcript(show.db, game)
    show.step(later := show.join("town", show.players))
    assert len(exported(show, out, PHONE)) > 30 and PHONE in show.get(f"/en/games/{later}/").text
    hide(show.db, "text", PHONE, "a private number", show.clock())
    assert holding(show.crawl(), PHONE) == [] and exported(show, out, PHONE) == [] and broken_links(out) == []
    assert "Hidden by the operator: a private number" in show.get(f"/en/games/{later}/").text
    show.finish(later)
    assert holding(show.crawl(), PHONE) == [] and tables.transcript(show.db, game) == sealed


def test_a_hidden_message_takes_its_quotations_with_it_and_the_transcript_is_withheld(tmp_path):
    show, game = betraying(tmp_path)
    ruling = (
        'round = 1\nby = "A"\nagainst = "B"\nkind = "hard"\nreason = "Plain"\nquote = "never vote for you"'
    )
    show.configuration.site.corrections = tmp_path / "rulings.toml"
    show.configuration.site.corrections.write_text(f'[[correction]]\ngame = "{game}"\n{ruling}')
    assert len(holding(show.crawl(), "never vote for you")) > 8
    made = hide(show.db, "message", f"{SITE}/ko/games/{game}/seat/A/B/#t1-A-to-B", "a threat", show.clock())
    assert holding(show.crawl(), "never vote for you") == []
    page, notice = show.get(f"/en/games/{game}/"), show.get(f"/games/{game}.json")
    assert "a threat" in html.fromstring(page.text).get_element_by_id("t1-A-to-B").text_content()
    assert "Friends?" in page.text and "The operator withholds the transcript: a threat." in text_of(page)
    assert (notice.status_code, notice.json["withheld"]) == (451, "a threat") and notice.json[
        "hash"
    ] in page.text
    hidden.remove(show.db, made.number)
    assert show.get(f"/games/{game}.json").data == tables.transcript(show.db, game)


def test_a_live_speech_is_hidden_by_its_link_and_stays_hidden_after_the_game(tmp_path):
    show = Show(tmp_path, {"town": ONE_DAY})
    game = show.start("town")
    show.players[0].edit = lambda text, letter: f"[SAY {letter.key}] {PHONE} [/SAY]"
    show.step(game)
    (link,) = html.fromstring(show.get("/en/").text).xpath(f"//*[@class='bubble'][div='{PHONE}']/a/@href")
    hide(show.db, "message", f"{SITE}/en/{link}", "a private number", show.clock())
    assert holding(show.crawl(), PHONE) == []
    show.finish(game)
    assert holding(show.crawl(), PHONE) == []


def test_a_hidden_name_costs_only_the_games_that_were_played_under_it(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    show.finish(first := show.start("island"))
    hide(show.db, "name", show.players[0].address, "an insult", show.clock())
    pages = show.crawl()
    assert holding(pages, "planted-name-0") == [] and holding(pages, "planted-name-1")
    assert holding(pages, "Hidden by the operator: an insult")
    show.players[0].name = "Reformed"
    show.finish(second := show.join("island", show.players))
    assert [show.get(f"/games/{game}.json").status_code for game in (first, second)] == [451, 200]
    assert "Reformed" in show.get("/en/record/players/").text


def test_hidden_notes_leave_the_game_that_they_were_brought_to_as_well(tmp_path):
    show = Show(tmp_path, {"town": ONE_DAY})
    first, writer = show.start("town"), show.players[0]
    writer.edit = lambda text, letter: (
        f"[NOTES {letter.key}] {PHONE} [/NOTES]" if "You were" in letter.body else text
    )
    show.finish(first)
    show.finish(second := show.join("town", show.players))
    assert f"/games/{second}.json" in holding(show.crawl(), PHONE)
    hide(show.db, "notes", "planted-name-0", "a private number", show.clock(), first[:10])
    assert holding(show.crawl(), PHONE) == []
    assert [show.get(f"/games/{game}.json").status_code for game in (first, second)] == [200, 451]


def test_a_hidden_game_keeps_only_a_notice_and_its_place_in_the_record(tmp_path):
    show, out = Show(tmp_path, {"island": SHORT_ISLAND}), tmp_path / "out"
    game = show.start("island")
    made = hide(show.db, "game", game[2:10], "spam", show.clock())
    assert game not in show.get("/en/").text and "This game is hidden" in show.get(f"/en/games/{game}/").text
    hidden.remove(show.db, made.number)
    show.finish(game)
    assert exported(show, out, "planted-to")
    hide(show.db, "game", f"{SITE}/games/{game}.json", "spam", show.clock())
    assert exported(show, out, "planted-to") == [] and broken_links(out) == []
    assert [file.name for file in (out / "en/games" / game).iterdir()] == ["index.html"]
    assert "Hidden by the operator: spam" in show.get("/en/games/").text
    done = referee(tmp_path, "audit", out / f"games/{game}.json")
    assert done.returncode == 1 and 'withholds this transcript, saying "spam"' in done.stdout


@pytest.mark.parametrize(
    ("kind", "what", "reason", "cause"),
    [
        ("message", "GAME", "why", "the link of the #"),
        ("message", "GAME#t9-A-say", "why", "has no message"),
        ("message", "GAME#t2-A-vote", "why", "the result depends on it"),
        ("game", "0xffffff", "why", "no game has an id"),
        ("name", "nobody", "why", "knows no address"),
        ("name", "planted-name-0", "why", "fits 2 players"),
        ("notes", "planted-address-0@island0.test", "why", "has written no notes"),
        ("text", " a ", "why", "at least 4 characters"),
        ("text", PHONE, f"it says {PHONE}", "must not repeat"),
        ("text", PHONE, "two\nlines", "one line"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(played, kind, what, reason, cause):
    with pytest.raises(UserError, match=cause):
        hide(played.db, kind, what.replace("GAME", played.games["island"]), reason, 0)
    assert hidden.load(played.db).hidings == ()


def test_the_command_works_beside_a_running_daemon_and_site(tmp_path):
    desk = Desk(tmp_path)
    seats = desk.seated()
    game, configuration = desk.table().id, load_configuration(tmp_path / "referee.toml")
    site = create_app(configuration).test_client()
    with desk.running():
        for agent in seats.values():
            agent.reply(
                f"[VOTE KEY] {'B' if agent is seats['A'] else 'A'} [/VOTE] [THOUGHT KEY] {PHONE} [/THOUGHT]"
            )
        prepare(configuration, desk.clock())
        until(lambda: PHONE in site.get(f"/en/games/{game}/").text)
        said = desk.succeed("hide", "message", f"{game}#t1-A-thought", "--reason", "private")
        assert f"Hidden in {len(seats)} places of 1 game, as number 1" in said
        assert PHONE not in site.get(f"/en/games/{game}/").text + site.get(f"/games/{game}.json").text
        assert [(one["kind"], one["reason"]) for one in desk.json("hide")["hidden"]] == [
            ("message", "private")
        ]
        assert "--reason" in desk.refusal("hide", "game", game)
        assert "nothing is hidden as number 2" in desk.refusal("hide", "--off", "2")
        desk.succeed("hide", "--off", "1")
        assert json.loads(site.get(f"/games/{game}.json").text)["id"] == game


def test_hiding_says_how_much_it_hid_and_where_the_words_remain(tmp_path):
    show = Show(tmp_path, {"town": ONE_DAY}, start=1_600_000_000)
    game, words = show.start("town"), {
        "A": f"Ring me on {PHONE} tonight, and we will settle who goes next.",
        "B": "Who has the number 010 5555 0199?",
        "C": 'A said "we will settle who goes next", which sounds like Mafia.',
    }  # fmt: skip
    for player in show.players:
        player.edit = lambda _, letter: f"[SAY {letter.key}] {words.get(letter.seat, 'Hello.')} [/SAY]"
    show.step(game)

    def hiding(*what):
        return referee(tmp_path, "hide", *what, "--reason", "private", "--data", show.settings.data).stdout

    assert hiding("text", "nobody said this").startswith("Nothing matches, so nothing was hidden.")
    said = hiding("message", f"{game}#t1-A-say")
    assert "Hidden in 1 place of 1 game" in said
    assert f"remain in 2 places:\n  {game[:10]}#t1-B-say\n  {game[:10]}#t1-C-say\n" in said
    assert f"remain in 1 place:\n  {game[:10]}#t1-B-say\n" in hiding("text", PHONE)
    assert "remain" not in hiding("message", f"{game[:10]}#t1-B-say")


@pytest.mark.parametrize("named", [["--config", "referee.toml"], []], ids=["named", "nearby"])
def test_a_folder_of_a_referees_transcripts_is_shown_under_its_hiding(tmp_path, named):
    show, game = betraying(tmp_path)
    (tmp_path / "referee.toml").write_text('data = "data"')
    (tmp_path / "games").mkdir()
    (tmp_path / "games/one.json").write_bytes(tables.transcript(show.db, game))
    hide(show.db, "text", "Watch A", "a threat", show.clock())
    assert referee(tmp_path, "site", "--transcripts", "games", "--export", "out", *named).returncode == 0
    site = b"".join(file.read_bytes() for file in (tmp_path / "out").rglob("*.*"))
    assert b"Watch A" not in site and b"Friends?" in site


def test_a_hidden_promise_is_still_a_betrayal(tmp_path):
    show, game = betraying(tmp_path)
    hide(show.db, "text", "Hello", "a private number", show.clock())
    page = show.get(f"/en/games/{game}/")
    card = " ".join(html.fromstring(page.text).find_class("betrayal")[0].text_content().split())
    assert "A called B safe" in card and "Said to B Hidden by the operator: a private number" in card
    assert "never vote" not in page.text


def test_a_transcript_is_given_without_the_site_under_the_same_embargo_and_hiding(tmp_path):
    show, game = betraying(tmp_path)
    assert public_transcript(show.db, game, show.row(game)["public_at"] - 1) is None
    assert public_transcript(show.db, game, show.clock()) == tables.transcript(show.db, game)
    hide(show.db, "text", "Watch A", "a threat", show.clock())
    assert public_transcript(show.db, game, show.clock()).notice == show.get(f"/games/{game}.json").data
    code = "import sys, referee.site.withholding; sys.exit(bool({'flask', 'numpy'} & set(sys.modules)))"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
