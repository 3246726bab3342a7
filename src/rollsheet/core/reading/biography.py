"""Turns the HTML in a Foundry actor's biography into labelled text.

>>> found = passages("<p>Born on Mora.</p><h2>Looks</h2><p>Tall.</p>", "Biography")
>>> [(pair.label, pair.value) for pair in found]
[('Biography', 'Born on Mora.'), ('Looks', 'Tall.')]
"""

from dataclasses import dataclass
from html.parser import HTMLParser

from rollsheet.core.vocabulary import Pair

_HEADINGS = ("h1", "h2", "h3", "h4")
_BREAKS = ("p", "br", "div", "li", "tr", "section")


@dataclass
class _Section:
    heading: str = ""
    text: str = ""


class _SectionParser(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sections = [_Section()]
        self.is_in_a_heading = False
        self.has_a_secret = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        if "secret" in (dict(attrs).get("class") or "").split():
            self.has_a_secret = True
        if tag in _HEADINGS:
            self.sections.append(_Section())
            self.is_in_a_heading = True
        elif tag in _BREAKS:
            self.sections[-1].text += "\n"

    def handle_endtag(self, tag: str) -> None:
        if tag in _HEADINGS:
            self.is_in_a_heading = False

    def handle_data(self, data: str) -> None:
        if self.is_in_a_heading:
            self.sections[-1].heading += data
        else:
            self.sections[-1].text += data


def passages(html: object, title: str) -> list[Pair]:
    """A passage for each heading, and under `title` what comes before the first.

    Foundry hides a secret block from players, so text with one in it is private.
    """
    parser = _SectionParser()
    parser.feed(str(html or ""))
    parser.close()
    return [
        Pair(each.heading.strip() or title, each.text.strip(), "text", private=parser.has_a_secret)
        for each in parser.sections
        if each.text.strip()
    ]
