"""Reading the forms that a letter prints. The `forms` macro of `parts.txt` writes them."""

import re
from collections.abc import Mapping
from functools import lru_cache

from referee.games.rules import Form, Kind

_KINDS: dict[str, Kind] = {
    "Write only its letter,": "seat",
    "Write only one word,": "choice",
    "In place of the ? write": "addressed",
    "": "text",
}
_WORDINGS = "|".join(map(re.escape, filter(None, _KINDS)))
_FORM = re.compile(rf"(?m)^([A-Z]+)( \(required\))?: .*?(?:({_WORDINGS}) one of: ([A-Z, ]+))?\.\n\[\1 ")


@lru_cache(maxsize=4096)
def read_forms(text: str) -> Mapping[str, Form]:
    return {
        name: Form(name, tuple(targets.split(", ")) if targets else (), bool(required), _KINDS[wording])
        for name, required, wording, targets in _FORM.findall(text)
    }
