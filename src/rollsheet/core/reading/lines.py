"""Cleans the markup off pasted lines, and splits lists into their items.

>>> strip_markup("> - **Gear:** Rope (50 ft, hemp), 2x Torch")
('> - ', 'Gear: Rope (50 ft, hemp), 2x Torch')
>>> [part for _, part in split_outside_brackets("Rope (50 ft, hemp), 2x Torch", ",")]
['Rope (50 ft, hemp)', '2x Torch']
>>> name_and_quantity("2x Torch")
('Torch', 2)
"""

import re
from collections.abc import Iterator
from html import unescape

from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.core.words import one_line

EMPTY_CELL = "-"
"""What `strip_markup` puts in an empty cell of a table."""

_MARKUP = re.compile(
    r"\[/?(?:b|i|u|code|quote|font|size|color|list|center|\*)(?:=[^\]]{0,60})?\]"  # A forum's tags
    r"|\*\*|__|`"  # Markdown's bold and code
    r"|<br ?/?>"
    r"|\x1b\[[0-9;]{0,20}m",  # A terminal's colours
    re.IGNORECASE,
)
_HTML_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|nbsp|[nm]dash|#39);")
_ITALICS = re.compile(
    r"(?<![\w*])([*_])"  # An opening * or _
    r"(?=[^\W_])([^*_]{1,200})"  # The words
    r"(?<! )\1(?![\w*])"  # The same mark again
)
_TABLE_BAR = re.compile("[|│┃║]")
_BULLET = r"(?:[-*+•·]|#{1,6}|[0-9]{1,2}[.)]) "
_MARGIN = re.compile(rf"(?:[>\s]|{_BULLET})*+")
_RULE_OR_BORDER = re.compile(r"[-=_*~+:#,;/|>•·\s\u2500-\u257f]*+")
_ENDS_IN_AN_ABBREVIATION = re.compile(r"\b(?:\w|Jr|Sr|ret|Ret)\.$")
_QUANTITY = re.compile(
    r"(?i)^([0-9]++) ?[x×] "  # 2x Rope
    r"| \(?[x×] ?([0-9]++)\)?$"  # Rope x2
    r"| ?\(([0-9]++)\)$"  # Rope (2)
)
_QUOTED_NAME_WITH_A_COMMA = re.compile(r'(?:^|(?<=[,;] ))"([^",;\n]++[,;][^"\n]*+)"')
_HIDE_COMMAS = str.maketrans(",;", "\0\1")
RESTORE_COMMAS = str.maketrans("\0\1", ",;")


def strip_markup(line: str) -> tuple[str, str]:
    """Splits a line into its margin (indents, quote marks and bullets) and its plain text.

    A rule or a border comes back blank, and the bars of a table become tabs.
    """
    line = _HTML_ENTITY.sub(lambda entity: unescape(entity[0]), line)
    line = _ITALICS.sub(r"\2", _MARKUP.sub("", line))
    if _RULE_OR_BORDER.fullmatch(line):
        return "", ""
    cells = _TABLE_BAR.split(line)
    if len(cells) > 1:
        # The bars at each end of a row have nothing outside them.
        if not cells[0].strip("> "):
            del cells[0]
        if not cells[-1].strip():
            del cells[-1]
        line = "\t".join(cell.strip() or EMPTY_CELL for cell in cells)
    found = _MARGIN.match(line)
    margin = found[0] if found else ""
    line = line[len(margin) :].rstrip()
    # `=== Skills ===`
    if line[:1] in ("*", "_", "=", "-") and line[0] == line[-1] and "\t" not in line:
        line = line.strip(line[0] + " ")
    return margin, line


def trimmed(typed: str) -> str:
    """Text without the punctuation that joined it to its neighbours."""
    typed = one_line(typed).strip(" ,;:/&-").rstrip("([ ").lstrip(")]. ,;/&")
    if typed.endswith(".") and not _ENDS_IN_AN_ABBREVIATION.search(typed):
        typed = typed[:-1]
    has_a_stray_bracket = typed.count(")") > typed.count("(")
    return typed.rstrip(") ") if has_a_stray_bracket else typed


def split_outside_brackets(text: str, separators: str) -> Iterator[tuple[str, str]]:
    """Splits at the pattern `separators`, and gives each part with the separator before it.

    A separator in brackets does not count, unless the text's brackets are unbalanced.
    """
    depth, separator, start = 0, "", 0
    is_balanced = text.count("(") + text.count("[") == text.count(")") + text.count("]")
    for mark in re.finditer(rf"[(\[]|[)\]]|{separators}", text):
        if mark[0] in "([":
            if is_balanced:
                depth += 1
        elif mark[0] in ")]":
            depth = max(0, depth - 1)
        elif depth == 0:
            if part := text[start : mark.start()].strip():
                yield separator, part
                separator = ""
            separator += mark[0]
            start = mark.end()
    if part := text[start:].strip():
        yield separator, part


def protect_quoted_commas(typed: str) -> str:
    """Prepares a list for splitting, by hiding the commas and semicolons in quoted names.

    Translate each part with `RESTORE_COMMAS` afterwards. A program's list, `["Rope", "Torch"]`,
    only loses its brackets and quotes.
    """
    if typed.endswith("]") and "[" not in typed[1:]:
        return typed.strip("[]").replace('"', "")
    return _QUOTED_NAME_WITH_A_COMMA.sub(lambda name: name[1].translate(_HIDE_COMMAS), typed)


def name_and_quantity(typed: str) -> tuple[str, int]:
    """The name and the quantity in `2x Rope`, `Rope x2`, `Rope (2)` or plain `Rope`."""
    item = one_line(typed).removeprefix("and ")
    quantity = _QUANTITY.search(item)
    if quantity and (name := item.replace(quantity[0], "", 1)):
        number = _quantity(quantity[quantity.lastindex or 0])
        return (name, number) if number else (item, 1)
    return item, 1


def _quantity(digits: str) -> int:
    if len(digits) > 20 or int(digits) > limits.LEVEL:
        shown = digits if len(digits) <= 20 else digits[:20] + "…"
        raise BadInput(f"a quantity is at most {limits.LEVEL:,}, not {shown}")
    return int(digits)
