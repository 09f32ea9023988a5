"""What the referee will make of an agent's moves, worked out from the letter before any mail is sent."""

from collections.abc import Iterable

from referee.games import VERSIONS
from referee.games.options import Options
from referee.games.rules import Move, Turn
from referee.protocol import reasons
from referee.protocol.blocks import Block, Dropped, Reading, read_blocks
from referee.protocol.vocabulary import EVERY_GAME, Vocabulary, vocabulary_of
from referee.table.play import refusal
from seats.letter import TurnLetter


def read_reply(letter: TurnLetter, text: str) -> Reading:
    """Blocks that the agent wrote out itself."""
    reading = read_blocks(text, letter.key, vocabulary=_vocabulary(letter))
    checked = read_moves(letter, reading.blocks)
    return Reading(checked.blocks, reading.dropped + checked.dropped)


def read_moves(letter: TurnLetter, moves: Iterable[Block]) -> Reading:
    """Each move is written and read alone, so that no text can open or close another block."""
    turn = Turn(letter.round, letter.phase, (), {letter.seat: tuple(letter.forms.values())})
    options, blocks, dropped = _options(letter), [], []
    for move in moves:
        text = letter.block(move.name, move.text, move.to).encode(errors="replace").decode()
        reading = read_blocks(text, letter.key, vocabulary=_vocabulary(letter))
        if reading.dropped or [block.name for block in reading.blocks] != [move.name]:
            in_two = reading.blocks or len(reading.dropped) > 1
            faults = [entry.reason for entry in reading.dropped] or [reasons.EMPTY]
            dropped.append(Dropped(move.name, reasons.HOLDS_TAG if in_two else faults[0], move.to))
            continue
        block = reading.blocks[0]
        if reason := refusal(options, turn, Move(letter.seat, block.name, block.to, block.text)):
            dropped.append(Dropped(block.name, reason, block.to))
        else:
            blocks.append(block)
    return Reading(tuple(blocks), tuple(dropped))


def _vocabulary(letter: TurnLetter) -> Vocabulary:
    games = [game for game in VERSIONS if game.title == letter.title]
    return vocabulary_of(games[-1]) if games else EVERY_GAME


def _options(letter: TurnLetter) -> Options:
    """With the lengths that the forms state."""
    fields = {"NOTES": "notes_limit", "THOUGHT": "thought_limit"}
    limits = {fields.get(name, "message_limit"): most for name, most in letter.limits.items()}
    return Options.model_validate({"seats": 0, **limits})
