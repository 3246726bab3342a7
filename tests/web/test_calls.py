"""Calls for a roll, opposed rolls, and offers between players."""

import re
from fractions import Fraction
from itertools import product

import pytest

from rollsheet.campaign.journal.waiting import read_waiting
from rollsheet.core.checks import usual_choices
from rollsheet.core.play import Task
from tests.fighters import someone
from tests.web.conftest import Table
from tests.web.speaking import Group, pages_of, press, words


@pytest.fixture
def group(room, unhurried):
    return Group(room, Muscle="+1D")


def dice(group, call, **typed):
    return {f"dice.{call}.{group.ids[name]}": faces for name, faces in typed.items()}


def test_rolling_for_the_rest_uses_the_real_dice_that_were_entered(group):
    call = group.call()
    refused = group.table.post(
        "/call", "roll-the-rest", call=call, **dice(group, call, Ila="7 7 7")
    )
    assert (refused.status_code, list(group.table.workshop.rolls)) == (400, [])
    group.table.post("/call", "roll-the-rest", call=call, **dice(group, call, Ila="6 6 6"))
    ila, rho = (each.answer for each in group.waiting().calls[0].asked)
    assert (ila.total, ila.typed, rho.typed) == (18, True, False)


def test_the_referee_sees_each_ones_chance_and_the_phones_show_the_same(group):
    # 3D reaches 10 in 135 ways of 216, and 2D in 6 of 36.
    page = words(group.table.get("/call?trait=muscle&difficulty=easy"))
    assert "Ila 3D, for 10 or more 62% Rho 2D, for 10 or more 17%" in page
    assert "At least one succeeds: 69%" in page
    group.call(difficulty="easy")
    for address in ("/", "/journal", f"/c/{group.ids['Ila']}/build", f"/sheet/{group.ids['Rho']}"):
        assert "Roll Muscle 62%" in words(group.ann.get(address), "prompts")
    assert "Roll Muscle 17%" in words(group.bo.get("/"), "prompts")


def test_a_wound_after_the_call_counts_and_the_card_gathers_the_answers(group):
    call = group.call(difficulty="easy")
    group.play("Ila", "hurt", amount="5")
    assert "Roll Muscle 17%" in words(group.ann.get("/"), "prompts")
    assert "Ila rolled 11 for Muscle" in words(group.answer(group.ann, "Ila", call, dice="5 6"))
    group.table.post(
        "/call", "roll-for", call=call, asked=group.ids["Rho"], **dice(group, call, Rho="3")
    )
    card = words(group.table.get("/call"), f"call~{call}")
    assert "Ila 17% 11 ✓" in card
    assert "Rho 17% 3 ✗" in card
    assert "1 of 2 succeeded." in card
    assert words(group.bo.get("/"), "prompts") == ""
    assert "Ila 11 ✓" in words(group.bo.get("/"), "answers")


def test_nobody_rolls_twice_or_for_another_or_once_skipped(group):
    call = group.call()
    assert group.answer(group.ann, "Ila", call).is_success
    assert "has rolled already" in words(group.answer(group.ann, "Ila", call))
    assert group.answer(group.ann, "Rho", call).status_code == 404
    group.table.post("/call", "skip", call=call, asked=group.ids["Rho"])
    assert "was skipped" in words(group.answer(group.bo, "Rho", call))
    assert len(list(group.table.workshop.rolls)) == 1
    group.table.post("/call", "ask-again", call=call, asked=group.ids["Rho"])
    assert group.answer(group.bo, "Rho", call, dice="9 9").status_code == 400
    assert group.answer(group.bo, "Rho", call).is_success


def test_a_call_waits_through_a_restart_until_the_night_ends(group):
    call = group.call()
    assert "Ila 9% Roll Skip" in words(Table(group.folder).get("/call"))
    group.end_night()
    assert words(group.ann.get("/"), "prompts") == ""
    assert "closed that call" in words(group.answer(group.ann, "Ila", call))


@pytest.mark.parametrize("secrecy", ["private", "blind"])
def test_the_others_learn_nothing_of_a_call_that_is_not_open(group, secrecy):
    addresses = ("/journal", "/journal/rolls", "/journal/contents")
    before = pages_of(group.bo, *addresses), words(group.bo.get("/"))
    call = group.call(secrecy=secrecy, sent="1", who=group.ids["Ila"])
    group.answer(group.ann, "Ila", call).raise_for_status()
    (roll,) = group.table.workshop.rolls
    group.table.post("/journal/rolls", "keep-roll", roll=roll.id)
    assert (pages_of(group.bo, *addresses), words(group.bo.get("/"))) == before
    assert press(group.bo, "keep-roll", roll=roll.id).status_code == 404
    knows = [
        "Ila Muscle" in words(group.ann.get("/journal/rolls")),
        "rolled" in words(group.ann.get("/journal")),
    ]
    assert knows == [secrecy == "private"] * 2


def test_a_private_roll_does_not_go_with_a_character_who_changes_hands(group):
    group.answer(group.ann, "Ila", group.call(secrecy="private"), dice="6 6 5")
    group.room.give("Bo", "Ila.toml")
    assert not any("17" in words(group.bo.get(each), "rolls") for each in ("/", "/journal/rolls"))


def test_a_foe_whose_sheet_is_hidden_is_seen_only_to_succeed_or_fail(group):
    group.table.post("/encounter", "join", file="Ila.toml", **{"creature.stargate.hired-gun": 1})
    (key,) = (each.key for each in group.table.workshop.fight.now().order if each.is_npc)
    group.table.post("/encounter", "reveal", fighter=key)
    call = group.call(difficulty="easy", sent="1", who=f"copy:{key}")
    group.table.post("/call", "roll-for", call=call, asked=key, **{f"dice.{call}.{key}": "11"})
    assert words(group.bo.get("/"), "answers") == "Muscle Easy Hired gun Success"
    assert "Nothing has been rolled" in words(group.bo.get("/journal/rolls"))


def test_a_blind_roll_shows_no_difficulty_and_takes_no_typed_dice(group):
    shown = []
    for difficulty in ("easy", "heroic"):
        call = group.call(secrecy="blind", difficulty=difficulty)
        shown.append(words(group.ann.get("/"), "prompts"))
        shown.append(words(group.answer(group.ann, "Ila", call, dice="6 6 6")))
        group.table.post("/call", "close", call=call)
    assert shown[:2] == shown[2:]
    assert [roll.typed for roll in group.table.workshop.rolls] == [False, False]


def test_a_point_that_is_spent_afterwards_reaches_the_card(group):
    group.table.edit("grant", "/advance", "Ila.toml", kind="award", amount="1")
    call = group.call(difficulty="easy", secrecy="private")
    group.answer(group.ann, "Ila", call, dice="3 3 3")
    (roll,) = group.table.workshop.rolls
    group.play("Ila", "follow", group.ann, roll=roll.id, sequel="point", faces="2")
    answer = group.waiting().calls[0].asked[0].answer
    assert (answer.total, answer.success) == (11, True)
    assert "Nothing has been rolled" in words(group.bo.get("/"))


def test_one_who_cannot_act_is_left_out_by_name(group):
    group.play("Rho", "hurt", amount="10")
    page = group.table.post("/call", "call", trait="muscle")
    assert "Left out, as they cannot roll that: Rho." in words(page)
    assert [each.name for each in group.waiting().calls[0].asked] == ["Ila"]


def test_it_works_with_no_phones_and_with_two_of_one_name(table):
    for file in ("a.toml", "b.toml"):
        table.rolled("traveller", file, name="Sam")
    assert "Sam #2" in words(table.get("/call?trait=recon"))
    table.post("/call", "call", trait="recon", **{"choice.with": "intelligence"})
    table.post("/call", "roll-the-rest", call=read_waiting(table.folder).contents.calls[0].id)
    rolls = list(table.workshop.rolls)
    assert len({roll.who for roll in rolls}) == 2
    assert all(roll.task.choices == {"with": "intelligence"} for roll in rolls)


def test_an_opposed_roll_names_its_winner_and_keeps_a_hidden_rival_hidden(group):
    group.add("Spy", role="npc", Flex="+2D")
    sides = {"first": group.ids["Rho"], "second": group.ids["Spy"]}
    sides |= {"first.trait": "savvy", "second.trait": "flex"}
    group.table.post("/call", "oppose", **sides).raise_for_status()
    call = group.waiting().calls[0].id
    assert "against someone" in words(group.bo.get("/"), "prompts")
    group.answer(group.bo, "Rho", call, dice="6 6")
    group.table.post(
        "/call", "roll-for", call=call, asked=group.ids["Spy"], **dice(group, call, Spy="13")
    )
    assert "Spy wins." in words(group.table.get("/call"))
    page = words(group.bo.get("/"))
    assert "Someone else wins." in page
    assert not any(secret in page for secret in ("Spy", "Flex", "13", "%"))


def chance_to_beat(first, second, trait):
    plays, tasks = [first.play(), second.play()], []
    for play in plays:
        task = Task(trait, trait)
        tasks.append(task._replace(choices=usual_choices(play.variations(task), {})))
    return plays[0].chance_to_beat(tasks[0], plays[1], tasks[1])


def share_ahead(own_dice, other_dice, sides, lead):
    """How often some dice and a lead come to more than other dice, by counting every way."""
    throws = list(product(range(1, sides + 1), repeat=own_dice + other_dice))
    wins = sum(sum(each[:own_dice]) + lead > sum(each[own_dice:]) for each in throws)
    return Fraction(wins, len(throws))


def test_the_chance_of_an_opposed_roll_is_exact_in_each_game():
    # A characteristic of 9 has a DM of +1.
    strong, plain = someone("traveller", Strength="+2"), someone("traveller")
    assert chance_to_beat(strong, plain, "strength") == share_ahead(2, 2, 6, 1)
    strong, plain = someone("stargate", Muscle="+1D+1"), someone("stargate")
    assert chance_to_beat(strong, plain, "muscle") == share_ahead(3, 2, 6, 1)
    # An average task doubles the attribute, so two points more are four more to be under.
    strong, plain = someone("dark-conspiracy", Strength="+2"), someone("dark-conspiracy")
    assert chance_to_beat(strong, plain, "strength") == share_ahead(1, 1, 20, 4)
    assert chance_to_beat(someone("dcs"), someone("dcs"), "physical/running") == Fraction(45, 100)
    with_dice = someone("exemplar", options={"dice": "2D6"})
    assert chance_to_beat(with_dice, with_dice, "will") == share_ahead(2, 2, 6, 0)


def test_no_opposed_roll_is_made_alone_or_across_games(group):
    group.add("Far", "traveller", role="npc")
    for second, trait, cause in (("Ila", "flex", "between two"), ("Far", "strength", "different")):
        sides = {"first": group.ids["Ila"], "first.trait": "muscle"}
        sides |= {"second": group.ids[second], "second.trait": trait}
        assert cause in words(group.table.post("/call", "oppose", **sides))
    assert group.waiting().calls == []


# Offers


def held(group, name):
    return [row.shown for row in group.open(name).play().equipment.rows]


def offer(group, **fields):
    page = group.play("Ila", "offer", group.ann, to=group.ids["Rho"], **fields).raise_for_status()
    assert re.search(r"Offered [^<]+ to Rho\. It is yours until they accept\.", page.text)
    return group.waiting().gifts[-1].id


def test_an_offer_moves_nothing_until_it_is_accepted_and_then_once(group):
    group.play("Ila", "loot", name="Idol", count="3")
    gift = offer(group, name="Idol", count="2")
    assert (held(group, "Ila"), held(group, "Rho")) == (["Idol ×3"], [])
    assert "Ila offers Rho Idol ×2" in words(group.bo.get("/"), "prompts")
    assert press(group.ann, "accept-offer", offer=gift).status_code == 404
    assert "Was given Idol ×2 by Ila" in words(press(group.bo, "accept-offer", offer=gift))
    assert press(group.bo, "accept-offer", offer=gift).status_code == 404
    assert (held(group, "Ila"), held(group, "Rho")) == (["Idol"], ["Idol ×2"])
    assert group.story("")["Tonight"][:-1] == ["Ila: Gained Idol ×3", "Ila: Gave Idol ×2 to Rho"]


def test_money_that_was_offered_twice_is_paid_once(group):
    group.play("Ila", "receive", count="100")
    first, second = offer(group, count="80"), offer(group, count="70")
    assert press(group.bo, "accept-offer", offer=second).is_success
    assert "Ila no longer has so much. Decline" in words(group.bo.get("/"), "prompts")
    assert press(group.bo, "accept-offer", offer=first).status_code == 400
    assert sum(entry.money for entry in group.open("Rho").character.ledger) == 70
    assert group.play("Ila", "offer", group.ann, to=group.ids["Rho"], count="31").is_client_error


def test_what_was_changed_declined_or_withdrawn_is_not_handed_over(group):
    group.play("Ila", "loot", name="Zat", **{"figure.damage": "5D"})
    edited, declined, withdrawn = (offer(group, name="Zat") for _ in range(3))
    press(group.bo, "decline-offer", offer=declined)
    assert "Rho has declined Zat" in words(group.ann.get("/"), "offers-made")
    assert press(group.bo, "withdraw-offer", offer=withdrawn).status_code == 404
    press(group.ann, "withdraw-offer", offer=withdrawn)
    key = group.open("Ila").play().equipment.rows[0].key
    group.play("Ila", "edit-item", group.ann, key=key, **{"figure.damage": "1D"})
    for gift in (edited, declined, withdrawn):
        assert press(group.bo, "accept-offer", offer=gift).is_client_error
    assert (held(group, "Ila"), held(group, "Rho")) == (["Zat"], [])


def test_the_referee_accepts_for_a_player_with_no_phone(group):
    group.play("Ila", "loot", name="Idol")
    group.table.post("/call", "accept-offer", offer=offer(group, name="Idol")).raise_for_status()
    assert (held(group, "Ila"), held(group, "Rho"), group.waiting().gifts) == ([], ["Idol"], [])


def test_nothing_is_offered_to_someone_hidden(group):
    group.add("Spy", role="npc")
    group.play("Ila", "receive", count="100")
    assert group.play("Ila", "offer", group.ann, to=group.ids["Spy"], count="5").status_code == 404
