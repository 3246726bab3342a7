"""Two and three copies of a character, each in a folder of its own, merged as offered."""

import difflib
import io
import shutil
from dataclasses import replace
from pathlib import Path
from random import Random

import pytest
from PIL import Image

import rollsheet
from rollsheet.campaign import lineage, portraits
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.opening import open_bytes
from rollsheet.core import limits
from rollsheet.core.errors import BadInput
from rollsheet.editor import rolls
from rollsheet.editor.advancing import Adjust, Buy, Cancel, Correct, Grant, Pay, TakeBack
from rollsheet.editor.building import Choose, Describe, Finish, Roll, Step, Write
from rollsheet.editor.editor import Editor, Undo
from rollsheet.editor.for_players import file_to_send
from rollsheet.editor.merging.command import Merge
from rollsheet.editor.merging.preview import changed_figures
from rollsheet.editor.playing import Heal, Hurt, MarkUsed, PutDown, SetCondition
from rollsheet.editor.portraying import SetPortrait
from rollsheet.editor.trading import Cash, EditItem, Gain, PartWith, handing_over

RELEASED = Path(__file__).parents[1] / "corpus/format-2"
WOUND, BAD_WOUND, HEAL = Hurt("4"), Hurt("9"), Heal("all")


class Copy:
    def __init__(self, path):
        self.path, self.editor = path, Editor()

    @property
    def opened(self):
        return open_character(self.path)

    @property
    def character(self):
        return self.opened.character

    @property
    def amounts(self):
        return [entry.amount or entry.money for entry in self.character.ledger]

    def do(self, *commands):
        for command in commands:
            self.editor.do(self.opened, command)
        return self

    def edit_by_hand(self, old, new):
        text = self.path.read_text("utf-8")
        assert old in text
        self.path.write_text(text.replace(old, new, 1), "utf-8")

    def sent_to(self, name):
        return self._put(name, file_to_send(self.opened))

    def copied_to(self, name):
        return self._put(name, self.path.read_bytes())

    def _put(self, name, data):
        (folder := self.path.parent.parent / name).mkdir()
        (folder / self.path.name).write_bytes(data)
        return Copy(folder / self.path.name)

    def merge(self, other, **choices):
        """Gives what was offered, by key."""
        theirs = open_bytes(Campaign(self.path.parent).table, Path("x"), file_to_send(other.opened))
        merge = Merge(theirs, choices)
        incoming = merge.outcome(self.opened).incoming
        self.editor.do(self.opened, merge)
        return {each.key: each for each in incoming}


def saved_in(folder, game="stargate", **settings):
    made = rollsheet.roll(game, seed=1, settings={"name": "Kim", **settings})
    return Copy(rollsheet.save(made, folder / "table"))


@pytest.fixture
def kim(tmp_path):
    return saved_in(tmp_path, template="marine")


def clashes(incoming):
    return [key for key, each in incoming.items() if each.is_clash]


def wounded(copy):
    return list(copy.opened.sheet.conditions)


def picture(colour):
    Image.new("RGB", (9, 9), colour).save(buffer := io.BytesIO(), "PNG")
    return portraits.scaled(buffer.getvalue(), "it")


def portray(copy, colour):
    copy.do(SetPortrait(portraits.store(copy.path.parent, picture(colour))))


# What one side changed


def test_a_copy_that_was_sent_wounded_does_not_wound_again(kim):
    home = kim.do(WOUND).sent_to("home")
    before = kim.do(HEAL).path.read_bytes()
    assert kim.merge(home) == {}
    assert kim.path.read_bytes() == before
    assert not clashes(home.merge(kim))
    assert wounded(home) == []


def test_an_entry_that_was_taken_back_stays_out_and_leaves_the_other_copy(kim):
    home = kim.do(Pay("5000", reason="Oops")).sent_to("home")
    kim.do(TakeBack(), Pay("50", reason="Loot"))
    assert kim.merge(home) == {}
    home.merge(kim)
    assert kim.amounts == home.amounts == [50]


def test_an_entry_that_was_undone_and_redone_stays(kim):
    home = kim.do(Pay("50", reason="Loot"), Undo()).sent_to("home")
    kim.do(Undo(redo=True)).merge(home)
    home.merge(kim)
    assert kim.amounts == home.amounts == [50]


def test_a_skill_used_here_and_a_wound_there_both_stay(kim):
    home = kim.sent_to("home").do(WOUND)
    before = kim.do(MarkUsed("Dodge")).opened.sheet
    incoming = kim.merge(home)
    assert (list(incoming), clashes(incoming)) == (["wounds"], [])
    assert (incoming["wounds"].ours, wounded(kim)) == ("unhurt", ["Wounded"])
    assert kim.character.play.used == ("flex/dodge",)
    assert "(wounded)" in str(changed_figures(before, kim.opened.sheet)[-1])


def test_a_wound_that_was_healed_here_does_not_clash_with_one_taken_there(kim):
    home = kim.sent_to("home").do(WOUND)
    assert not clashes(kim.do(BAD_WOUND, HEAL).merge(home))
    assert wounded(kim) == ["Wounded"]


def test_text_tags_and_conditions_are_taken_and_so_is_their_removal(kim):
    kim.do(Write("notes", "Likes tea. Owes Bo."), Describe("pc", "Sam", "crew, old"))
    home = kim.do(SetCondition("Prone")).sent_to("home")
    kim.do(Write("notes", "Likes tea."), Describe("pc", "Sam", "crew, old, new"))
    home.do(Write("name", "Kim Lee"), Describe("pc", "Sam", "crew"), SetCondition("Prone", False))
    assert not clashes(kim.merge(home))
    assert not clashes(home.merge(kim))
    for each in (kim.character, home.character):
        assert (each.name, each.answers["notes"]) == ("Kim Lee", "Likes tea.")
        assert (each.tags, each.play.conditions) == (("crew", "new"), ())


def test_an_edit_by_hand_is_a_change_by_that_side(kim):
    kim.do(Write("notes", "One")).edit_by_hand('"One"', '"Two"')
    home = kim.sent_to("home")
    home.edit_by_hand('"Two"', '"Three"')
    assert not clashes(kim.do(Cash("5")).merge(home))
    assert kim.character.answers["notes"] == "Three"


def test_two_payments_alike_are_two_payments(kim):
    home = kim.do(Cash("5000")).sent_to("home").do(Cash("-500"))
    assert not clashes(kim.do(Cash("-500")).merge(home))
    assert kim.amounts == [5000, -500, -500]


def test_answers_to_different_questions_both_stay(tmp_path):
    hero = saved_in(tmp_path, "dcs")
    mental, physical = (
        next(each for each in hero.opened.now.questions if each.key == f"abilities.{kind}")
        for kind in ("mental", "physical")
    )
    home = hero.sent_to("home")
    for copy, question in ((hero, mental), (home, physical)):
        copy.do(Step(question.key, next(row.id for row in question.rows if row.can_fall), -1))
    wanted = {mental.key: hero.character.answers[mental.key]}
    wanted[physical.key] = home.character.answers[physical.key]
    assert not clashes(hero.merge(home))
    assert hero.character.answers.items() >= wanted.items()


def test_a_draft_that_was_finished_at_home_is_taken_and_the_referees_notes_stay(tmp_path):
    rules = rollsheet.roll("traveller", seed=1).rules
    blank = rollsheet.Character("traveller", {"name": "Ila", "referee-notes": "A spy"})
    ila = Copy(rollsheet.save(rollsheet.evaluate(rules, blank), tmp_path / "table"))
    home = ila.sent_to("home").do(Finish(rng=Random(1)))
    assert not any(each.is_clash or each.is_claim for each in ila.merge(home).values())
    assert ila.character.answers == {**home.character.answers, "referee-notes": "A spy"}


def test_a_portrait_comes_with_the_file(kim):
    portray(kim, "red")
    portray(home := kim.sent_to("home"), "blue")
    assert not clashes(kim.merge(home))
    assert portraits.portrait_of(kim.opened) == picture("blue")
    assert b"picture" not in kim.path.read_bytes()


def test_a_portrait_that_did_not_come_waits_for_a_copy_that_has_it(kim):
    portray(kim, "red")
    portray(home := kim.sent_to("home"), "blue")
    link = file_to_send(home.opened, with_portrait=False)
    kim.do(
        Merge(open_bytes(Campaign(kim.path.parent).table, Path("x"), link), {"portrait": "theirs"})
    )
    assert portraits.portrait_of(kim.opened) == picture("red")
    kim.merge(home)
    assert portraits.portrait_of(kim.opened) == picture("blue")


def test_a_change_reaches_a_third_copy_by_any_road(kim):
    home, laptop = kim.do(WOUND).sent_to("home"), kim.copied_to("laptop")
    laptop.merge(home.do(HEAL, Cash("7")))
    kim.merge(laptop.do(TakeBack()))
    assert kim.merge(home) == {}
    assert (wounded(kim), kim.amounts) == ([], [])


# What both changed


def test_a_clash_keeps_ours_is_asked_once_and_the_other_copy_follows(kim):
    home = kim.sent_to("home").do(Write("notes", "There"), WOUND)
    incoming = kim.do(Write("notes", "Here"), BAD_WOUND).merge(home)
    assert clashes(incoming) == ["text.notes", "wounds"]
    assert "(wounded)" in incoming["wounds"].theirs
    assert kim.merge(home) == {}
    assert not clashes(home.merge(kim))
    assert (home.character.answers["notes"], wounded(home)) == ("Here", ["Incapacitated"])


def test_clashes_that_were_settled_two_ways_at_once_do_not_swap(kim):
    home = kim.sent_to("home").do(Write("notes", "There"))
    posted = kim.do(Write("notes", "Here")).sent_to("post")
    kim.merge(home)
    home.merge(posted)
    assert clashes(kim.merge(home)) == ["text.notes"]


def test_both_texts_can_be_kept(kim):
    home = kim.do(Write("notes", "Tea")).sent_to("home").do(Write("notes", "Tea\nOwes Bo"))
    kim.do(Write("notes", "Tea\nWanted")).merge(home, **{"text.notes": "both"})
    assert kim.character.answers["notes"] == "Tea\nWanted\nOwes Bo"


def test_the_same_step_bought_in_both_counts_once_in_both(kim):
    home = kim.do(Grant("night", "20")).sent_to("home").do(Buy(["Dodge"]))
    assert len(clashes(kim.do(Buy(["Dodge"])).merge(home))) == 1
    assert not clashes(home.merge(kim))
    assert [entry.kind for entry in home.character.ledger] == ["night", "buy"]
    assert home.character.ledger == kim.character.ledger


def test_an_entry_corrected_in_both_is_a_clash(kim):
    home = kim.do(Grant("award", "5")).sent_to("home").do(Correct("1", "50", reason="More"))
    assert len(clashes(kim.do(Correct("1", "4", reason="Less")).merge(home))) == 1
    assert kim.amounts == [5, 4]


def test_an_entry_that_is_left_out_takes_its_correction_with_it(kim):
    home = kim.sent_to("home").do(Grant("award", "5"), Cancel("1", reason="No"), Cash("2"))
    kim.merge(home, **{f"entry.{home.character.ledger[0].id}": "ours"})
    home.merge(kim)
    assert kim.amounts == home.amounts == [2]


def test_two_lives_from_one_draft_are_never_mixed(tmp_path):
    ila = saved_in(tmp_path, "traveller", career="navy")
    home = ila.sent_to("home").do(Choose("career", "army"), Finish(rng=Random(1)))
    before = ila.do(Choose("career", "scouts"), Finish(rng=Random(2))).character.answers
    assert clashes(ila.merge(home)) == ["creation"]
    assert ila.character.answers == before


def test_a_night_entered_in_both_counts_once_whatever_its_amount(kim):
    home = kim.sent_to("home").do(Grant("night", "7"))
    assert len(clashes(kim.do(Grant("night", "5")).merge(home))) == 1
    assert kim.amounts == [5]


def test_different_rows_of_one_allocation_both_stay(tmp_path):
    hero = saved_in(tmp_path, "dcs")
    question = next(q for q in hero.opened.now.questions if q.answer and len(q.rows) > 20)
    one, other = [row.id for row in question.rows if row.value and row.can_fall][:2]
    home = hero.sent_to("home").do(Step(question.key, one, -1))
    hero.do(Step(question.key, other, -1))
    wanted = {**hero.character.answers[question.key], one: None}
    wanted[one] = home.character.answers[question.key].get(one)
    assert not clashes(hero.merge(home))
    assert hero.character.answers[question.key] == {k: v for k, v in wanted.items() if v}


@pytest.mark.parametrize("seed", range(4))
def test_a_draft_that_both_finished_ends_as_one_of_the_two(tmp_path, seed):
    rules = rollsheet.roll("exemplar", seed=1).rules
    blank = rollsheet.evaluate(rules, rollsheet.Character("exemplar", {"name": "Ila"}))
    ila = Copy(rollsheet.save(blank, tmp_path / "table"))
    home = ila.sent_to("home").do(Finish(rng=Random(seed)))
    ila.do(Finish(rng=Random(seed + 10)))
    assert "creation" in clashes(ila.merge(home, creation="theirs"))
    assert ila.opened.sheet.skills == home.opened.sheet.skills


def test_wounds_to_different_places_are_shown_together(tmp_path):
    hero = saved_in(tmp_path, "dark-conspiracy")
    home = hero.sent_to("home").do(Hurt("3", "head"))
    offer = hero.do(Hurt("4", "chest")).merge(home)["wounds"]
    assert not offer.is_clash
    assert "Head" in offer.note
    assert "Chest" in offer.note


# Items


@pytest.fixture
def armed(tmp_path):
    ila = saved_in(tmp_path, "traveller")
    return ila.do(
        Gain("Zapper", figures={"damage": "2D6", "rounds": "9"}), Gain("Shotgun", "", "0")
    )


def held(copy, name):
    rows = copy.opened.play().equipment.named(name)
    return [(row.item.gear.damage, row.rounds_left) for row in rows]


def fire(copy, weapon):
    return copy.do(rolls.throw(copy.opened, rolls.ready(copy.opened, weapon=weapon))[1])


@pytest.mark.parametrize("name", ["Zapper", "Shotgun"])
@pytest.mark.parametrize("side", ["ours", "theirs"])
def test_an_item_sold_in_both_is_a_clash_and_is_sold_once(armed, name, side):
    item = armed.opened.play().equipment.find(name).id
    home = armed.sent_to("home").do(PartWith(name, price="70"))
    incoming = armed.do(PartWith(name, price="50")).merge(home, **{f"item.{item}": side})
    assert [(each.what, each.is_clash) for each in incoming.values()] == [(name, True)]
    assert not clashes(home.merge(armed))
    for copy in (armed, home):
        assert [entry.money for entry in copy.character.ledger[2:]] == [
            50 if side == "ours" else 70
        ]
        assert not copy.opened.sheet.problems


@pytest.mark.parametrize("name", ["Zapper", "Shotgun"])
def test_an_item_edited_in_both_is_a_clash_that_shows_the_figures(armed, name):
    home = armed.sent_to("home").do(EditItem(name, figures={"damage": "7D6"}))
    (offer,) = armed.do(EditItem(name, figures={"damage": "5D6"})).merge(home).values()
    assert (offer.is_clash, "5D6" in offer.ours, "7D6" in offer.theirs) == (True, True, True)
    assert not clashes(home.merge(armed))
    assert held(armed, name)[0][0] == held(home, name)[0][0] == "5D6"


def test_one_of_two_sold_in_each_copy_is_no_clash(armed):
    home = armed.do(Gain("Zapper")).sent_to("home").do(PartWith("Zapper"))
    assert not clashes(armed.do(PartWith("Zapper")).merge(home))
    assert held(armed, "Zapper") == []


def test_what_was_handed_over_here_cannot_be_sold_by_a_merge(armed, tmp_path):
    home, bo = armed.sent_to("home").do(PartWith("Zapper", price="9")), saved_in(tmp_path)
    Editor().do_each(handing_over(armed.opened, bo.opened, "Zapper", "1", "0123456789ab"))
    before = armed.character
    (offer,) = Merge(home.opened).outcome(armed.opened).incoming
    assert armed.merge(home, **{offer.key: "theirs"})[offer.key].sides == ()
    assert armed.character == before


@pytest.mark.parametrize("fired_before", [False, True])
@pytest.mark.parametrize("at_home", ["edit", "fire"])
def test_rounds_fired_in_one_copy_follow_an_item_renamed_in_the_other(armed, fired_before, at_home):
    if fired_before:
        fire(armed, "Shotgun")
    home = armed.sent_to("home")
    editing, firing = (home, armed) if at_home == "edit" else (armed, home)
    editing.do(EditItem("Shotgun", name="Bess"))
    wanted = held(fire(firing, "Shotgun"), "Shotgun")
    assert not clashes(armed.merge(home))
    assert not clashes(home.merge(armed))
    assert held(armed, "Bess") == held(home, "Bess") == wanted
    assert armed.character.play == home.character.play


def test_a_fresh_wound_is_not_healed_by_a_copy_that_healed_the_old_one(kim):
    home = kim.do(WOUND).sent_to("home").do(HEAL)
    assert clashes(kim.do(HEAL, WOUND).merge(home)) == ["wounds"]
    assert wounded(kim) == ["Wounded"]


def merge_both_ways(table, home):
    assert not clashes(table.merge(home))
    assert not clashes(home.merge(table))
    assert table.character.play == home.character.play


def test_a_replacement_does_not_inherit_the_rounds_of_the_one_that_was_sold(armed):
    home = armed.sent_to("home").do(PartWith("Shotgun"), Gain("Shotgun", "", "0"))
    full = held(armed, "Shotgun")
    merge_both_ways(fire(armed, "Shotgun"), home)
    assert held(armed, "Shotgun") == full


def test_what_was_put_down_is_the_one_that_was_renamed_and_not_the_new_one(armed):
    home = armed.sent_to("home").do(EditItem("Shotgun", name="Bess"), Gain("Shotgun", "", "0"))
    merge_both_ways(armed.do(PutDown("Shotgun")), home)
    equipment = armed.opened.play().equipment
    assert [equipment.find(name).lot.put_down for name in ("Bess", "Shotgun")] == [True, False]


@pytest.mark.parametrize("shots_at_home", [1, 2])
def test_a_gun_bought_and_fired_in_each_copy_is_two_guns(armed, shots_at_home):
    home = armed.sent_to("home").do(Gain("Rifle", "", "0"))
    for _ in range(shots_at_home):
        fire(home, "Rifle")
    merge_both_ways(fire(armed.do(Gain("Rifle", "", "0")), "Rifle"), home)
    rows = armed.opened.play().equipment.named("Rifle")
    assert [row.lot.fired for row in rows for _ in range(row.lot.quantity)] == [1, shots_at_home]


def test_the_sale_of_loot_that_is_left_out_goes_with_it(kim):
    home = kim.sent_to("home").do(Gain("Gold"), PartWith("Gold", price="900"), Cash("2"))
    incoming = kim.merge(home, **{f"entry.{home.character.ledger[0].id}": "ours"})
    assert [each.is_taken for each in incoming.values()] == [False, False, True]
    assert (kim.amounts, list(kim.opened.sheet.problems)) == ([2], [])


def test_a_gift_recorded_in_both_places_arrives_once(armed, tmp_path):
    bo = saved_in(tmp_path, "traveller", name="Bo")
    homes = armed.sent_to("home"), bo.sent_to("next door")
    for (giver, taker), entry_id in (((armed, bo), "1" * 12), (homes, "2" * 12)):
        Editor().do_each(handing_over(giver.opened, taker.opened, "Zapper", "1", entry_id))
    assert all(clashes(copy.merge(home)) for copy, home in zip((armed, bo), homes, strict=True))
    assert (len(held(armed, "Zapper")), bo.amounts) == (0, [1])


# Claims


def test_what_comes_for_nothing_is_marked_as_their_claim(kim):
    home = kim.do(Grant("night", "9"), Cash("900"), Cash("-5")).sent_to("home").do(TakeBack())
    home.do(Buy(["Dodge"]), Cash("-1"), Gain("Rope", price="3"))
    home.do(Cash("500"), Gain("Laser"), Grant("award", "5"), Adjust("Dodge", "+1", reason="Mine"))
    claimed = [each.is_claim for each in kim.merge(home).values()]
    assert claimed == [False, False, False, True, True, True, True, True]


def test_a_die_replaced_at_home_is_marked_as_their_claim(tmp_path):
    ila = saved_in(tmp_path, "traveller")
    die = next(each for each in ila.opened.now.questions if each.dice and sum(each.answer) < 12)
    (offer,) = ila.merge(ila.sent_to("home").do(Roll(die.key, "6 6"))).values()
    assert offer.is_claim
    assert (offer.what, offer.theirs) == ("Creation, with a die replaced", f"{die.prompt}: 6 6")


# Copies from 2.0


@pytest.fixture
def released(tmp_path):
    """Two copies of a wounded character that 2.0 wrote."""
    folder = shutil.copytree(RELEASED, tmp_path / "table")
    table = Copy(folder / "stargate-played.toml")
    return table, table.copied_to("home")


def test_between_old_copies_a_difference_is_a_clash_that_undoes_nothing(released):
    table, home = released
    text = table.path.read_text("utf-8")
    healed = "".join(line for line in text.splitlines(True) if not line.startswith('"wound:'))
    table.path.write_text(healed, "utf-8")
    assert wounded(home) != wounded(table)
    table.edit_by_hand("[answers]\n", '[answers]\nnotes = "Tea."\n')
    home.edit_by_hand("[answers]\n", '[answers]\nnotes = "Tea. Deleted since."\n')
    home.edit_by_hand("\n[accepted]", '\n[[ledger]]\nkind = "trade"\nmoney = 3\n\n[accepted]')
    before = table.character
    incoming = table.merge(home)
    assert clashes(incoming) == list(incoming)
    assert len(incoming) == 3
    assert replace(table.character, ledger=table.character.ledger[:-1]) == before
    assert table.amounts[-1] == 3
    assert not clashes(home.merge(table))
    assert home.character == table.character


def test_an_old_copy_that_is_untouched_undoes_nothing_done_since(released):
    table, home = released
    before = table.do(HEAL, Cash("5"), Write("notes", "New")).path.read_bytes()
    assert table.merge(home) == {}
    assert table.path.read_bytes() == before


# What the file keeps for this


def lineage_in(copy):
    return copy.path.read_text("utf-8").partition('lineage = """')[2].partition('"""')[0]


def test_it_holds_none_of_the_users_text_and_an_award_adds_one_line(kim):
    kim.do(Write("notes", "Zebra"), Describe("pc", "Zebra", "zebra"), SetCondition("Zebra"))
    before = lineage_in(kim)
    assert "zebra" not in before.lower()
    after = lineage_in(kim.do(Grant("award", "3")))
    assert (
        sum(line[0] in "+-" for line in difflib.ndiff(before.split("\n"), after.split("\n"))) == 1
    )


def test_what_is_sent_does_not_depend_on_the_referees_notes(kim):
    before = file_to_send(kim.opened)
    assert file_to_send(kim.do(Write("referee-notes", "A spy")).opened) == before
    assert file_to_send(kim.do(Write("referee-notes", "")).opened) == before


def test_an_evening_of_typing_is_one_change(kim):
    home = kim.sent_to("home")
    home.do(*(Write("notes", "x" * length) for length in range(1, limits.STAMPS + 20)))
    assert max(len(line.split()) for line in lineage_in(home).splitlines()) == 2
    assert not clashes(kim.merge(home))


def test_past_what_it_remembers_it_asks_and_undoes_nothing(kim):
    home = kim.do(WOUND).sent_to("home")
    for command in [HEAL, BAD_WOUND] * limits.STAMPS + [HEAL]:
        lineage._continuable_runs.clear()  # As if each were a command in a terminal.
        kim.do(command)
    assert max(len(line.split()) for line in lineage_in(kim).splitlines()) <= limits.STAMPS + 1
    assert clashes(kim.merge(home)) == ["wounds"]
    assert wounded(kim) == []


def test_only_the_latest_removals_are_remembered(kim, monkeypatch):
    monkeypatch.setattr(limits, "REMOVALS", 3)
    lines = len(lineage_in(kim).splitlines())
    for _ in range(6):
        home = kim.do(Cash("5")).copied_to(kim.character.ledger[0].id)
        kim.do(TakeBack())
    assert len(lineage_in(kim).splitlines()) == lines + 3
    assert kim.merge(home) == {}


def test_a_damaged_lineage_is_reported(kim):
    kim.edit_by_hand('lineage = """\n', 'lineage = """\nyesterday\n')
    with pytest.raises(BadInput, match=r"\[accepted\]: cannot be read; delete it"):
        open_character(kim.path)
