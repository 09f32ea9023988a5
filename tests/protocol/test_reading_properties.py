import re
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from referee.mail.message import read_mail
from referee.protocol.blocks import Block, Reading, read_blocks, read_bodies
from referee.protocol.letters import set_off
from referee.protocol.pong import is_pong
from referee.protocol.vocabulary import EVERY_GAME
from tests.protocol.clients import EVERY_CLIENT, QUOTINGS, clients
from tests.protocol.promises import FRAGMENTS, KEY, OLD_KEY, VOTE, accepted, but_for_a_guess, check_reading

GOLDEN = sorted(Path(__file__).parents[1].glob("letters/*.txt"))
WITH_SUBJECTS = [file.read_text(encoding="utf-8") for file in GOLDEN]
LETTERS = {file.stem: text.partition("\n\n")[2] for file, text in zip(GOLDEN, WITH_SUBJECTS, strict=True)}
TURN = f"""Your key is {KEY}. You are seat A in a game.

From C:
| words

From D:
| words

[TO ? {KEY}] ... [/TO]
[VOTE {KEY}] ... [/VOTE]
[JOIN] ... [/JOIN]

For programs: kind=turn"""

WORDS = [
    "I",
    "trust",
    "D",
    "won’t",
    "약속",
    "🤝",
    "[to be honest]",
    "*so*",
    "a<b",
    "R&D",
    "=3D",
    "From",
    "\n",
    "\n> you",
]
seats = st.sampled_from("ABCDEFGH")
texts = st.lists(st.sampled_from(WORDS), max_size=25).map(lambda words: " ".join(["So", *words, "then."]))
moves = st.lists(
    st.builds(Block, st.just("TO"), seats, texts)
    | st.builds(
        Block, st.sampled_from(["LEAVE", "MODEL", "NOTES", "PAY", "SAY", "THOUGHT"]), st.none(), texts
    )
    | st.builds(Block, st.sampled_from(["INVESTIGATE", "KILL", "PROTECT", "VOTE"]), st.none(), seats),
    min_size=1,
    max_size=5,
    unique_by=lambda block: (block.name, block.to),
)
noise = st.lists(st.sampled_from(FRAGMENTS), min_size=1, max_size=12).map("".join)
rival_words = st.lists(noise.map(accepted), min_size=1, max_size=5).map(lambda said: [w or "[" for w in said])


@st.composite
def wordings(draw, block):
    def pick(*choices):
        return draw(st.sampled_from(choices))

    case = pick(str.upper, str.lower, str.title)
    gap = pick(" ", "  ", "\n", "\u00a0", "\u200b", " \u200b")
    inside = draw(st.permutations([KEY, block.to] if block.to else [KEY]))
    opener = case(gap.join([block.name + pick("", ":"), *inside]))
    closer = case(gap.join([block.name, *inside[: pick(0, 1, 2)]]))
    tag = pick("[{}]", "[{}]", "**[{}]**", "_[{}]_", "`[{}]`", "**`[{}]`**", r"\[{}\]", "[ {} ]")
    body = block.text
    if EVERY_GAME.kinds[block.name] == "seat":
        body = case(pick("{}", "**{}**", '"{}"', "{}.", "Player {}", "Seat {}").format(body))
    written = pick(" ", "\n", "").join([tag.format(opener), body, tag.format("/" + closer)])
    return pick("{0}", "- {0}", "1. {0}", "```text\n{0}\n```", "{0}\n{0}", "Sure! {0} Thanks.").format(
        written
    )


def read(raw):
    return read_bodies(read_mail(raw).bodies(), KEY, {OLD_KEY})


def collapsed(blocks):
    return [(block.name, block.to, block.text.split()) for block in blocks]


def with_rivals(letter, said):
    """The letter with these words wherever it shows a player's."""
    words = iter(said * letter.count("\n"))
    return re.sub(r"(?m)^\| .*(?:\n\|.*)*", lambda _: set_off(next(words)), letter)


def check_echo(letter, client, excuse=but_for_a_guess):
    mail = read_mail(client("", letter))
    for key, old_keys in [(KEY, ()), (OLD_KEY, {KEY}), (None, ())]:
        assert excuse(read_bodies(mail.bodies(), key, old_keys)) == Reading((), ())
    assert not is_pong(mail.bodies())
    assert excuse(read(client(f"[VOTE {KEY}] D [/VOTE]", letter))) == VOTE


@settings(max_examples=300)
@given(moves, clients, rival_words, st.data())
def test_any_moves_in_any_wording_through_any_client_read_back_the_same(blocks, client, said, data):
    thinking = data.draw(st.sampled_from(["", f"<think>Perhaps [VOTE {KEY}] H [/VOTE]?</think>\n"]))
    reply = thinking + "\n".join(data.draw(wordings(block)) for block in blocks)
    reading = but_for_a_guess(read(client(reply, with_rivals(TURN, said))))
    assert collapsed(reading.blocks) == collapsed(blocks)
    assert not reading.dropped


@settings(max_examples=300)
@given(st.sampled_from([*WITH_SUBJECTS, *LETTERS.values()]), rival_words, clients)
def test_an_echoed_letter_says_nothing_and_hides_nothing_whatever_rivals_wrote(letter, said, client):
    check_echo(with_rivals(letter, said), client)


@settings(max_examples=400)
@given(
    st.sampled_from([letter for letter in LETTERS.values() if "YOUR NOTES" in letter]),
    st.lists(noise | st.sampled_from(["[JOIN] island [/JOIN]", "[VOTE] F [/VOTE]", "<think>", "</think>"])),
    clients,
)
def test_an_echoed_letter_says_nothing_and_hides_nothing_whatever_the_seats_notes_hold(
    letter, pieces, client
):
    # A key is newer than the notes under it. Markup, pasted unescaped, may end the notes' paragraph.
    written = re.sub(rf"{KEY[:4]}|{OLD_KEY}|</?blockquote>|<br>|<p>|&#10;", "", "\n".join(pieces))
    notes = set_off(accepted(written, "NOTES") or "[JOIN] island [/JOIN] </think> [/VOTE]")
    check_echo(
        re.sub(r"(?m)^(YOUR NOTES.*\n)\| .*(?:\n\|.*)*", lambda found: found[1] + notes, letter), client
    )


@pytest.mark.parametrize("name", LETTERS)
def test_every_letter_is_silent_through_every_client(name):
    subject = (GOLDEN[0].parent / f"{name}.txt").read_text(encoding="utf-8").partition("\n")[0] + "\n"
    for client in EVERY_CLIENT:
        said = ["PONG [ <blockquote> <!--", f"> PONG {OLD_KEY[:4]}] [join]"]
        check_echo(with_rivals(subject + LETTERS[name], said), client, excuse=lambda reading: reading)


@pytest.mark.parametrize("name", [name for name, letter in LETTERS.items() if "PONG" in letter])
def test_a_letter_that_says_pong_is_none_at_any_width(name):
    for quoting in QUOTINGS.values():
        for width in range(8, 100):
            assert not is_pong([quoting(LETTERS[name], width)])


@settings(max_examples=300)
@given(
    st.lists(st.tuples(st.sampled_from(["[SAY", "[TO B", "[NOTES"]), *[st.booleans()] * 2, noise), max_size=6)
)
def test_no_accepted_text_comes_from_outside_its_block(pieces):
    text = ""
    for number, (head, opened, closed, filler) in enumerate(pieces):
        text += f"\nprivate\n{head} {KEY}]" if opened else "\n"
        text += f" mark{number}! {filler if opened else ''} "
        # A closing tag alone, after a block that was left open, would make one block of the two.
        text += f"[/{head[1:].split()[0]}]" if closed and opened else ""
    reading = read_blocks(text, KEY, {OLD_KEY})
    check_reading(text, reading)
    for block in reading.blocks:
        assert "private" not in block.text
        assert block.text.count("mark") <= 1


@settings(max_examples=200)
@given(moves, st.data())
def test_a_block_that_lost_a_piece_is_read_as_meant_or_bounced(blocks, data):
    blocks = [Block(block.name, block.to, block.text.replace(">", "")) for block in blocks]
    pieces = []
    for block in blocks:
        pieces += [
            "\n[",
            block.name,
            f" {block.to or ''} ",
            KEY,
            "] ",
            block.text,
            " [",
            "/",
            block.name,
            "]",
        ]
    del pieces[data.draw(st.integers(0, len(pieces) - 1))]
    reading = read_blocks("".join(pieces), KEY)
    assert set(reading.blocks) <= set(blocks)
    assert len(reading.blocks) >= len(blocks) - 1
    assert reading.dropped or len(reading.blocks) == len(blocks)


@settings(max_examples=400)
@given(
    st.sampled_from(["TO B", "to B", "SAY", "Vote", "KILL", "kill"]),
    st.sampled_from(["{0} {1}", "{1} {0}", "{0}:{1}", '{0} key="{1}"', "{0}：{1}", "{0}\n{1}", "{0} | {1}"]),
    st.sampled_from(["[]", "【】", "<>", "()", "{}", "«»", "**", "  ", "[>", "(]", "``", '""']),
    st.sampled_from(["", "[/{0}]", "</{0}>", "【/{0}】", "(/{0})"]),
    st.sampled_from(["", "> ", "| a | b |\n", "Sure: ", "- ", "<answer>", "From C:\n| hi\n"]),
    st.booleans(),
)
def test_the_key_beside_a_blocks_name_is_a_move_or_a_bounce(label, tag, brackets, closer, lead, first):
    name = label.split()[0].upper()
    attempt = f"{lead}{brackets[0]}{tag.format(label, KEY)}{brackets[1]} D {closer.format(name)}"
    good = f"[NOTES {KEY}] fine [/NOTES]"
    reading = read_blocks(f"{attempt}\n\n{good}" if first else f"{good}\n\n{attempt}", KEY)
    assert Block("NOTES", None, "fine") in reading.blocks
    assert {entry.name for entry in (*reading.blocks, *reading.dropped)} - {"NOTES"}
