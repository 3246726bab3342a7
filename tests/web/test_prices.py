"""Get a price, and the reasons that stand beside what cannot be bought."""

import html
import re

import pytest

from rollsheet.core.names import fold


def quoted(table, typed):
    page = table.get("/c/hero.toml/advance", params={"quote": typed}).text
    part = page.partition('id="quoted"')[2].partition("</ul>")[0]
    return [html.unescape(name) for name in re.findall(r'aria-label="Buy ([^"]*) for ', part)]


@pytest.mark.parametrize("typed", ["rifle", "Rifle", " RIFLE ", "Strength/Rifle"])
def test_a_price_is_given_for_any_spelling_of_a_skill(table, typed):
    table.rolled("dark-conspiracy")
    assert quoted(table, typed) == ["Strength/Rifle"]


@pytest.mark.parametrize(
    ("game", "name"), [("dcs", "First Aid"), ("exemplar", "Katana"), ("stargate", "Dodge")]
)
def test_every_game_prices_a_listed_trait_by_its_name(table, game, name):
    table.rolled(game)
    [path] = quoted(table, name)
    assert fold(path).endswith(fold(f"/{name}"))


def test_a_slip_is_named_where_no_new_skill_can_be_bought(table):
    table.rolled("dark-conspiracy")
    page = html.unescape(table.get("/c/hero.toml/advance", params={"quote": "Rifel"}).text)
    assert "did you mean 'Rifle'?" in page
    assert "Something of my own" not in page


def test_not_used_is_said_of_each_skill_that_was_not_and_never_over_one_that_was(table):
    skills = table.rolled("dark-conspiracy").sheet.skills
    table.edit("grant", "/advance", kind="night", amount="30")
    table.edit("grant", "/advance", kind="used", target=skills[0].key)
    page = table.get("/c/hero.toml/advance").text.partition('id="offers"')[2]
    heading, *rows = page.partition("</ul>")[0].split("<li>")
    assert "not used" not in heading
    unused = [row for row in rows if "not used" in row]
    assert len(unused) == len(skills) - 1
    assert not any(f"Buy {skills[0].key} for" in row for row in unused)
