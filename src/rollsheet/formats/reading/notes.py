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
from rollsheet.formats.reading.yaml_files import load_yaml

if TYPE_CHECKING:
    from markdown_it.tree import SyntaxTreeNode as Node

_FRONT = re.compile(r"^---\n((?:[\w\"'][^\n]*+\n(?:[ -][^\n]*+(?<!---)\n)*+)++)---$", re.MULTILINE)
_TABLE = re.compile(r"^ {0,3}\|? *+:?-++:? *+\|[-:| ]*+$", re.MULTILINE)
_BREAK = re.compile(r"(?i)<br ?/?>")
_NOTE_KEYS = ("game", "state", "summary", "tags")
"""Keys of the front matter that describe the note, and are not the character's values."""


def records(text: str) -> list[Record]:
    """A record for each note in the text. A text that has no front matter first gives []."""
    text = text.lstrip()
    if not _FRONT.match(text):
        return []
    fronts = [front for front in _FRONT.finditer(text) if ": " in front[1]]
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
    """The rows and the text of each top-level block, if any is a table. Others have no rows."""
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
    front = load_yaml(text, "the front matter", place)
    return front if isinstance(front, dict) else {"": front}


def _record(front_text: str, body: str, place: str) -> Record:
    front = _front_matter(front_text, place)
    game, tags = str(front.get("game", "")), front.get("tags")
    tags = [str(tag) for tag in tags if tag != game] if isinstance(tags, list) else []
    prefix = game.replace("-", "_") + "_"
    if "state" in front and "\n## Attributes\n" in body:
        pairs = _own_note(front, body, prefix)
    else:
        values = {key.removeprefix(prefix): front[key] for key in front if key not in _NOTE_KEYS}
        pairs = [*pairs_in(values), Pair("Notes", body, "text")]
    return Record(pairs, game, place, tags=tags)


def _own_note(front: dict[str, object], body: str, prefix: str) -> list[Pair]:
    """The values in a note that Rollsheet wrote. Its front matter's keys start with `prefix`."""
    introduction: list[Node] = []
    sections: list[tuple[str, list[Node]]] = []
    nodes = introduction
    for node in _parsed(body):
        if node.tag == "h2":
            nodes = []
            sections.append((_text(node), nodes))
        else:
            nodes.append(node)

    values = {key: value for key, value in front.items() if key not in _NOTE_KEYS}
    pairs = [own.name_pair(str(values.pop("name", ""))), in_play(FATE, values.pop("fate", None))]
    for heading, nodes in sections:
        pairs += _section(heading, nodes)

    # Attributes are read from the front matter too, so that one changed in one place is reported.
    attributes = {fold(pair.label) for pair in pairs if pair.kind == "attribute"}
    for key, value in values.items():
        if not key.startswith(prefix) or fold(key.removeprefix(prefix)) in attributes:
            pairs += pairs_in({key.removeprefix(prefix): value})

    # Anything else above the first section was added by the user.
    fate_line = f"{str(front.get('fate', '')).capitalize()}. This character has left play."
    our_lines = {front.get("summary"), "Draft. This character is not finished.", fate_line}
    for node in introduction:
        if node.tag != "h1" and _text(node) not in our_lines:
            pairs.append(Pair("", _text(node)))
    return pairs


def _section(heading: str, nodes: Sequence["Node"]) -> Iterator[Pair]:
    """A section is a table, a list or a passage. What follows a table or a list is unread text."""
    kind = nodes[0].type if nodes else ""
    is_passage = heading in own.HISTORY or "(private)" in heading
    if kind == "table" and heading in ("Attributes", "Details"):
        yield from _table_section(heading, nodes[0])
    elif kind == "bullet_list" and not is_passage:
        yield from _list_section(heading, nodes[0])
    else:
        yield own.passage_from(heading, "\n\n".join(map(_text, nodes)))
        return
    yield from (Pair("", _text(node)) for node in nodes[1:])


def _table_section(heading: str, table: "Node") -> Iterator[Pair]:
    titles, *rows = _rows(table)
    for name, value, *others in (row for row in rows if len(row) > 1):
        if heading == "Details":
            yield Pair(name, value)
        else:
            yield Pair(name, value, "attribute", others[-1] if titles[-1] == "Note" else "")


def _list_section(heading: str, bullets: "Node") -> Iterator[Pair]:
    if heading == "Skills":
        yield from _skills(bullets, [])
    elif heading == CONDITIONS:
        yield in_play(CONDITIONS, _text(bullets))
    elif heading in own.TRACKS:
        yield from own.tracks_from([_text(item) for item in bullets.children])
    else:
        items = [own.item_from(_text(item)) for item in bullets.children]
        yield Pair(heading, kind="list", items=items)


def _skills(bullets: "Node", parents: list[str]) -> Iterator[Pair]:
    """The skills in a nested list. A bold parent, such as an attribute, is not a skill."""
    for head, *beneath in (item.children for item in bullets.children if item.children):
        name = _text(head)
        is_only_a_parent = beneath and any(node.type == "strong" for node in head.walk())
        if not is_only_a_parent:
            skill = own.skill_from(name, parents)
            yield skill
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
    if node.type == "tr":
        return ", ".join(map(_text, node.children))
    separator = "\n" if node.children[0].block else ""
    return separator.join(map(_text, node.children))
