"""The docs give the limits that the code keeps, and input at a limit is dealt with promptly."""

import re
from pathlib import Path
from pkgutil import resolve_name

import pytest

from rollsheet.campaign.toml_files import parse_toml
from rollsheet.core.errors import BadInput
from rollsheet.core.game import Policy
from rollsheet.games import SHIPPED, find_game

DOCS = Path(__file__).parent.parent / "docs"
HOMEBREW = DOCS / "homebrew.md"
STATED = {
    "files": {
        "core.limits:FILE_BYTES": "A file or a paste | {} bytes",
        "core.limits:NESTING": "Nesting in a file | {} levels",
        "core.limits:PACK_CHAIN": "extend one another | {},",
        "core.limits:NAME_LENGTH": "an id | {} characters",
        "core.limits:TEXT_LENGTH": "A text | {} characters",
        "core.limits:LEVEL": "a roll's modifier | {} |",
        "core.limits:ROWS": "list that it buys from | {} |",
        "core.limits:ANSWERS": "answers | {} |",
        "core.limits:LEDGER_ENTRIES": "purse | {} |",
        "campaign.purse:FULL_BYTES": "purse's file | {} bytes",
        "core.limits:DISPLACED": "The latest {} |",
        "core.limits:DICE": "`odds dice` | {}, of",
        "core.limits:SIDES": "of {} sides",
        "core.limits:CHARACTERS": "rolls or samples | {} |",
        "campaign.sending:LINK_LENGTH": "A link | {} characters",
        "campaign.portraits:PICTURE_BYTES": "portrait | {} bytes",
        "campaign.portraits:PICTURE_PIXELS": "and {} pixels",
    },
    "formats": {
        "core.limits:PASTED": "and {} people",
        "core.limits:PASTED_LINES": "at most {} lines",
        "formats.export:MOST_IN_ONE_PDF": "at most {} sheets or cards",
    },
    "your-own-book": {
        "editor.homebrew.saving:UNDO_STEPS": "your last {} saves",
        "editor.homebrew.pasting:MOST_ROWS": "paste up to {} rows",
    },
    "referee": {"core.limits:ATTEMPTS": "up to {} times"},
    "play": {
        "editor.gifts:MOST_OFFERS": "can have {} open offers",
        "editor.roll_log:MOST_ROLLS": "last {} rolls",
    },
    "encounters": {
        "campaign.plans:MOST_PLANS": "Plans | {} |",
        "core.limits:FIGHTERS": "with the party | {} |",
        "campaign.spoils:MOST_SPOILS": "among the spoils | {},",
        "web.candidates:MOST_LISTED": "listed at a time | {};",
    },
    "calls": {
        "editor.calls:MOST_WAITING": "wait for an answer | {} |",
        "web.call_forms:MOST_IN_A_CALL": "| {} of the party",
        "editor.journal.writing:MOST_UNREAD": "The latest {} |",
    },
    "journal": {
        "editor.journal.writing:REFEREES_ENTRIES": "referee's journal entries | {} a day",
        "editor.journal.writing:REFEREES_TEXT": "200 a day, of {} characters",
        "editor.journal.writing:PLAYERS_ENTRIES": "player's journal entries | {} a day",
        "editor.journal.writing:PLAYERS_TEXT": "50 a day, of {} characters",
        "campaign.journal.pictures:SIDE": "of {} pixels a side",
        "campaign.journal.pictures:ALL_BYTES": "pictures | {} bytes",
        "campaign.journal.roll_files:MOST_FILES": "Rolls | {} files",
        "campaign.journal.roll_files:ROLLS_IN_A_FILE": "files of {}.",
    },
    "forecast": {
        "cli.odds_fight:MOST_SECONDS": "in at most {} seconds",
        "referee.forecast.forecast:FIGHTS_PER_POINT": "in the chart | {} fights",
        "referee.forecast.scenario:MOST_ROUNDS": "decided in {} rounds",
        "core.limits:FIGHTERS": "Combatants | {} |",
        "editor.forecasting:MOST_TURNS_TOLD": "of a sample | {} |",
    },
    "workshop": {
        "web.http:BODY_BYTES": "an upload | {} bytes",
        "campaign.subfolders:MOST_FOLDERS": "Folders | {},",
        "campaign.subfolders:MOST_DEPTH": "and {} deep",
        "editor.editor:UNDO_STEPS": "go back {} steps",
        "web.npcs:MOST": "NPCs at a time | {},",
        "core.limits:PREVIEWED": "characters at a time | {} |",
        "web.odds:MOST_SAMPLES": "A sample | {} characters",
    },
    "table": {
        "campaign.seats:MOST_SEATS": "at most {} seats",
        "campaign.seats:MOST_REQUESTS": "that wait | {},",
        "campaign.portraits:SEAT_PIXELS": "portrait | {} pixels",
        "web.table.app:MOST_CHARACTERS": "Characters | {} |",
        "web.table.queues:REQUESTS_A_SECOND": "| {} a second",
        "web.table.queues:FIELD_BYTES": "fields of {} bytes",
    },
}


@pytest.mark.parametrize("page", STATED)
def test_the_docs_give_each_limit_as_the_code_has_it(page):
    text = " ".join((DOCS / f"{page}.md").read_text("utf-8").split())
    for name, phrase in STATED[page].items():
        assert phrase.format(f"{resolve_name(f'rollsheet.{name}'):,}") in text


def sizes(node, definitions, path=()):
    """Each key with its limit. A list of a fixed length is a shape, and no limit."""
    if "$ref" in node:
        yield from sizes(definitions[node["$ref"].rpartition("/")[2]], definitions, path)
    most = node.get("maxItems", node.get("maxProperties"))
    if most is not None and most != node.get("minItems"):
        yield ".".join(path), most
    for key, child in node.get("properties", {}).items():
        yield from sizes(child, definitions, (*path, key))
    entries = [node.get("additionalProperties"), node.get("items")]
    for child in (*entries, *node.get("patternProperties", {}).values()):
        if isinstance(child, dict):
            yield from sizes(child, definitions, (*path, "*"))
    for child in node.get("anyOf", ()):
        yield from sizes(child, definitions, path)


def stated(game):
    """The limits in a game's rows of the docs' table, by key."""
    page = HOMEBREW.read_text("utf-8")
    limits = {}
    for most, keys in re.findall(rf"^\| {game} \| ([\d,]+) \| (.*) \|$", page, re.MULTILINE):
        for key in re.findall("`(.+?)`", keys):
            limits[key] = int(most.replace(",", ""))
    return limits


@pytest.mark.parametrize("game", SHIPPED)
def test_the_docs_give_every_size_limit_of_a_pack_and_no_other(game):
    schema = find_game(game).pack.model_json_schema()
    assert dict(sizes(schema, schema["$defs"])) == stated("Any") | stated(f"`{game}`")


def test_a_deep_key_is_refused_unparsed(monkeypatch):
    monkeypatch.delattr("tomllib.loads")
    for key in ("a." * 5_000 + "a = 1", "[" + '"a" . ' * 5_000 + "a]", "x = {" + "'#'." * 99):
        with pytest.raises(BadInput, match="nested more than 12 deep"):
            parse_toml(key.encode(), "deep.toml")


@pytest.mark.parametrize("quotes", ['"', "'", '"""\n', "'''\n"])
def test_dots_in_a_text_or_a_comment_are_no_key(quotes):
    dots = "a." * 5_000
    text = f"# it's {dots}\nnotes = {quotes}{dots}{quotes.strip()}"
    assert parse_toml(text.encode(), "dots.toml") == {"notes": dots}


def test_a_file_of_too_many_answers_is_refused(cli):
    answers = "".join(f"k{n} = 1\n" for n in range(10_001))
    Path("many.toml").write_text(f'format = 2\ngame = "dcs"\n[answers]\n{answers}')
    assert "answers: expected at most 10,000" in cli("show many.toml", 2).stderr


def test_derived_values_cannot_multiply_past_the_limit_of_a_number(cli, cli_json):
    chain = "".join(f'derived.d{n + 1} = {{name = "D", of = {{d{n} = 1000}}}}\n' for n in range(9))
    start = 'extends = "traveller"\nderived.d0 = {name = "D", plus = 1}\n'
    Path("huge.toml").write_text(start + chain)
    facts = cli_json("roll traveller --pack huge.toml")[0]["facts"]
    assert (facts["d4"], facts.get("d5"), facts.get("d9")) == (10**12, None, None)


def test_a_large_budget_is_spent_on_a_long_list_in_few_passes(cli, monkeypatch):
    entries = "".join(f'entries.e{n} = {{name="E{n}", price=1, most=9}}\n' for n in range(500))
    head = 'extends = "traveller"\n[lists.perks]\nname = "Perks"\npoints = 2000\n'
    Path("long.toml").write_text(head + entries)
    from_list, passes, spent = Policy.from_list, [], []

    def counting(self, key, values, rows, budget):
        taken = from_list(self, key, values, lambda v: passes.append(1) or rows(v), budget)
        spent.append(sum(taken.values()))
        return taken

    monkeypatch.setattr(Policy, "from_list", counting)
    cli("roll traveller --seed 1 --pack long.toml")
    assert set(spent) == {2_000}
    assert len(passes) < 100 * len(spent)
