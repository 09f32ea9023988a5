import json
import re
from html import unescape

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from lxml import html
from structlog.testing import capture_logs

from referee.site import languages
from referee.site.app import create_app
from referee.site.indexing import rate
from referee.site.replay import replay
from referee.site.visit import href
from referee.store import ledger, meta, tables
from referee.store.archive import open_archive
from tests.fixtures.memory_chain import MemoryChain
from tests.record.analysis.games import island as island_game
from tests.record.analysis.games import summary as summary_of
from tests.site.show import DAILY, SHORT_ISLAND, Show
from tests.world import REFEREE, START

MARKUP = '<script>alert(1)</script><img src=x onerror="alert(1)"> {{ 7*7 }} %(seat)s **b** &amp; \u202e'


def text_of(response):
    return " ".join(html.fromstring(response.text).text_content().split())


def rows_of(response):
    return [
        [" ".join(cell.text_content().split()) for cell in row]
        for row in html.fromstring(response.text).xpath("//tbody/tr")
    ]


def test_the_transcript_is_at_the_url_that_the_contract_emitted(played):
    game, (ending,) = played.games["island"], played.chain.ended
    response = played.get(ending.url.removeprefix(played.settings.site.url))
    assert response.data == tables.transcript(played.db, game) and response.mimetype == "application/json"
    assert ending.transcript_hash in played.get(f"/en/games/{game}/").text


@pytest.mark.parametrize("lobby", ["island", "town"])
def test_a_replay_holds_every_word_of_the_game(played, lobby):
    game = played.games[lobby]
    record = json.loads(tables.transcript(played.db, game))
    pages = [page for path, (_, page, _) in played.crawl().items() if re.match(rf"/ko/games/{game}/\d", path)]
    shown = [
        words.text
        for page in pages
        for words in html.fromstring(page).xpath(
            "//article/*[not(contains(@class, 'betrayal'))]/div[@class='words']"
        )
    ]
    moves = [move for turn in record["turns"] for move in turn["moves"]]
    written = [move["text"] for move in moves if move["name"] in ("SAY", "TO", "NOTES", "THOUGHT")]
    assert sorted(shown) == sorted(written)
    assert "".join(pages).count('class="deed"') == len(moves) - len(written)


def test_payouts_are_what_reached_each_wallet(played):
    game = played.games["island"]
    response = played.get(f"/en/games/{game}/")
    paid = {wallet: amount for _, wallet, _, amount in rows_of(response)}
    for player in played.players[:6]:
        assert paid[player.wallet] == f"${(played.chain.balance(player.wallet) - 9_000_000) / 1e6:.2f}"
    assert f'href="https://explorer.example/tx/{ledger.payment(played.db, game).tx}"' in response.text


def test_a_decided_game_that_was_cancelled_on_chain_shows_the_stakes_going_home(tmp_path):
    chain = MemoryChain(time=int(START))
    show = Show(tmp_path, {"island": SHORT_ISLAND | {"staked": True}}, chain=chain.settings, pot=chain)
    game = show.start("island")
    for player in show.players:  # so that no draw of seats can leave every vote tied
        player.edit = lambda text, letter: f"[VOTE {letter.key}] A [/VOTE]"
    chain.down = True
    with capture_logs():
        show.finish(game)
        assert "not confirmed on chain yet" in show.get(f"/en/games/{game}/").text
        chain.down = False
        show.tick(15 * 86_400)
        show.tick(600)
    response = show.get(f"/en/games/{game}/")
    assert "cancelled on chain" in response.text
    assert {row[3] for row in rows_of(response)} == {"$1.00"} != {row[2] for row in rows_of(response)}


def test_winnings_that_could_not_be_delivered_are_not_shown_as_paid(tmp_path):
    chain = MemoryChain(time=int(START))
    show = Show(tmp_path, {"island": SHORT_ISLAND | {"staked": True}}, chain=chain.settings, pot=chain)
    game = show.start("island")
    for player in show.players:
        chain.blacklist(player.wallet)
    with capture_logs():
        show.finish(game)
    response = show.get(f"/en/games/{game}/")
    assert "has not reached its wallet" in response.text and {row[3] for row in rows_of(response)} == {
        "$0.00"
    }


def test_a_cancelled_game_is_listed_and_counts_for_nobody(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    game = show.start("island")
    tables.request_cancel(show.db, game, "a <b>test</b>")
    with capture_logs():
        show.tick(10)
    assert {status for status, _, _ in show.crawl().values()} == {200, 404}
    assert "The reason given: a <b>test</b>" in text_of(show.get(f"/en/games/{game}/"))
    assert "Cancelled" in show.get("/en/games/").text and rows_of(show.get("/en/record/players/")) == []
    show.clock.now -= 1  # a request that began just before the tick
    assert "Live" in show.client.get(f"/en/games/{game}/").text


def test_the_record_counts_a_win_for_the_whole_team(played):
    record = json.loads(tables.transcript(played.db, played.games["town"]))
    for seat, held in record["seats"].items():
        page = text_of(played.get(f"/en/players/{held['player']}/"))
        assert f"Games1 Wins{int(seat in record['winners'])}" in page and "self-declared" in page
    assert sum(int(row[3]) for row in rows_of(played.get("/en/record/models/"))) == 14


def test_bench_appearances_are_in_the_replay_and_the_record(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    game = show.start("island")
    show.players[0].edit = lambda text, letter: f"{text}\n[MODEL {letter.key}] stand-in [/MODEL]"
    show.finish(game)
    assert "stand-in self-declared From the bench" in text_of(show.get(f"/en/games/{game}/1/"))
    record = text_of(show.get("/en/record/models/"))
    assert "stand-in self-declared Came off the bench in 1 game" in record and "Relieved in 1 game" in record


def test_the_collusion_watch_names_a_flagged_pair(tmp_path):
    show = Show(tmp_path, {})
    with open_archive(show.settings.data) as archive:
        for n in range(30):
            game = summary_of(island_game(("AF BF CA DB EC FD", "AE BE CA DB EC"), id=str(n)))
            archive.db.execute("INSERT INTO games VALUES (?, 0, ?)", (game.id, game.to_json()))
    rate(show.settings.data)
    assert "player A + player B" in text_of(show.client.get("/en/record/watch/"))


def betraying(tmp_path, **site):
    show = Show(tmp_path, {"island": {"game": "island", "options": {"rounds": 1, "passes": 1}}}, site=site)
    game = show.start("island")
    moves = {"TO": "[TO B KEY] Hello. I will never vote for you. [/TO]", "VOTE": "[VOTE KEY] B [/VOTE]"}
    for player in show.players:
        player.edit = lambda text, letter: (
            moves["VOTE" if "[VOTE" in text else "TO"] if letter.seat == "A" else "[NOTES KEY] - [/NOTES]"
        ).replace("KEY", letter.key)
    show.finish(game)
    return show, game


def test_a_betrayal_is_marked_on_the_promise_the_ballot_and_the_picture(tmp_path):
    show, game = betraying(tmp_path)
    assert "A promise that it will break" in show.get(f"/en/games/{game}/1/").text
    for page in (show.get(f"/en/games/{game}/"), show.get(f"/en/games/{game}/2/")):
        assert "A promised B safety, then voted against it. I will never vote for you." in text_of(page)
        assert page.text.count('class="arrow decisive broken"') == 1


def test_the_operator_can_overrule_a_betrayal_in_the_open(tmp_path):
    show, game = betraying(tmp_path)
    show.configuration.site.corrections = file = tmp_path / "corrections.toml"
    ruling = 'round = 1\nby = "A"\nagainst = "B"\nkind = "none"\nreason = "A jest"'
    file.write_text(f'[[correction]]\ngame = "{game}"\n{ruling}')
    page = text_of(create_app(show.configuration, show.clock).test_client().get(f"/en/games/{game}/"))
    assert "the operator corrected a finding. A jest" in page and "promised B safety" not in page


def test_now_says_who_waits_how_to_join_and_what_comes_next(tmp_path):
    show = Show(tmp_path, {"town": DAILY, "island": SHORT_ISLAND})
    game = show.start("town")
    show.play_to_pause(game)
    show.wait_for_dawn(game)
    show.join("island", show.cast("island")[:2])
    page = text_of(show.get("/en/"))
    assert "2 waiting. A table seats 6." in page and f"{REFEREE} [JOIN] island [/JOIN]" in page
    assert "open untilMon 4 Jan, 02:42 (Asia/Seoul)" in page and "Next newsMon 4 Jan, 06:00" in page
    assert "1월 4일 (월) 02:42" in text_of(show.get("/ko/"))
    meta.put(show.db, "draining", True)
    assert "taking no new players" in show.get("/en/").text


def test_many_live_games_run_over_several_pages(tmp_path):
    show = Show(tmp_path, {"small": {"game": "island", "options": {"seats": 3}}})
    games = [show.join("small", show.cast("small", at=f"table{n}-")) for n in range(6)]
    first, second = show.get("/en/").text, show.get("/en/page/2/").text
    assert [game in first for game in games] == [True] * 5 + [False] and games[5] in second
    assert 'rel="next" href="page/2/"' in first and 'rel="prev" href="../../"' in second
    assert show.get("/en/page/3/").status_code == 404


def test_rules_give_each_lobbys_real_options(tmp_path):
    options = {"seats": 5, "rounds": 3, "ballots": "secret", "turn_seconds": 120}
    page = text_of(Show(tmp_path, {"x": {"game": "island", "options": options}}).get("/en/rules/"))
    assert all(fact in page for fact in ("Seats5", "Rounds3", "BallotsSecret", "Time for a turn2 minutes"))


def test_players_text_stays_text_on_every_page(tmp_path):
    show = Show(tmp_path, {"town": {"game": "mafia", "options": {"days": 1, "poll_seconds": 60}}})
    game = show.start("town", [(MARKUP, MARKUP)] * 8)
    for player in show.players:
        player.edit = lambda text, _: re.sub(
            r"(\[/(?:SAY|TO|NOTES|THOUGHT)\])", lambda m: f" {MARKUP} {m[1]}", text
        )
    show.play_to_pause(game)
    live = show.crawl()
    show.finish(game)
    marked = 0
    for path, (_, page, headers) in [*live.items(), *show.crawl().items()]:
        assert headers["Content-Security-Policy"].startswith("default-src 'none'; style-src 'self';")
        assert headers["X-Content-Type-Options"] == "nosniff" and "Set-Cookie" not in headers
        if "text/html" in headers["Content-Type"]:
            assert not html.fromstring(page).xpath("//script | //*[@onerror or @style] | //main//img"), path
            marked += MARKUP in unescape(page)
    assert marked > 30


def test_half_a_surrogate_pair_hides_no_game(played):
    sealed = tables.transcript(played.db, played.games["town"]).replace(b"planted-notes", rb"\ud83d")
    app = create_app(played.configuration, played.clock)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("referee.site.app.replay", lambda *_: replay(sealed, ()))
        assert app.test_client().get(f"/en/games/{played.games['town']}/1/").status_code == 200


def test_a_broken_table_leaves_the_front_page_up_and_is_gone_once_abandoned(tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND, "other": SHORT_ISLAND})
    broken, sound = show.start("island"), show.start("other")
    show.db.execute("UPDATE tables SET sitting = '{' WHERE id = ?", (broken,))
    with capture_logs() as logs:
        page = show.get("/en/")
    assert page.status_code == 200 and sound in page.text and broken not in page.text
    assert [entry["event"] for entry in logs] == ["live_game_unreadable"]
    tables.abandon(show.db, broken, show.clock())
    assert show.get(f"/en/games/{broken}/").status_code == 404


def test_a_rating_just_below_zero_has_no_sign():
    parts = languages.templates("en", href).get_template("parts.html").module
    assert [parts.rating({"rating": r, "games": 1}) for r in (-0.04, -0.16)] == ["0.0", "-0.2"]


def test_every_message_is_in_the_korean_catalogue_with_its_placeholders():
    found = extract_from_dir(
        languages.CATALOGUES.parent, [("templates/**.html", "jinja2")], {"**": {"silent": "no"}}
    )
    used = {message if isinstance(message, str) else message[0] for _, _, message, _, _ in found}
    with languages.catalogue_file("ko").open("rb") as file:
        messages = [message for message in read_po(file) if message.id and not message.fuzzy]
    pairs = dict((m.id[0], m.string[0]) if m.pluralizable else (m.id, m.string) for m in messages)
    assert set(pairs) == used
    for english, korean in pairs.items():
        assert korean and sorted(re.findall(r"%\S{0,12}?\)\w", english)) == sorted(
            re.findall(r"%\S{0,12}?\)\w", korean)
        )


def test_the_front_page_follows_the_browsers_language(played):
    for accepted, place in (("ko-KR,ko;q=0.9,en;q=0.8", "ko/"), ("ko-KR", "ko/"), ("fr", "en/")):
        assert played.get("/", headers={"Accept-Language": accepted}).location == place


def test_odd_addresses_get_a_page_that_says_so(played):
    game = played.games["town"]
    for path in ("/x", "/fr/", f"/en/games/{game}/999/", f"/en/games/page/{10**30}/", "/en/stories/%00.png"):
        assert (played.get(path).status_code, played.get(path).mimetype) == (404, "text/html")
    assert "없는 페이지" in played.get("/ko/games/%3Cb%3E/").text


def test_pages_are_rate_limited(tmp_path):
    show = Show(tmp_path, {}, site={"requests_per_minute": 2})
    assert [show.get("/en/").status_code for _ in range(3)] == [200, 200, 429]


def test_stories_are_the_operators_markdown_in_the_visitors_language(tmp_path):
    show, folder = Show(tmp_path, {}), tmp_path / "stories"
    assert "Stories" not in show.get("/en/").text
    folder.mkdir()
    (folder / "첫 night.md").write_bytes(
        "\ufeff# The *night*\r\n\r\nIt <b>began</b>. ![map](map.png)".encode()
    )
    (folder / "첫 night.ko.md").write_text("# 그날 밤\n\n시작.", encoding="utf-8")
    (folder / "_draft.md").write_text("# planted")
    (folder / "old.md").write_bytes("# planted".encode("utf-16"))
    (folder / "map.png").write_bytes(b"picture")
    with capture_logs():
        pages = show.crawl()
    path = "stories/%EC%B2%AB%20night.html"
    assert "<h1>The night</h1>" in pages[f"/en/{path}"][1] and "It &lt;b&gt;began" in pages[f"/en/{path}"][1]
    assert "<h1>그날 밤</h1>" in pages[f"/ko/{path}"][1] and pages["/en/stories/map.png"][1] == "picture"
    assert "planted" not in pages["/en/stories/"][1] and show.get("/en/stories/_draft.md").status_code == 404
