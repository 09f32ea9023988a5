"""From a brain's text to the mails that carry it."""

from referee.protocol.blocks import Block, read_blocks
from referee.protocol.vocabulary import KEYLESS
from referee.table.play import MODEL_LIMIT

NO_BLOCK = "Your mail held no block, so nothing stands."


def bodies(text: str, key: str, bench_model: str | None = None) -> list[str]:
    """One mail, or two if the brain's text would spoil the MODEL block."""
    text = _moves_only(text.encode(errors="replace").decode(), key)
    if bench_model is None:
        return [text]
    name = " ".join(bench_model.replace("[", "(").replace("]", ")").split())[:MODEL_LIMIT]
    credit = Block("MODEL", None, name)
    together = f"{credit.written(key)}\n\n{text}"
    blocks = read_blocks(together, key).blocks
    # With MODEL in it, a reply that is all prose would get no reminder, and so no repair.
    return [together] if credit in blocks and len(blocks) > 1 else [text, credit.written(key)]


def faults(text: str, key: str) -> str:
    """What a bounce would say of the way that `text` is written. Empty if there is nothing."""
    reading = read_blocks(text, key)
    if reading.dropped:
        return "DROPPED\n" + "".join(f"- {block.name}: {block.reason}\n" for block in reading.dropped)
    return "" if reading.blocks else NO_BLOCK


def _moves_only(text: str, key: str) -> str:
    """A rival can talk a model into writing JOIN and WALLET, which need no key. Those are not its to send."""
    reading = read_blocks(text, key)
    if not any(block.name in KEYLESS for block in (*reading.blocks, *read_blocks(text, None).blocks)):
        return text
    return "\n".join(block.written(key) for block in reading.blocks if block.name not in KEYLESS)
