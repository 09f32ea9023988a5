import re
from contextlib import contextmanager

import pytest
from playwright.sync_api import expect
from werkzeug.exceptions import NotFound
from werkzeug.middleware.shared_data import SharedDataMiddleware

from referee.site.export import Export, export
from tests.site.show import DAILY, POLLED, SHORT_ISLAND, SHOWN, Show, betraying, hosted


@contextmanager
def visiting(browser, show, **options):
    """A page on the show's site. No request may go elsewhere, and the policy may have nothing to block."""
    trouble = []
    with hosted(show) as base, browser.new_context(base_url=base, **options) as context:
        context.on("request", lambda request: request.url.startswith(base) or trouble.append(request.url))
        context.on("console", lambda message: "DISCONNECTED" in message.text or trouble.append(message.text))
        context.on("weberror", lambda error: trouble.append(error.error))
        # Not every browser keeps a reader's place by itself.
        context.add_init_script(
            "addEventListener('DOMContentLoaded', () => document.body.style.overflowAnchor = 'none')"
        )
        yield context.new_page()
    assert trouble == []


def update(show, page):
    """Lets the page ask for its newest version once, and waits until it has dealt with the answer."""
    show.clock.now += 6
    page.evaluate("update()")


def test_a_vote_is_cast_and_changed_without_scripts_and_reaches_the_vote_letter(browser, tmp_path):
    show = Show(tmp_path, {"town": DAILY})
    game = show.start("town")
    show.play_to_pause(game)
    show.wait_for_dawn(game)
    with visiting(browser, show, java_script_enabled=False) as page:
        page.goto("/")
        page.get_by_role("radio", name="C").check()
        page.get_by_role("button", name="Cast my vote").click()
        assert page.get_by_role("status").inner_text() == "Your vote is for C"

        page.get_by_role("link", name="한국어").click()
        page.get_by_role("radio", name="C").focus()
        with page.expect_navigation():
            for key in ("ArrowRight", "Tab", "Enter"):
                page.keyboard.press(key)
        assert page.get_by_role("status").inner_text() == "내가 고른 자리: D"

        show.step(game)
        assert all("Visitors suspect: D 100% (1 vote in all)" in p.last.body for p in show.players)
        page.reload()
        assert page.locator(".poll").inner_text().startswith("방문자 투표가 마감되었습니다")
        assert page.locator("form").count() == 0 and "100%" not in page.content()


@pytest.mark.parametrize("lobby", ["island", "town"])
@pytest.mark.parametrize(
    ("language", "begin", "first"),
    [
        ("en", "Replay it", {"island": "Round 1 Pass 1", "town": "Day 1 Talk"}),
        ("ko", "한 턴씩 다시 보기", {"island": "1라운드 1차 밀담", "town": "1일째 동시 발언"}),
    ],
)
def test_a_replay_is_stepped_through_on_a_phone(browser, played, lobby, language, begin, first):
    with visiting(browser, played, viewport={"width": 360, "height": 640}, color_scheme="dark") as page:
        page.goto(overview := f"/{language}/games/{played.games[lobby]}/")
        page.get_by_role("link", name=begin).click()
        turns, headings = page.locator(".contents a").count(), []
        for _ in range(turns):
            headings.append(page.locator("h1").inner_text())
            page.locator(".steps a").last.click()
            page.wait_for_load_state()
        assert headings[0] == first[lobby] and len(set(headings)) == turns >= 4
        assert page.url.endswith(overview)


def test_no_page_is_wider_than_a_small_phone_whatever_players_write(browser, tmp_path):
    show = Show(tmp_path, {"town": {"game": "mafia", "options": {"days": 1}}})
    game = show.start("town", [("W" * 100, "M" * 100)] * 8)
    for player in show.players:
        player.edit = lambda text, _: text.replace("[/SAY]", "W" * 500 + "[/SAY]").replace(
            "[/NOTES]", "W" * 500 + "[/NOTES]"
        )
    show.finish(game)
    show.play_to_pause(show.join("town", show.players))
    paths = [
        path
        for path, (status, _, _) in show.crawl().items()
        if status == 200 and re.fullmatch("/en/(.*/)?", path)
    ]
    with visiting(browser, show, viewport={"width": 320, "height": 640}) as page:
        for path in {
            re.sub(r"(players|models)/\w+|/[A-Z]\b|-[a-z]+", "", path): path for path in paths
        }.values():
            page.goto(path)
            assert page.evaluate("document.documentElement.scrollWidth") == 320, path


def test_players_text_neither_reorders_nor_buries_what_follows_it(browser, tmp_path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    game = show.start("island", [("name", "\u2069\u202emodel")] * 6)
    for player in show.players:
        player.edit = lambda text, _: text.replace("[/TO]", "\n" * 500 + "end [/TO]")
    show.finish(game)
    with visiting(browser, show) as page:
        page.goto(f"/en/games/{game}/1/")
        words = page.locator(".whisper .words").first
        assert words.bounding_box()["height"] < 400
        page.get_by_text("Show all").first.click()
        assert words.bounding_box()["height"] > 10_000
        page.goto(f"/en/games/{game}/")
        model, tag = (page.locator(f".cast .quiet {part}").first.bounding_box() for part in ("bdi", ".tag"))
        assert model["x"] + model["width"] <= tag["x"]


@pytest.mark.parametrize("path", ["/en/stories/night.html", "/en/rules/"])
def test_the_operators_tables_break_no_word_on_a_phone(browser, tmp_path, path):
    show = Show(tmp_path, {"island": SHORT_ISLAND})
    labels = f"[NAME] Investigator [/NAME] [MODEL] {'m' * 30} [/MODEL]"
    show.agent("a@house.invalid").send(f"[JOIN] island [/JOIN] {labels}")
    show.tick(1)
    (tmp_path / "stories").mkdir()
    (tmp_path / "stories/night.md").write_text("| Investigated " * 6 + "|\n" + "|-" * 6 + "|\n")
    with visiting(browser, show, viewport={"width": 320, "height": 640}) as page:
        page.goto(path)
        assert page.locator("th", has_text="Investigat").first.bounding_box()["height"] < 50
        assert page.evaluate("document.documentElement.scrollWidth") == 320


def test_an_export_works_from_a_folder(browser, played, tmp_path):
    export(played.configuration, tmp_path, played.clock())
    with browser.new_context() as context:
        page = context.new_page()
        page.goto((tmp_path / "index.html").as_uri())
        page.get_by_role("main").get_by_role("link", name="한국어").click()
        page.locator(".games a").first.click()
        page.get_by_role("link", name="한 턴씩 다시 보기").click()
        page.wait_for_load_state()
        assert page.locator("h1").inner_text() == "1일째 동시 발언"
        assert page.evaluate("getComputedStyle(document.querySelector('.masthead')).position") == "sticky"


def test_an_open_page_follows_the_game_to_its_end_and_keeps_an_unsent_pick(browser, polling):
    with visiting(browser, polling, viewport={"width": 360, "height": 640}) as page:
        page.clock.install()
        page.goto("/en/")
        page.get_by_role("radio", name="C").check()
        polling.join("town", polling.cast("town", at="late")[:3])
        polling.clock.now += 6
        with page.expect_response("**/?update*"):
            page.clock.run_for(6000)
        expect(page.locator(".waiting")).to_contain_text("3 waiting")
        expect(page.get_by_role("radio", name="C")).to_be_checked()
        expect(page.get_by_role("radio", name="C")).to_be_focused()
        expect(page.locator(".next .until")).to_have_text("in 10 minutes")
        assert page.locator("[data-new]").count() == 0

        page.evaluate("scrollTo(0, 0)")
        polling.step(polling.game)
        update(polling, page)
        expect(page.locator(".poll")).to_contain_text("The visitor vote has closed")
        expect(page.locator("[data-new]")).to_have_text(
            [re.compile("No visitor voted"), "The visitor vote has closed"]
        )
        expect(page).to_have_title(re.compile(r"^\(2\) Now"))
        page.get_by_role("link", name="New on this page").click()
        expect(page.get_by_text("No visitor voted")).to_be_in_viewport()

        page.context.set_offline(True)
        page.clock.run_for(6000)
        expect(page.get_by_text("cannot be reached")).to_be_visible()
        expect(page.locator(".live")).to_be_hidden()
        page.context.set_offline(False)

        polling.finish(polling.game)
        update(polling, page)
        expect(page.locator(".result[data-new]")).to_contain_text("win")
        expect(page.locator(".board, .unreached:visible")).to_have_count(0)


def test_times_are_in_the_visitors_zone(browser, polling):
    with visiting(browser, polling, timezone_id="Asia/Seoul", locale="en-GB") as page:
        page.goto("/")
        assert re.fullmatch(r"Sat,? 2 Jan, 23:\d\d GMT\+9", page.locator(".next time").inner_text())


def test_a_link_opens_its_message_and_the_other_language_keeps_the_place(browser, tmp_path):
    show, game = betraying(tmp_path)
    with visiting(browser, show, viewport={"width": 360, "height": 640}) as page:
        page.goto(f"/en/games/{game}/#t1-B-to-C")
        expect(page.get_by_text("Watch A.")).to_be_in_viewport()
        page.get_by_role("link", name="한국어").click()
        page.wait_for_url("**/ko/**")
        expect(page.get_by_text("Watch A.")).to_be_in_viewport()


@pytest.mark.parametrize("front", [True, False], ids=["front", "own"])
def test_a_reader_keeps_its_place_through_the_next_days_and_the_ending(browser, polling, front):
    game = polling.game
    with visiting(browser, polling, viewport={"width": 360, "height": 640}) as page:
        page.goto("/en/" if front else f"/en/games/{game}/")
        words = page.locator(f"#{page.locator('.told:has(.speech)').nth(9).get_attribute('id')} .words").first
        words.evaluate("words => scrollBy(0, words.getBoundingClientRect().top - 200)")
        text = words.inner_text()
        while polling.row(game)["open"]:
            polling.play_to_pause(game)
            update(polling, page)
            assert words.inner_text() == text and words.bounding_box()["y"] == pytest.approx(200, abs=2)
        assert page.url.endswith(f"/en/games/{game}/") and "win" in page.locator("h1").inner_text()
        page.get_by_role("link", name="Rules").click()
        page.wait_for_url("**/en/rules/")


def test_a_vote_changed_in_another_tab_is_shown_in_the_first(browser, polling):
    with visiting(browser, polling) as first:
        second = first.context.new_page()
        first.goto("/en/")
        second.goto("/en/")
        for seat in "AD":
            second.get_by_role("radio", name=seat).check()
            with second.expect_navigation():
                second.locator(".poll button").click()
            update(polling, first)
            expect(first.get_by_role("status")).to_have_text(f"Your vote is for {seat}")
            expect(first.get_by_role("radio", name=seat)).to_be_checked()
        expect(first.locator(".poll button")).to_have_text("Change my vote")


def test_a_short_vote_is_announced_and_counts_down_beside_its_button(browser, tmp_path):
    show = Show(tmp_path, {"town": POLLED | {"options": {"poll_seconds": 30}}})
    game = show.start("town")
    with visiting(browser, show) as page:
        page.clock.install(time=show.clock())
        page.goto("/en/")
        expect(page.locator(".poll")).to_have_text(
            "A visitor vote follows the talk. It is open for 30 seconds."
        )
        show.play_to_pause(game)
        update(show, page)
        expect(page.locator(".poll .until")).to_have_text(re.compile(r"in 2\d seconds"))
        show.clock.now += 10
        page.clock.run_for(10_000)
        expect(page.locator(".poll .until")).to_have_text(re.compile(r"in 1?\d seconds"))


@pytest.mark.parametrize("language", ["en", "ko"])
@pytest.mark.parametrize("lobby", [POLLED, SHOWN], ids=["plain", "models"])
def test_at_twice_the_text_size_the_vote_fits_a_phone_and_the_skip_link_shows(
    browser, tmp_path, lobby, language
):
    show = Show(tmp_path, {"town": lobby})
    show.play_to_pause(show.join("town", show.line_up() if lobby is SHOWN else show.cast("town")))
    with visiting(browser, show, viewport={"width": 360, "height": 640}) as page:
        page.goto(f"/{language}/")
        page.evaluate("document.documentElement.style.fontSize = '200%'")
        overflowing = "all => all.filter(one => one.scrollWidth > one.clientWidth).map(one => one.outerHTML)"
        assert (
            page.locator("html, .poll, .poll button, .candidates label, .roster").evaluate_all(overflowing)
            == []
        )
        page.keyboard.press("Tab")
        assert page.evaluate("document.elementFromPoint(60, 40).className") == "skip"


def test_a_live_export_follows_the_game_on_a_static_host(browser, polling, tmp_path):
    kept = Export(polling.configuration, tmp_path / "out", live=True)
    kept.refresh(polling.clock())
    polling.app = SharedDataMiddleware(NotFound(), {"/show": str(tmp_path / "out")}, cache=False)
    with visiting(browser, polling) as page:
        page.goto("/show/en/index.html")
        expect(page.locator(".live")).to_have_text("In play")
        polling.play_to_pause(polling.game)
        kept.refresh(polling.clock())
        update(polling, page)
        expect(page.locator(".headline")).to_contain_text("Day 2")
        expect(page.locator("form, .unreached:visible")).to_have_count(0)
