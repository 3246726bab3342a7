"""YAML, as a note's front matter or as a whole file."""

import re
from collections import Counter

from rollsheet.core.errors import BadInput

_KEY = r"[a-z_][\w-]*+:"
_TOP_LINE = re.compile(rf"\s|$|#|---|- |{_KEY}")
_NESTED = re.compile(rf"(?m)^(?:- )? *+{_KEY} *+(?:#.*)?\n(?: ++|- | ++- )[\w-]++:")


def is_yaml(text: str) -> bool:
    """Whether a text is YAML, and not typed blocks that happen to have colons.

    It must have nested keys, in lower case. A top-level key that repeats means several typed
    blocks.
    """
    if not _NESTED.search(text) or not all(map(_TOP_LINE.match, text.split("\n"))):
        return False
    return max(Counter(re.findall(rf"(?m)^{_KEY}", text)).values(), default=1) == 1


def load_yaml(text: str, what: str, place: str = "") -> object:
    """Parses YAML, leaving every value as text, so that a UPP such as 7778E7 is not a number."""
    import yaml

    try:
        if any(isinstance(token, yaml.AliasToken) for token in yaml.scan(text, yaml.BaseLoader)):
            raise BadInput(f"{what} has an alias; write its value out", place)
        return yaml.load(text, yaml.BaseLoader)
    except (yaml.YAMLError, RecursionError) as error:
        cause = getattr(error, "problem", "") or "it is nested too deeply"
        raise BadInput(f"{what} is not YAML: {cause}", place) from None
