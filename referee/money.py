"""Amounts of the token and of ether, as people read them."""

import re

DOLLAR = 1_000_000  # in the token's units
CENT = DOLLAR // 100  # less is dust, which is worth neither gas nor the operator's attention


def dollars(units: int) -> str:
    """Exact: it has more than two decimals only if the amount does."""
    whole, part = divmod(units, DOLLAR)
    return f"${whole}.{f'{part:06}'.rstrip('0'):0<2}"


def read_dollars(text: str) -> int:
    found = re.fullmatch(r"\$?([0-9]{1,9})(?:\.([0-9]{1,6}))?", text.strip())
    if not found or not (units := int(found[1] + (found[2] or "").ljust(6, "0"))):
        raise ValueError("an amount is a number of dollars above zero, such as 1 or 0.25")
    return units


def ether(wei: int, decimals: int = 6) -> str:
    return f"{wei / 10**18:.{decimals}f} ETH"
