"""House rules are asked and answered in words, while files and flags keep their keys."""

import html
import re
from dataclasses import replace

import pytest

from rollsheet.core.options import Option
from rollsheet.games import SHIPPED, find_game


def words(page):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", page.text)).split())


def save(table, game, fields):
    version = re.search(r'name="version" value="([^"]*)"', table.get("/settings").text)[1]
    return table.post("/settings", "save", game=game, version=version, **fields)


@pytest.mark.parametrize("game", SHIPPED)
def test_every_shipped_rule_has_a_question_and_answers(table, game):
    page = words(table.get(f"/settings?game={game}")).partition("Save the rules")[0]
    for option in find_game(game).options:
        assert option.question
        assert option.question in page
        assert "-" not in option.name or option.name not in page
        # A die code is its own words.
        worded = {each for each in option.choices if not re.fullmatch(r"\dD\d+", str(each))}
        assert set(option.answers) == worded


def test_settings_and_the_rules_command_say_the_same(table, cli, cli_json):
    assert "A career roll that falls 2 short is A minor setback (default)" in words(
        table.get("/settings")
    )
    listing = cli("rules traveller --option minus-two=major").stdout
    assert "A career roll that falls 2 short is: a major setback" in listing
    assert "minus-two=minor: a minor setback (default)" in listing
    assert "max-terms=20: takes 1 to 50; the default is 20" in listing
    assert "It also takes 1 to 240." in cli("rules dcs").stdout
    (described,) = cli_json("rules traveller")
    assert described["options"]["quit-on-tie"]["answers"] == {"true": "ends", "false": "goes on"}


def test_a_rule_with_words_and_a_box_takes_whichever_was_changed(table):
    for fields, tone in [
        ({"option.tone": "average", "number.tone": "60"}, 60),
        ({"number.tone": "60"}, 60),
        ({"option.tone": "good", "number.tone": "60"}, "good"),
    ]:
        save(table, "dcs", fields)
        assert table.campaign.table.house_rules("dcs").options == {"tone": tone}
    assert save(table, "dcs", {"number.tone": "999"}).status_code == 400


def test_a_game_that_gives_no_words_is_asked_by_its_names(table, monkeypatch):
    options = [
        Option("gritty", False, ""),
        Option("era", "old", "", words=("old", "new")),
        Option("lessons", 4, "", numbers=range(1, 9)),
    ]
    plain = replace(find_game("dcs"), options=options)
    monkeypatch.setattr("rollsheet.web.settings._game", lambda _: plain)
    expected = "gritty No (default) Yes era Old (default) New lessons 1 to 8 (default 4)"
    assert expected in words(table.get("/settings"))
    assert [each.stated(each.default) for each in options] == [
        "gritty: no",
        "era: old",
        "lessons: 4",
    ]


def test_a_sample_names_its_sides_in_words(table):
    page = words(table.get("/odds/sample?of=age&samples=2&change.b=retire=any"))
    assert "A traveller may retire: after any term Mean" in page


@pytest.mark.parametrize("game", SHIPPED)
def test_no_rule_leans_on_the_text_and_no_ruling_on_a_key(game):
    rulings = " ".join(find_game(game).readings().values())
    for option in find_game(game).options:
        assert not re.search(r"\btext\b|margin", f"{option.question} {option.blurb}")
        assert f"{option.name}=" not in rulings
        assert f"{option.name} option" not in rulings
