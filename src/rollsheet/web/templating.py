"""The templates, each game's look, and the functions that templates may call."""

import datetime
import re
from collections.abc import Callable, Iterator
from fractions import Fraction
from functools import cache, lru_cache
from pathlib import Path
from types import SimpleNamespace
from urllib.parse import quote, urlencode

from jinja2 import Environment, FileSystemLoader, StrictUndefined
from jinja2.ext import Extension
from jinja2.lexer import TOKEN_DATA, Token, TokenStream

from rollsheet.campaign.portraits import SIDE
from rollsheet.campaign.standing import KILLED
from rollsheet.core.odds import mean, percent
from rollsheet.core.options import option_text
from rollsheet.core.sheet import BONUS, show, show_sum
from rollsheet.core.words import capitalised, counted, listed, with_article
from rollsheet.editor.command import mark
from rollsheet.editor.view import shown_price
from rollsheet.formats.export import FORMATS, formats_for
from rollsheet.games import all_games
from rollsheet.web.faces import most_sides
from rollsheet.web.http import BODY_BYTES
from rollsheet.web.roll_results import needs_a_total, sequels_of, verdict, with_days
from rollsheet.web.slots import said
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


TEMPLATES = Environment(
    loader=FileSystemLoader(Path(__file__).parent / "templates"),
    autoescape=True,
    auto_reload=False,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    extensions=[_CollapsedWhitespace],
)
_MOST_DRAWN = 8_000_000
"""Characters of HTML that are kept."""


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
    """Any names as one word, fit for an element's id or an address's query."""
    return "~".join(quote(str(part), safe="", errors="replace") for part in parts)


class _Drawn(dict[tuple[object, str], str]):
    """Calls a macro that draws plain values, most of them as it did for the last page."""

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


def length(share: Fraction | float, longest: Fraction | float = 1) -> str:
    """How much of a chart's room a bar takes."""
    return f"{float(share) / float(longest or 1):.1%}"


def sentence(text: str) -> str:
    """A message with a capital, unless it starts with the name of a file or a key."""
    return capitalised(text) if text.partition(" ")[0].strip(":,").isalpha() else text


def games_with(format_name: str) -> list[str]:
    """The names of the games that have a format."""
    return [game.name for game in all_games() if format_name in formats_for(game.id)]


TEMPLATES.globals.update(
    BODY_BYTES=BODY_BYTES,
    BONUS=BONUS,
    FORMATS=FORMATS,
    KILLED=KILLED,
    PORTRAIT_SIDE=SIDE,
    all_games=all_games,
    counted=counted,
    drawn=_Drawn().html,
    games_with=games_with,
    length=length,
    listed=listed,
    look=look,
    mark=mark,
    mean=mean,
    most_sides=most_sides,
    needs_a_total=needs_a_total,
    option_text=option_text,
    percent=percent,
    said=said,
    sentence=sentence,
    sequels_of=sequels_of,
    show=show,
    show_sum=show_sum,
    shown_price=shown_price,
    today=datetime.date.today,
    token=token,
    urlencode=urlencode,
    verdict=verdict,
    vitals_of=vitals_of,
    with_article=with_article,
    with_days=with_days,
    zip=zip,
)
