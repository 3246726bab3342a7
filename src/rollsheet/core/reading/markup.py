"""The HTML in a Foundry actor's biography, as labelled text."""

from html.parser import HTMLParser

from rollsheet.core.vocabulary import Pair

_HEADINGS = ("h1", "h2", "h3", "h4")
_BREAKS = ("p", "br", "div", "li", "tr", "section")


class _Sections(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.sections = [["", ""]]
        self.part = 1
        self.secret = False

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.secret |= "secret" in (dict(attrs).get("class") or "").split()
        if tag in _HEADINGS:
            self.sections.append(["", ""])
            self.part = 0
        elif tag in _BREAKS:
            self.sections[-1][1] += "\n"

    def handle_endtag(self, tag: str) -> None:
        if tag in _HEADINGS:
            self.part = 1

    def handle_data(self, data: str) -> None:
        self.sections[-1][self.part] += data


def passages(html: object, title: str) -> list[Pair]:
    """A passage for each heading, and under `title` what comes before the first.

    Foundry hides a secret block from players, so text with one in it is private.
    """
    parser = _Sections()
    parser.feed(str(html or ""))
    parser.close()
    return [
        Pair(heading.strip() or title, text.strip(), "text", private=parser.secret)
        for heading, text in parser.sections
        if text.strip()
    ]
