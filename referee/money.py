"""Amounts of the token and of ether, as people read them."""

DOLLAR = 1_000_000  # in the token's units


def dollars(units: int) -> str:
    """Exact: it has more than two decimals only if the amount does."""
    whole, part = divmod(units, DOLLAR)
    return f"${whole}.{f'{part:06}'.rstrip('0'):0<2}"


def ether(wei: int) -> str:
    return f"{wei / 10**18:.6f} ETH"
