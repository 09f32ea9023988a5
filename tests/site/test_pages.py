import re
from html import unescape

import pytest
from babel.messages.extract import extract_from_dir
from babel.messages.pofile import read_po
from lxml import html
from structlog.testing import capture_logs

from referee.site import languages
from referee.site.app import create_app
from referee.site.replay import replay
from referee.site.stories import stories
from referee.store import meta, tables
from tests.site.show import DAILY, SHORT_ISLAND, Show, rows_of, text_of
from tests.world import REFEREE

MARKUP = '<script>alert(1)</script><img src=x onerror="alert(1)"> {{ 7*7 }} %(seat)s **b** &amp; \u202e'


def test_the_transcript_is_at_the_url_that_the_contract_emitted(played):
    game, (ending,) = played.games["island"], played.chain.ended
    response = played.get(ending.url.removeprefix(played.settings.site.url))
    assert response.data == tables.transcript(played.db, game) and response.mimetype == "application/json"
    assert ending.transcript_hash in played.get(f"/en/games/{game}/").text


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
            assert not html.fromstring(page).xpath(
                "//body//script | //*[@onerror or @style] | //main//img"
            ), path
            assert len(html.fromstring(page).xpath("//script")) == 1
            marked += MARKUP in unescape(page)
    assert marked > 30


def test_half_a_surrogate_pair_hides_no_game(played):
    sealed = tables.transcript(played.db, played.games["town"]).replace(b"planted-notes", rb"\ud83d")
    app = create_app(played.configuration, played.clock)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("referee.site.app.replay", lambda id, _, *rest: replay(id, sealed, *rest))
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


def test_every_message_is_in_the_korean_catalogue_with_its_placeholders():
    found = extract_from_dir(
        languages.CATALOGUES.parent, [("templates/**", "jinja2")], {"**": {"silent": "no"}}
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
    places = {"ko-KR,en-US;q=0.9": "ko/", "en;q=0.5,KO-kr": "ko/", "en-GB,ko": "en/", "fr,ko;q=0": "en/"}
    for accepted, place in places.items():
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


@pytest.mark.parametrize(
    ("written", "shown"),
    [
        ('**"의사"**는', "<strong>&quot;의사&quot;</strong>는"),
        ("그는*(경찰)*이다", "그는<em>(경찰)</em>이다"),
        ("~~'시민'~~은", "<s>'시민'</s>은"),
        ("별 * 하나 *둘* a_b_c", "별 * 하나 <em>둘</em> a_b_c"),
        ('**"doctor"**s', "**&quot;doctor&quot;**s"),
    ],
)
def test_emphasis_may_touch_a_korean_particle(tmp_path, written, shown):
    (tmp_path / "one.md").write_text(written, encoding="utf-8")
    assert stories(tmp_path, "ko")["one"].html == f"<p>{shown}</p>\n"
