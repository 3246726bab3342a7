"""Markdown: Rollsheet's own notes, other people's with front matter, and tables."""

import re
from collections.abc import Iterator, Sequence
from functools import partial
from typing import TYPE_CHECKING

from rollsheet.core.errors import BadInput
from rollsheet.core.names import fold
from rollsheet.core.reading.play_state import CONDITIONS, FATE, in_play
from rollsheet.core.vocabulary import Pair, Record
from rollsheet.formats.reading import own
from rollsheet.formats.reading.objects import pairs_in
from rollsheet.formats.reading.tables import Table
from rollsheet.formats.reading.yaml_files import loaded

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode as Node

_FRONT = re.compile(r"^---\n((?:[\w\"'][^\n]*+\n(?:[ -][^\n]*+(?<!---)\n)*+)++)---$", re.MULTILINE)
_TABLE = re.compile(r"^ {0,3}\|? *+:?-++:? *+\|[-:| ]*+$", re.MULTILINE)
_BREAK = re.compile(r"(?i)<br ?/?>")
_OF_THE_NOTE = ("game", "state", "summary", "tags")


def records(text: str) -> list[Record]:
    """Each note in the text, or none unless it starts with front matter."""
    text = text.lstrip()
    fronts = [m for m in _FRONT.finditer(text) if ": " in m[1]] if _FRONT.match(text) else []
    ends = [*(front.start() for front in fronts[1:]), len(text)]
    found = []
    for number, (front, end) in enumerate(zip(fronts, ends, strict=False), 1):
        place = f"note {number}" if len(fronts) > 1 else ""
        try:
            record = _record(front[1], text[front.end() : end], place)
        except BadInput as error:
            record = Record((), place=place, fault=error.cause)
        found.append(record._replace(as_own_file=partial(str, text[front.start() : end])))
    return found


def tables(text: str) -> list[tuple[Table, str]]:
    """Each table's rows with its own text, and with no rows each stretch between tables."""
    if not _TABLE.search(text):
        return []
    lines = text.split("\n")
    return [
        (_rows(node) if node.type == "table" else [], "\n".join(lines[slice(*node.map)]))
        for node in _parsed(text)
        if node.map and node.type != "hr"
    ]


def _parsed(text: str) -> Sequence["Node"]:
    from markdown_it import MarkdownIt
    from markdown_it.tree import SyntaxTreeNode

    parser = MarkdownIt("commonmark", {"html": False}).enable("table")
    return SyntaxTreeNode(parser.parse(text)).children


def _front_matter(text: str, place: str) -> dict[str, object]:
    front = loaded(text, "the front matter", place)
    return front if isinstance(front, dict) else {"": front}


def _record(front_text: str, body: str, place: str) -> Record:
    front = _front_matter(front_text, place)
    game, tags = str(front.get("game", "")), front.get("tags")
    tags = [str(tag) for tag in tags if tag != game] if isinstance(tags, list) else []
    prefix = game.replace("-", "_") + "_"
    values = {key: value for key, value in front.items() if key not in _OF_THE_NOTE}
    if "state" not in front or "\n## Attributes\n" not in body:
        pairs = pairs_in({key.removeprefix(prefix): value for key, value in values.items()})
        return Record([*pairs, Pair("Notes", body, "text")], game, place, tags=tags)
    sections: list[tuple[str, list[Node]]] = [("", [])]
    for node in _parsed(body):
        if node.tag == "h2":
            sections.append((_text(node), []))
        else:
            sections[-1][1].append(node)
    found = [own.name_pair(str(values.pop("name", ""))), in_play(FATE, values.pop("fate", None))]
    found += [pair for section in sections[1:] for pair in _section(*section)]
    # An attribute that was changed in only one of its two places is then reported.
    attributes = {fold(pair.label) for pair in found if pair.kind == "attribute"}
    for key, value in values.items():
        if not key.startswith(prefix) or fold(key.removeprefix(prefix)) in attributes:
            found += pairs_in({key.removeprefix(prefix): value})
    left = f"{str(front.get('fate', '')).capitalize()}. This character has left play."
    said = {front.get("summary"), "Draft. This character is not finished.", left}
    found += [Pair("", _text(n)) for n in sections[0][1] if n.tag != "h1" and _text(n) not in said]
    return Record(found, game, place, tags=tags)


def _section(heading: str, nodes: Sequence["Node"]) -> Iterator[Pair]:
    first, rest = nodes[0] if nodes else None, nodes[1:]
    if first and first.type == "table" and heading in ("Attributes", "Details"):
        titles, *rows = _rows(first)
        for name, value, *others in (row for row in rows if len(row) > 1):
            if heading == "Details":
                yield Pair(name, value)
            else:
                yield Pair(name, value, "attribute", others[-1] if titles[-1] == "Note" else "")
    elif (
        not first or first.type != "bullet_list" or heading in own.HISTORY or "(private)" in heading
    ):
        yield own.passage_from(heading, "\n\n".join(map(_text, nodes)))
        return
    elif heading == "Skills":
        yield from _skills(first, [])
    elif heading == CONDITIONS:
        yield in_play(CONDITIONS, _text(first))
    elif heading in own.TRACKS:
        yield from own.tracks_from([_text(item) for item in first.children])
    else:
        yield Pair(heading, kind="list", items=[own.item_from(_text(i)) for i in first.children])
    yield from (Pair("", _text(node)) for node in rest)


def _skills(bullets: "Node", parents: list[str]) -> Iterator[Pair]:
    """A nested list. A bold step is no skill itself."""
    for head, *beneath in (item.children for item in bullets.children if item.children):
        name = _text(head)
        if not (beneath and any(node.type == "strong" for node in head.walk())):
            yield (skill := own.skill_from(name, parents))
            name = skill.label.rpartition("/")[2]
        for node in beneath:
            yield from _skills(node, [*parents, name])


def _rows(table: "Node") -> Table:
    rows = [row.children for row in table.walk() if row.type == "tr"]
    return [[_BREAK.sub("\n", _text(cell)) for cell in row] for row in rows]


def _text(node: "Node") -> str:
    if node.type in ("softbreak", "hardbreak"):
        return "\n"
    if not node.children:
        return node.content if node.token else ""
    joint = {"tr": ", "}.get(node.type, "\n" if node.children[0].block else "")
    return joint.join(map(_text, node.children))
