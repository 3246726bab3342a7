"""Characters in any format, with private text left out unless it is asked for."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from random import Random
from typing import BinaryIO, Literal, NamedTuple

from rollsheet.core.character import Character
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation, evaluate, generate
from rollsheet.core.game import AnyRules, Brief
from rollsheet.core.sheet import LEFT_OUT, Listing, Passage, Sheet, Track
from rollsheet.core.words import listed
from rollsheet.formats.json_lines import as_dict, json_line
from rollsheet.formats.text import Page, printable, text
from rollsheet.games import all_games, find_game, installed_game

MOST_IN_ONE_PDF = 2_000
_ROLLED_TO_SIZE_TRACKS = 20


class Format(NamedTuple):
    """How a format is named to people, to a file system and to a browser."""

    title: str
    suffix: str
    media_type: str
    binary: bool = False


FORMATS = {
    "text": Format("Plain text", ".txt", "text/plain"),
    "json": Format("JSON", ".json", "application/json"),
    "markdown": Format("Markdown", ".md", "text/markdown"),
    "xlsx": Format(
        "Spreadsheet",
        ".xlsx",
        "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
        binary=True,
    ),
    "csv": Format("CSV", ".csv", "text/csv"),
    "pdf": Format("PDF", ".pdf", "application/pdf", binary=True),
    "foundry": Format("Foundry VTT actor", ".json", "application/json"),
    "statblock": Format("Stat block", ".txt", "text/plain"),
}

Exported = tuple[Sheet, Character]


class Written(NamedTuple):
    """One character in a format of text, and the titles of the private passages left out."""

    text: str
    withheld: Sequence[str]


@dataclass(frozen=True, kw_only=True)
class Export:
    """A format with its choices."""

    format: str
    private: bool = False
    explain: bool = False
    paper: Literal["a4", "letter"] = "a4"
    layout: Literal["sheet", "cards", "blank"] = "sheet"
    page: Page = Page()  # noqa: RUF009
    progress: Callable[[Sequence[Sheet]], Iterable[Sheet]] = iter
    """Wraps a PDF's sheets as they are typeset, so that a caller can show progress."""

    def require_room(self, count: int) -> None:
        """Refuses more characters than one file of this format holds."""
        if self.format == "pdf" and count > MOST_IN_ONE_PDF:
            raise BadInput(f"one PDF holds at most {MOST_IN_ONE_PDF:,} characters")

    def write(self, characters: Iterable[Exported], out: BinaryIO) -> list[str]:
        """Writes the file's bytes, a character at a time where the format allows.

        Returns the titles of the private passages that were left out.
        """
        if self.is_one_by_one:
            return self.write_texts((self.as_text(*each) for each in characters), out)
        withheld: dict[str, None] = {}

        def public() -> Iterator[Exported]:
            for sheet, character in characters:
                sheet, titles = self._shown(sheet)
                withheld.update(dict.fromkeys(titles))
                yield sheet, character

        if self.format == "pdf":
            out.write(self._pdf(public()))
        else:
            from rollsheet.formats.spreadsheet import write_csv, write_xlsx

            write = write_csv if self.format == "csv" else write_xlsx
            write((_tagged(*each) for each in public()), out)
        return list(withheld)

    @property
    def is_one_by_one(self) -> bool:
        """Whether the file is just each character's own text, one after another."""
        return self.format not in ("pdf", "csv", "xlsx")

    def as_text(self, sheet: Sheet, character: Character) -> Written:
        """One character's part of such a file."""
        sheet, withheld = self._shown(sheet)
        return Written(self._one(sheet, character), withheld)

    def write_texts(self, texts: Iterable[Written], out: BinaryIO) -> list[str]:
        """Writes such a file from its parts, and returns the titles that were left out."""
        withheld: dict[str, None] = {}
        gap = ""
        for each in texts:
            out.write((gap + each.text).encode())
            withheld.update(dict.fromkeys(each.withheld))
            gap = "" if self.format in ("json", "foundry") else "\n"
        return list(withheld)

    def _shown(self, sheet: Sheet) -> tuple[Sheet, list[str]]:
        """The sheet as it may be exported, and the titles of the passages that it lost."""
        titles = [passage.title for passage in sheet.passages if passage.private]
        if self.private or not titles:
            return sheet, []
        return without_private(sheet), titles

    def _one(self, sheet: Sheet, character: Character) -> str:
        if self.format == "json":
            return json_line(as_dict(sheet, character, explain=self.explain))
        if self.format == "markdown":
            from rollsheet.formats.markdown import markdown

            return markdown(sheet, explain=self.explain, tags=character.tags)
        if self.format == "foundry":
            return json_line(
                {**foundry_actor(sheet.game)(sheet), "flags": _flags(sheet, character)}
            )
        game = installed_game(sheet.game)
        if self.format == "statblock" and game and game.stat_block:
            secrets = [_private_lines(p) for p in sheet.passages if p.private]
            return printable("\n".join([game.stat_block(sheet).rstrip("\n"), *secrets])) + "\n"
        return text(sheet, self.page, explain=self.explain, tags=character.tags)

    def _pdf(self, characters: Iterable[Exported]) -> bytes:
        from rollsheet.formats.pdf import pdf

        sheets = [_tagged(*each) for each in islice(characters, MOST_IN_ONE_PDF + 1)]
        self.require_room(len(sheets))
        return pdf(
            sheets,
            paper=self.paper,
            layout=self.layout,
            explain=self.explain,
            progress=self.progress,
        )


def blank(rules: AnyRules) -> Evaluation:
    """A character to print as a blank sheet. Its tracks are as long as rolled characters need."""
    made = evaluate(rules, rules.blank())
    briefs = (Brief(rules, Random(seed), {}, {}) for seed in range(_ROLLED_TO_SIZE_TRACKS))
    tracks = [generate(rules.blank(), brief).sheet.tracks for brief in briefs]
    made.sheet.tracks = [_long_enough(alike) for alike in zip(*tracks, strict=False)]
    made.sheet.listings = [Listing(each.name, ()) for each in rules.pack.extras.lists.values()]
    return made


def _long_enough(alike: Sequence[Track]) -> Track:
    """One track for all of these. If their lengths vary, it goes on to the next multiple of 5."""
    lengths = {track.most or 0 for track in alike}
    return alike[0]._replace(most=max(lengths) // 5 * 5 + 5) if len(lengths) > 1 else alike[0]


def formats_for(game_id: str) -> dict[str, Format]:
    """The formats that this game has."""
    game = installed_game(game_id)
    return {
        key: each for key, each in FORMATS.items() if key != "foundry" or (game and game.foundry)
    }


def foundry_actor(game_id: str) -> Callable[[Sheet], Mapping[str, object]]:
    """The function that makes this game's Foundry actors, or `BadInput` if it has none."""
    if actor := find_game(game_id).foundry:
        return actor
    games = listed(game.id for game in all_games() if game.foundry)
    raise BadInput(f"{game_id} has no Foundry actor; only {games} have one")


def without_private(sheet: Sheet) -> Sheet:
    """The sheet with each private passage replaced by a note that it was left out."""
    passages = [Passage(p.title, LEFT_OUT) if p.private else p for p in sheet.passages]
    return replace(sheet, passages=passages)


def _flags(sheet: Sheet, character: Character) -> dict[str, object]:
    """State that no Foundry system has a field for, stored so that an import can read it back."""
    counters = {track.name: track.now for track in sheet.tracks if track.counter}
    state = {"fate": sheet.fate, "conditions": character.play.conditions, "counters": counters}
    ours = {key: value for key, value in state.items() if value}
    return {"rollsheet": ours} if ours else {}


def _private_lines(passage: Passage) -> str:
    """A private passage for a stat block. Each line is marked, so an import keeps it private."""
    return f"{passage.title} (private): " + "\n> ".join(passage.text.splitlines())


def _tagged(sheet: Sheet, character: Character) -> Sheet:
    """The sheet with its tags in its summary, so that a crew's cards say who is who."""
    if not character.tags:
        return sheet
    return replace(sheet, summary=f"{sheet.summary} [{', '.join(character.tags)}]".strip())
