"""Reading the forms that a letter prints. The `forms` macro of `parts.txt` writes them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from referee.games.rules import Form

_FORM = re.compile(r"^([A-Z]+)( \(required\))?: .*?(?:one of: ([A-Z, ]+))?\.\n\[\1 ", re.MULTILINE)


@lru_cache(maxsize=4096)
def read_forms(text: str) -> Mapping[str, Form]:
    return {
        name: Form(name, tuple(targets.split(", ")) if targets else (), bool(required))
        for name, required, targets in _FORM.findall(text)
    }
