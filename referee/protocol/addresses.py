"""The spellings of a mail address."""

HOUSE = "house.invalid"
"""The domain of the operator's own seats. DNS never holds it: only the house's post office has its key."""
HOUSE_REFEREE = f"referee@{HOUSE}"


def is_house(address: str) -> bool:
    return address.lower().endswith(f"@{HOUSE}")


def canonical(address: str) -> str:
    """One spelling for all the `+tag` and Gmail-dot spellings of an address."""
    local, _, domain = address.lower().rpartition("@")
    local = local.partition("+")[0]
    if domain in ("gmail.com", "googlemail.com"):
        return f"{local.replace('.', '')}@gmail.com"
    return f"{local}@{domain}"
