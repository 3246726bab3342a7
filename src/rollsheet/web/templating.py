"""The templates, each game's look, and the functions that templates may call."""

import datetime
import re
from collections.abc import Callable, Iterator, MutableMapping
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace
from typing import Any
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension
from jinja2.lexer import TOKEN_DATA, Token, TokenStream

from rollsheet.campaign.standing import KILLED
from rollsheet.core.odds import mean, percent
from rollsheet.core.options import option_text
from rollsheet.core.sheet import BONUS, Stat, show, show_sum
from rollsheet.core.words import capitalised, counted, listed, with_article
from rollsheet.editor.command import mark
from rollsheet.games import all_games
from rollsheet.web.charts import bar_length, histogram_of, spent_within
from rollsheet.web.faces import most_sides
from rollsheet.web.http import BODY_BYTES
from rollsheet.web.roll_results import needs_a_total, sequels_of, verdict, with_days
from rollsheet.web.small_questions import needs_the_whole_width, short_answer
from rollsheet.web.vitals import vitals_of


class _CollapsedWhitespace(Extension):
    """Turns each run of a template's own whitespace into one space, as the template is compiled.

    Indenting then costs a page nothing, and a line can be wrapped at any space, even where CSS
    keeps line breaks. What `{{ }}` inserts is not touched, so `{{ "\\n" }}` gives a real one.
    """

    def filter_stream(self, stream: TokenStream) -> Iterator[Token]:
        for each in stream:
            if each.type == TOKEN_DATA:
                yield Token(each.lineno, each.type, re.sub(r"[ \n]+", " ", each.value))
            else:
                yield each


class _Environment(Environment):
    def make_globals(self, d: MutableMapping[str, Any] | None) -> MutableMapping[str, Any]:
        """Copies the globals for a template. Jinja's own `ChainMap` makes each `import` slow."""
        return {**self.globals, **(d or {})}


TEMPLATES = _Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    extensions=[_CollapsedWhitespace],
)
_LONGEST_VALUE_IN_A_CELL, _LONGEST_NAME_IN_A_CELL = 11, 12
_MOST_DRAWN = 8_000_000
"""How much HTML `drawn` keeps, in characters."""


@cache
def look(game_id: str) -> SimpleNamespace:
    """The macros of `default_page.html`, with those of the game's own `page.html` over them."""
    macros = dict(vars(TEMPLATES.get_template("default_page.html").module))
    for game in all_games():
        if game.id == game_id and (path := game.folder / "page.html").exists():
            macros |= vars(TEMPLATES.from_string(path.read_text(encoding="utf-8")).module)
    return SimpleNamespace(**macros)


def games_css() -> str:
    """Every game's styles."""
    return "".join(look(game.id).style() for game in all_games())


@lru_cache(maxsize=16_384)
def token(*parts: object) -> str:
    """Joins any names into one word, fit for an element's id or an address's query.

    >>> token("row", "Gun Combat")
    'row~Gun%20Combat'
    """
    return "~".join(quote(str(part), safe="", errors="replace") for part in parts)


class _Drawn(dict[tuple[object, str], str]):
    """A cache of macros' HTML. `drawn(macro, a, b)` in a template is `macro(a, b)`, remembered.

    The key is the `repr` of the arguments, so pass only values whose `repr` shows all of them.
    """

    size = 0

    def html(self, macro: Callable[..., str], *values: object) -> str:
        key = macro, repr(values)
        if (html := self.get(key)) is None:
            if self.size > _MOST_DRAWN:
                self.clear()
                self.size = 0
            self[key] = html = macro(*values)
            self.size += len(key[1]) + len(html)
        return html


def sentence(text: str) -> str:
    """A message with a capital, unless it starts with the name of a file or a key."""
    return capitalised(text) if text.partition(" ")[0].strip(":,").isalpha() else text


def is_wide_fact(fact: Stat) -> bool:
    """Whether a fact's name or value is too long for one cell of a sheet's grid."""
    return len(fact.shown) > _LONGEST_VALUE_IN_A_CELL or len(fact.name) > _LONGEST_NAME_IN_A_CELL


TEMPLATES.globals.update(
    BODY_BYTES=BODY_BYTES,
    BONUS=BONUS,
    KILLED=KILLED,
    all_games=all_games,
    bar_length=bar_length,
    counted=counted,
    drawn=_Drawn().html,
    histogram_of=histogram_of,
    is_wide_fact=is_wide_fact,
    listed=listed,
    look=look,
    mark=mark,
    mean=mean,
    most_sides=most_sides,
    needs_a_total=needs_a_total,
    needs_the_whole_width=needs_the_whole_width,
    option_text=option_text,
    percent=percent,
    sentence=sentence,
    sequels_of=sequels_of,
    short_answer=short_answer,
    show=show,
    show_sum=show_sum,
    spent_within=spent_within,
    today=datetime.date.today,
    token=token,
    urlencode=urlencode,
    verdict=verdict,
    vitals_of=vitals_of,
    with_article=with_article,
    with_days=with_days,
    zip=zip,
)
