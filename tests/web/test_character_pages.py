"""Building and advancing a character through plain forms."""

import html
import re
from pathlib import Path

import pytest

from rollsheet.editor.command import mark
from rollsheet.games import SHIPPED
from rollsheet.web.templating import token

EXAMPLES = Path(__file__).parents[2] / "examples"


def words(answer):
    return " ".join(html.unescape(re.sub(r"<[^>]+>", " ", answer.text)).split())


@pytest.mark.parametrize(
    ("game", "pack"),
    [
        *((game, None) for game in SHIPPED),
        ("stargate", "four-attribute-d6.toml"),
        ("dcs", "fourth-aptitude.toml"),
    ],
)
def test_a_page_shows_every_question_number_and_listing(table, game, pack):
    if pack:
        table.pack(game, (EXAMPLES / pack).read_text(encoding="utf-8"))
    table.rolled(game)
    now, page = table.open().now, table.get("/c/hero.toml/build?chapter=all").text
    assert set(re.findall(r'data-key="([^"]+)"', page)) == {q.key for q in now.questions}
    for stat in now.sheet.stats():
        if isinstance(stat.value, int):
            assert f'popovertarget="{token("s", stat.key)}"' in page
        elif stat.value:
            assert stat.value in html.unescape(page)
    for item in (item for listing in now.sheet.listings for item in listing.items):
        assert item.shown in html.unescape(page)


def test_an_unnamed_file_takes_the_name_once_it_is_typed_and_undo_follows(table):
    table.post("/", "new", game="exemplar")
    table.edit("write", file="unnamed.toml", key="name", text="Il", typing=1)
    assert table.files() == ["unnamed.toml"]
    answer = table.edit("write", file="unnamed.toml", key="name", text="Ila Voss")
    assert answer.url.path == f"/c/{table.open('ila-voss.toml').character.id}/build"
    table.edit("undo", file="ila-voss.toml")
    assert table.open("ila-voss.toml").sheet.name == ""


def test_the_file_follows_the_players_name_and_not_the_cards(table):
    table.begun("stargate", file="unnamed.toml")
    home = f"/c/{table.open('unnamed.toml').character.id}/build"
    table.post(home, "start", idea="marine")
    table.post(home, "write", key="name", text="Il", typing=1)
    table.post(home, "write", key="name", text="Ila Voss")
    assert table.files() == ["ila-voss.toml"]


def test_a_file_changed_on_disk_is_not_overwritten_by_an_edit_or_an_undo(table):
    table.begun("exemplar")
    table.edit("write", key="concept", text="A tinker")
    seen = table.open()
    seen.path.write_bytes(changed := seen.data.replace(b'= "A tinker"', b'= "A tailor"'))
    answer = table.edit("write", seen=mark("A tinker"), key="concept", text="Long in the writing")
    assert answer.status_code == 409
    assert "Long in the writing" in answer.text
    assert seen.path.read_bytes() == changed
    table.edit("undo")
    assert table.open().character.answers["concept"] == "A tailor"


def test_a_double_click_throws_the_dice_once(table):
    table.begun("traveller", {"origin": "rolled"})
    for dice in ("1 2", "6 6"):
        table.edit("roll", key="characteristic.strength", seen=mark(None), dice=dice)
    assert table.open().sheet.stat("Strength").value == 3


def test_rolling_on_stops_at_the_next_choice(table):
    table.begun("traveller", {"origin": "rolled"})
    table.edit("roll-on", key="characteristic.strength")
    assert table.open().now.pending.key == "career"


def test_dice_that_cannot_fall_are_refused(table):
    table.begun("traveller", {"origin": "rolled"})
    answer = table.edit("roll", key="characteristic.strength", dice="7 1")
    assert "a D6 shows 1 to 6" in words(answer).replace("A D6", "a D6")
    assert table.open().now.pending.key == "characteristic.strength"


def test_a_new_roll_shows_its_dice_with_what_it_would_undo(table):
    table.rolled("traveller", terms=4)
    before = table.open().data
    answer = table.edit("roll", key="term.1.outcome", dice="1 1")
    assert re.search(r"leaves 1 question to answer first The new dice are 1 1", words(answer))
    assert table.open().data == before
    table.edit("roll", key="term.1.outcome", dice="1 1", confirmed=1)
    assert table.open().character.answers["term.1.outcome"] == (1, 1)


def test_a_barred_choice_says_why_and_needs_a_waiver(table):
    table.rolled("dark-conspiracy")
    key = "term.1.career"
    barred = next(choice for choice in table.open().now.question(key).choices if choice.barred)
    assert barred.barred in words(table.get(f"/c/hero.toml/build?at={key}"))
    assert "needs a reason" in words(table.edit("choose", key=key, choice=barred.id))
    table.edit("choose", key=key, choice=barred.id, reason="Family friends", confirmed=1)
    assert table.open().now.question(key).answer == barred.id
    (waived,) = table.open().sheet.waived
    table.edit("unwaive", problem=waived.id)
    assert table.open().now.question(key).answer is None


def test_a_problem_stands_in_its_row(table):
    table.begun("exemplar", {"budget": 100})
    page = table.edit("allocate", key="ratings", row="will", value="+7").text
    row = page.partition(f'<li id="{token("row", "ratings", "will")}">')[2].partition("<li ")[0]
    assert "over the limit of 6" in row
    assert "do=waive" in row


def test_spare_rows_show_when_opened_or_searched_for(table):
    table.begun("exemplar")
    for view, shown in {
        "": False,
        "at=ratings&open=agility/melee-attack": False,
        "at=ratings&open=agility/melee-attack/sword": True,
        "at=ratings&find=KATA": True,
    }.items():
        assert ("Raise Katana" in table.get(f"/c/hero.toml?{view}").text) == shown


def test_opening_a_row_opens_no_other_and_closes_none(table):
    def press(name, page):
        row = page[page.index(f'<li id="{token("row", "skills", *name)}"') :]
        pattern = r'class="unfold" href="([^"#]+)'
        if name[-1] == "heading" and "beneath folds" in row.partition("<ul>")[0]:
            # A group that starts folded has its link at its foot.
            pattern = r'<p> <a href="([^"#]+)'
        link = re.search(pattern, row)[1]
        return table.get("/c/hero.toml" + html.unescape(link)).text

    table.begun("stargate", {"template": "archaeologist"})
    page = press(["savvy/languages"], table.get("/c/hero.toml").text)
    assert "Old Norse" in page
    assert "Raise Demolitions" not in page
    page = press(["savvy", "heading"], page)
    assert "Old Norse" in page
    assert "Raise Demolitions" in page
    assert "Old Norse" not in press(["savvy", "heading"], page)


MELEE = "agility/melee-attack"


@pytest.mark.parametrize(
    ("fields", "end"),
    [
        ({"row": f"{MELEE}/sword/katana", "step": 1}, "Katana"),
        ({"row": f"{MELEE}/sword", "own": "Spatha"}, "Spatha"),
    ],
)
def test_a_specialty_brings_the_tiers_that_it_needs(table, fields, end):
    table.begun("exemplar")
    view = "at=ratings&find=katana"
    assert "Melee Attack and Sword too, for 1 point" in table.get(f"/c/hero.toml?{view}").text
    assert (
        "Raised Melee Attack and Sword too"
        in table.edit("add-row" if "own" in fields else "allocate", key="ratings", **fields).text
    )
    sheet = table.open().sheet
    assert {stat.name: stat.bought for stat in sheet.skills} == {
        "Melee Attack": 1,
        "Sword": 1,
        end: 1,
    }
    assert (sheet.stat("Agility").value, sheet.stat("points_spent").value) == (0, 1)
    assert not sheet.problems


def test_a_bar_that_one_step_above_would_not_lift_changes_nothing(table):
    table.begun("stargate", {"template": "archaeologist"})
    before = table.open()
    (row,) = (row for row in before.now.question("skills").rows if row.label == "+Decipherment")
    assert (
        "needs Languages 2D over" in table.edit("allocate", key="skills", row=row.id, step=1).text
    )
    assert table.open().character == before.character


def test_examples_are_hints_and_part_of_a_die_is_no_die_code(table):
    table.begun("stargate", {"template": "archaeologist"})
    page = table.get("/c/hero.toml?chapter=all&at=skills&find=latin").text
    assert re.search(r"> Personality </label>\s*<small[^>]*>For example: ", page)
    assert "costs 1/3 die" in page


def test_misspelt_keys_and_rows_can_be_removed(table):
    table.begun("dcs", {"aptitudes": {"mentl": 4}, "agee": 30})
    actions = re.findall(
        r'action="([^"]+)">\s*<button class="quiet">Remove',
        table.get("/c/hero.toml/build?chapter=all").text,
    )
    assert len(actions) == 2
    for action in actions:
        table.client.post(f"/c/hero.toml{html.unescape(action)}")
    assert not table.open().sheet.problems


@pytest.mark.parametrize("game", SHIPPED)
def test_finish_for_me_is_one_step(table, game):
    table.begun(game, {"name": "Kept"})
    table.edit("finish")
    assert (table.open().sheet.state, table.open().sheet.name) == ("legal", "Kept")
    table.edit("undo")
    assert table.open().character.answers == {"name": "Kept"}


def test_a_raise_by_dice_at_the_price_that_was_shown(table):
    table.rolled("stargate", template="archaeologist")
    table.edit("grant", kind="night", amount=50, date="2026-05-17")
    assert re.search(r"Savvy .*?\d+%", words(table.get("/c/hero.toml/advance")))
    assert table.edit("buy", trait="savvy", seen=mark(("3D+2", 30))).status_code == 409
    table.edit(
        "buy", trait="savvy", seen=mark(("4D", 40)), **{"dice.0": "1 1 1 1", "dice.1": "6 6 6 6 6"}
    )
    assert table.open().sheet.stat("Savvy").shown == "4D+1"
    table.edit("take-back")
    assert table.open().sheet.stat("Savvy").shown == "4D"


def test_a_skill_of_ones_own_is_priced_then_bought(table):
    table.rolled("stargate", template="archaeologist")
    table.edit("grant", kind="night", amount=10)
    page = table.get("/c/hero.toml/advance", params={"quote": "Savvy/Juggling"}).text
    table.client.post(
        "/c/hero.toml/advance"
        + html.unescape(re.search(r'(?s)id="quoted~.*?action="(.*?)"', page)[1])
    )
    assert table.open().sheet.stat("Savvy/Juggling").shown == "4D+1"


def test_adjustments_corrections_and_unlocking(table):
    before = table.rolled("traveller", upp="777777").sheet
    table.edit("adjust", kind="adjust", trait="social standing", amount="-1", reason="A scandal")
    table.edit("pay", amount="1,000", reason="Cargo")
    table.edit("correct", kind="correct", entry=2, amount=100, reason="A slip")
    table.edit("correct", kind="cancel", entry=1, reason="Hushed up")
    after = table.open().sheet
    assert after.stat("credits").value == before.stat("credits").value + 100
    assert after.stat("Social Standing") == before.stat("Social Standing")
    assert "did you mean" in words(table.edit("adjust", trait="Pilto", amount=1, reason="Typo"))

    assert "locked" in words(table.edit("choose", key="career", choice="navy", confirmed=1))
    veteran = table.open().data
    table.edit("unlock")
    assert (table.folder / "bin" / "hero.toml").read_bytes() == veteran
    assert not table.open().character.locked


def _payday(table, credits):
    # With nothing for sale, the credits are exactly the pay.
    pay = f"[careers.navy]\ncash = {[credits] * 6}\n"
    table.pack("traveller", f'extends = "traveller"\nremove = ["equipment"]\n{pay}')


@pytest.mark.parametrize(("keep", "each_roll"), [("", 2_000), ("1", 1_000)])
def test_a_change_of_rules_waits_to_be_accepted_or_kept(table, keep, each_roll):
    _payday(table, 1_000)
    rolls = table.rolled("traveller", career="navy", terms=4).sheet.stat("credits").value // 1_000
    assert rolls
    _payday(table, 2_000)
    assert "rules changed" in words(table.get("/"))
    answer = table.edit("write", key="notes", text="A typo mended")
    assert f"Credits Cr{rolls * 1_000:,} Cr{rolls * 2_000:,}" in words(answer)
    assert "accept the change" in words(
        table.edit("choose", key="career", choice="army", confirmed=1)
    )
    table.edit("accept", keep=keep)
    assert not table.open().changes
    assert table.open().sheet.stat("credits").value == rolls * each_roll


def test_with_its_pack_missing_a_character_is_listed_shown_and_printed(table):
    _payday(table, 1_000)
    name = table.rolled("traveller").sheet.name
    saved = table.open().data
    (table.folder / "packs" / "ours.toml").unlink()
    assert "read-only" in words(table.get("/"))
    for tab in ("", "/advance", "/export"):
        assert "Read-only for now" in words(table.get(f"/c/hero.toml{tab}"))
    assert name in words(table.get("/party"))
    assert name in table.post("/export", "download", file="hero.toml", format="text").text
    for do in ("finish", "undo", "unlock", "accept", "rebuild"):
        assert table.edit(do, confirmed=1).status_code in (400, 404)
    assert table.open().data == saved


def test_a_new_house_rule_offers_a_rebuild_and_shows_it_first(table):
    table.begun("exemplar")
    table.house_rules("[exemplar]\nbudget = 50\n")
    assert "Points for a new character: 30 (the table: 50)" in words(table.get("/c/hero.toml"))
    assert "Budget 30 50" in words(table.edit("rebuild"))
    assert table.open().sheet.stat("budget").value == 30
    table.edit("rebuild", confirmed=1)
    assert table.open().sheet.stat("budget").value == 50
    assert table.files("bin") == ["hero.toml"]


def test_the_change_dialog_counts_only_what_needs_an_answer(table):
    table.begun("traveller", {"origin": "given", "career": "navy"})
    table.edit("finish")
    dialog = table.edit("choose", key="origin", choice="rolled").text.partition("<dialog")[2]
    needed, _, waiting = dialog.partition("<details>")
    assert "leaves 1 question to answer" in needed
    assert re.findall(r"<li><b>(.*?)</b> (\w+)", needed) == [("Youth", "Strength")]
    assert re.search(r"<li><b>Term 1</b> \w[^<]+<span class=.dice", waiting.replace("\n", ""))


def test_a_roll_is_shown_with_its_modifier(table):
    table.begun("dark-conspiracy", {"attributes.method": "roll"})
    key = table.open().now.pending.key
    assert "Type what the dice show. The − 2 is applied" in words(table.get("/c/hero.toml"))
    table.edit("roll", key=key, dice="10")
    assert "The dice fell 10 − 2 = 8" in words(table.get(f"/c/hero.toml?at={key}"))


def test_the_budget_says_how_many_specializations_are_due(table):
    table.begun("stargate", {"template": "archaeologist"})
    rows = {row.label: row.id for row in table.open().now.question("skills").rows}
    table.edit("allocate", key="skills", row=rows["Latin"], step=1)
    toolbar = table.get("/c/hero.toml").text.partition('class="tools"')[0]
    assert "2 more specializations are due" in toolbar
