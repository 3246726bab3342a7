"""Attacks between the referee's page and the players' phones, and the faults that fights had."""

import html
import re
from random import Random

import pytest

from rollsheet.editor.command import mark
from rollsheet.web.http import REFRESH
from tests.fighters import own, someone

PAGE, PISTOL = "/encounter", "9 mm pistol"


class Loaded(Random):
    """Six-sided dice that show these faces, and then 3s."""

    def __init__(self, *faces):
        super().__init__()
        self.faces = list(faces)

    def random(self):
        return ((self.faces.pop(0) if self.faces else 3) - 0.5) / 6


class Scene:
    """Kim, who is Ann's, against three guards, at the start of Kim's turn."""

    def __init__(self, room, game, *kit, options=None, revealed=True, **changes):
        self.room, self.table, self.fight = room, room.table, room.table.workshop.fight
        self.phone = room.phone("Ann")
        for file, role in (("hero.toml", "pc"), ("guard.toml", "npc")):
            made = someone(game, *kit, options=options, **changes).now
            self.table.campaign.add_as(made, self.table.folder / file)
            name = {"name": "Kim" if role == "pc" else "Guard"}
            home = room.give("Ann" if role == "pc" else "", file, role, name)
            self.home = f"{home}/play" if role == "pc" else self.home
        self.referee("join", file="hero.toml", **{"copies.guard.toml": 3})
        self.kim, *self.guards = [each.key for each in self.fight.now().fight.fighters]
        for place, key in enumerate([self.kim, *self.guards]):
            self.referee("initiative", fighter=key, value=9 - place)
        if revealed:
            self.referee("reveal", fighter=self.guards)
        self.referee("next")

    def referee(self, do, **fields):
        return self.table.post(PAGE, do, **fields)

    def player(self, do, **fields):
        return self.phone.post(self.home, data={"do": do, **fields})

    def dice(self, *faces):
        self.fight.rng = Loaded(*faces)

    def sees(self, part=None, query=""):
        return words(self.phone.get(self.home + query), part)

    def states(self, key):
        return list(self.fight.now().participant(key).play.states())

    def files(self):
        return {path: path.read_bytes() for path in self.table.folder.rglob("*.toml")}


def words(page, part=None):
    text = page.text
    if part:
        tag = re.search(rf'<(\w+)[^>]* id="{part}"', text)
        text = text[tag.start() : text.index(f"</{tag[1]}>", tag.start())]
    text = re.sub(r"<button disabled hidden>.*?</button>", "", text)
    return " ".join(html.unescape(re.sub(r"<[^>]*>", " ", text)).split())


@pytest.fixture
def scene(room):
    """Everyone has Flex 4D, Muscle 2D and a pistol."""
    return Scene(room, "stargate", PISTOL, "Pouch of grenades", Flex="+2D")


def test_one_press_takes_an_attack_to_its_wound_and_one_undo_takes_it_back(scene):
    before = scene.files()
    scene.dice(1, 1, 1, 1, 2, 2, 2, 2, 3, 3, 3, 3, 1, 1)
    page = scene.player("attack", weapon=PISTOL, at=scene.guards[0])
    assert scene.states(scene.guards[0]) == ["Incapacitated"]
    assert "Hits Guard 1, who tries to dodge: they go down." in words(page)
    assert "14/15" in words(page)
    assert "Hits Guard 1, who tries to dodge: incapacitated." in words(scene.table.get(PAGE))
    scene.referee("undo")
    assert scene.table.open().character.play.parts() == {}
    assert scene.files()[scene.fight.now().file.path] == before[scene.fight.now().file.path]
    assert "taken back" in scene.sees("rolls")


def test_range_and_cover_are_remembered_and_only_the_referee_sees_the_chance_to_drop(scene):
    scene.referee("range", metres="30")
    scene.referee("cover", fighter=scene.guards[1], cover="half")
    scene.referee("standing", fighter=scene.guards[0], answer="never")
    seen = scene.sees("attack", "?weapon=pistol")
    # 4D reaches 15 in 575 ways of 1,296, and 21 in 35.
    assert "Guard 1 44%* Attack Guard 2 half cover 3%*" in seen
    assert "to drop" not in seen
    # 4D beats 2D by 9 in 16,941 ways of 46,656.
    assert "Guard 1 44% 16% to drop" in words(scene.table.get(PAGE), "attack")


def test_a_defender_is_told_on_every_page_until_they_answer(scene):
    home = scene.home.removesuffix("/play")
    elsewhere = ["/", "/journal", "/journal/contents", f"{home}/build", f"{home}/advance"]
    etags = {}
    for address in elsewhere:
        etag = re.search(r'data-etag="(\w+)"', scene.phone.get(address).text)[1]
        assert scene.phone.get(address, headers={REFRESH: etag}).status_code == 204
        etags[address] = etag
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    for address, etag in etags.items():
        page = scene.phone.get(address, headers={REFRESH: etag})
        assert "Kim is attacked. Answer on the Play tab" in words(page, "prompts")
        assert f'href="{scene.home}">Answer' in page.text
    for address in (home, scene.home):
        assert "is attacked" not in scene.phone.get(address).text
    assert "is attacked" not in scene.room.phone("Bo").get("/").text
    scene.referee("undo")
    assert "is attacked" not in scene.phone.get(f"{home}/build").text


def test_a_defender_is_asked_on_their_phone_and_nothing_is_saved_until_they_answer(scene):
    before = scene.files()
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    assert scene.files() == before
    assert "Guard 1 attacks Kim: 9 mm pistol Dodge 4D in place of 10" in scene.sees()
    assert "to be hit" not in scene.sees()
    assert "Kim is attacked" in words(scene.phone.get("/"))
    assert "still waiting" in scene.referee("next").text
    asked = {"asked": scene.fight.waiting.id, "defender": scene.kim}
    other = scene.room.phone("Bo")
    others = scene.room.character("stargate", "Bo", "bo.toml")
    assert other.post(f"{others}/play", data={"do": "defend", **asked}).status_code == 403
    scene.dice(6, 6, 6, 6)
    scene.player("defend", defence="dodge", **asked)
    assert "Guard 1 misses you." in scene.sees("status-bar")
    assert scene.referee("defend", defence="", **asked).status_code == 409


def test_the_referee_answers_for_a_sleeping_phone_and_an_answer_can_stand(scene):
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    scene.dice(1, 1, 1, 1)
    scene.referee("defend", asked=scene.fight.waiting.id, defender=scene.kim, always="1")
    scene.dice(1, 1, 1, 1)
    scene.referee("attack", who=scene.guards[1], weapon=PISTOL, at=scene.kim)
    assert scene.fight.waiting is None
    scene.player("standing", answer="ask")
    scene.referee("attack", who=scene.guards[2], weapon=PISTOL, at=scene.kim)
    scene.player("standing", answer="always")
    assert scene.fight.waiting is None
    assert scene.fight.now().participant(scene.kim).stance.dodge == 12


def test_one_who_has_dodged_is_asked_for_points_once_a_hit_would_wound(scene):
    scene.table.edit("grant", "/advance", kind="award", amount="3")
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    scene.dice(2, 2, 2, 2, 1, 1, 1, 1)
    scene.player("defend", asked=scene.fight.waiting.id, defender=scene.kim, defence="dodge")
    scene.dice()
    scene.referee("attack", who=scene.guards[1], weapon=PISTOL, at=scene.kim)
    assert "It hits: wounded" in scene.sees()
    scene.player("defend", asked=scene.fight.waiting.id, defender=scene.kim, points="3")
    # 12 against 6, and one die of 3 leaves a stun.
    assert scene.states(scene.kim) == ["Stunned"]
    assert scene.table.open().sheet.stat("character_points").value == 2
    scene.referee("undo")
    assert scene.table.open().sheet.stat("character_points").value == 3


def test_a_point_turns_a_miss_into_a_hit_with_the_same_dice(scene):
    scene.table.edit("grant", "/advance", kind="award", amount="1")
    scene.referee("standing", fighter=scene.guards[0], answer="never")
    scene.dice(2, 2, 2, 2)
    page = scene.player("attack", weapon=PISTOL, at=scene.guards[0])
    offer = html.unescape(re.search(r'name="offer" value="(.*?)"', page.text)[1])
    page = scene.player("take-offer", roll=scene.fight.latest.roll_id, offer=offer)
    assert "2 2 2 2 3" in words(page)
    assert (scene.states(scene.guards[0]), "14/15" in words(page)) == (["Wounded"], True)
    assert scene.table.open().sheet.stat("character_points").value == 0


def test_real_dice_are_asked_for_at_each_stage(scene):
    scene.referee("attack", who=scene.kim, weapon=PISTOL, at=scene.guards[0], real="1")
    for asked, faces in [
        ("Guard 1 rolls 4D6: defence", "1 1 1 2"),
        ("Kim rolls 4D6: to hit", "5"),
        ("Kim rolls 4D6: damage", "6 6 6 6"),
        ("Guard 1 rolls 2D6: resist", "5 6"),
    ]:
        assert asked in words(scene.table.get(PAGE))
        assert scene.referee("give-dice", asked=scene.fight.waiting.id, faces="7 7").is_error
        if asked.startswith("Guard"):
            assert scene.player("give-dice", asked=scene.fight.waiting.id).status_code == 403
        scene.referee("give-dice", asked=scene.fight.waiting.id, faces=faces)
    assert scene.states(scene.guards[0]) == ["Mortally wounded"]
    assert "typed dice" in scene.sees("rolls")


def test_the_referee_overrules_any_result_and_a_player_cannot(scene):
    guard = scene.guards[0]
    scene.dice(6, 6, 6, 6)
    scene.player("attack", weapon=PISTOL, at=guard)
    for said, states in [
        ({"result": "hit"}, ["Wounded"]),
        ({"result": "damage", "amount": "16"}, ["Dead"]),
        ({"result": "miss"}, []),
    ]:
        said |= {"roll": scene.fight.latest.roll_id, "struck": guard}
        assert scene.player("overrule", **said).is_error
        scene.referee("overrule", **said)
        assert scene.states(guard) == states
    scene.referee("undo")
    assert scene.states(guard) == ["Dead"]


def test_a_grenade_takes_several_targets_and_one_answer_does_for_all(scene):
    for key in scene.guards:
        scene.referee("standing", fighter=key, answer="ask")
    caught = {f"at.{key}": "1" for key in scene.guards} | {f"from.{scene.guards[2]}": "10"}
    scene.dice()
    scene.player("attack", weapon="grenades", **caught)
    assert "Waiting for Guard 1, Guard 2 and Guard 3" in scene.sees()
    scene.referee("defend", asked=scene.fight.waiting.id, defender=scene.guards, defence="")
    assert list(map(scene.states, scene.guards)) == [["Incapacitated"]] * 2 + [["Stunned"]]


def test_a_hidden_fighter_cannot_be_attacked_and_attacks_as_someone(room):
    scene = Scene(room, "stargate", PISTOL, revealed=False, Flex="+2D")
    unknown = scene.player("attack", weapon=PISTOL, at="nobody")
    hidden = scene.player("attack", weapon=PISTOL, at=scene.guards[0])
    assert (hidden.status_code, words(hidden, "notices")) == (404, words(unknown, "notices"))
    scene.player("standing", answer="never")
    scene.dice()
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    assert "Someone hits you: wounded." in scene.sees("status-bar")
    assert "Guard" not in scene.sees(query="?weapon=pistol")


def test_a_hidden_fighters_turn_is_not_seen_and_is_not_skipped(room):
    scene = Scene(room, "stargate", revealed=False)
    scene.player("end-turn")
    assert scene.fight.now().turn.key == scene.guards[0]
    assert "Your turn Round 2" in scene.sees("status-bar")
    scene.player("end-turn")
    assert "Your turn Round 3" in scene.sees("status-bar")
    turns = []
    for _ in range(6):
        scene.referee("next")
        turns.append(scene.fight.now().fight.due)
        assert "Your turn Round 3" in scene.sees("status-bar")
    expected = [(1, 1, key) for key in scene.guards[1:]] + [(2, 1, key) for key in scene.guards]
    assert turns == [*expected, (3, 1, scene.kim)]


def test_a_hidden_foe_who_is_last_costs_nobody_dice(room):
    scene = Scene(room, "stargate", PISTOL, revealed=False, Flex="+2D")
    seen, gone, lurker = scene.guards
    scene.referee("reveal", fighter=seen)
    scene.referee("remove", fighter=gone)
    scene.referee("hurt", fighter=scene.kim, amount="1")
    scene.player("standing", answer="never")
    for _ in range(2):
        scene.dice(*[1] * 8)
        scene.player("attack", weapon=PISTOL, at=seen)
        scene.referee("next")
        scene.referee("next")
        assert scene.fight.now().turn.key == lurker
        assert "actions" not in scene.sees(query="?weapon=pistol")
        scene.dice(1, 1, 1, 1)
        scene.referee("attack", who=lurker, weapon=PISTOL, at=scene.kim)
        assert "1 1 1 1" in words(scene.table.get(PAGE), "latest"), "the foe lost a die"
        if scene.fight.now().round == 2:
            scene.referee("next")
    # The stun of round 1 is over in round 3, though the referee is still in round 2.
    assert "Your turn Round 3" in scene.sees("status-bar")
    assert "4D to hit" in scene.sees("arms")
    assert "Round 2 Guard 3" in words(scene.table.get(PAGE), "round")
    scene.referee("reveal", fighter=lurker)
    assert "Guard 3's turn Round 3" in scene.sees("status-bar")


def test_a_player_who_runs_ahead_of_hidden_foes_has_their_phases_in_order(room):
    scene = Scene(room, "dark-conspiracy", revealed=False)
    scene.referee("remove", fighter=scene.guards[2])
    scene.referee("remove", fighter=scene.guards[1])
    scene.referee("initiative", fighter=scene.kim, value=2)
    scene.referee("initiative", fighter=scene.guards[0], value=1)
    for turn in ("1, phase 2", "1, phase 1", "2, phase 2", "2, phase 1", "3, phase 2"):
        scene.player("end-turn")
        assert f"Your turn Round {turn}" in scene.sees("status-bar")
    assert scene.fight.now().fight.owed == ((1, 1, scene.guards[0]), (2, 1, scene.guards[0]))


def test_a_player_ends_only_their_own_turn(scene):
    assert "End my turn" in scene.sees("status-bar")
    scene.player("end-turn")
    assert "Guard 1's turn" in scene.sees("status-bar")
    assert scene.player("end-turn").status_code == 409
    assert scene.fight.now().fight.turn == scene.guards[0]


def test_a_stale_next_turn_from_a_second_tab_skips_nobody(scene):
    shown = re.search(r'name="turn" value="(\w+)"', scene.table.get(PAGE).text)[1]
    assert shown == mark(scene.fight.now().fight.now)
    answers = [scene.referee("next", turn=shown, once=tab).status_code for tab in "ab"]
    assert (answers, scene.fight.now().fight.turn) == ([200, 409], scene.guards[0])


def test_a_condition_lasts_so_many_rounds_and_a_stun_ends_with_the_fight(scene):
    scene.referee("next")
    scene.player("condition", name="Dazzled", rounds="1")
    held = []
    for _ in range(4):
        scene.referee("next")
        held.append("Dazzled" in scene.table.open().sheet.conditions)
    assert held == [True, True, True, False]
    scene.referee("hurt", fighter=scene.kim, amount="1")
    scene.referee("condition", fighter=scene.kim, name="Deaf", rounds="9")
    scene.referee("end")
    assert list(scene.table.open().sheet.conditions) == []
    scene.referee("undo")
    assert scene.table.open().sheet.conditions == ["Stunned", "Deaf"]


def test_the_referees_row_and_a_copy_that_is_renamed_marked_down_or_turned(scene):
    first, second, third = scene.guards
    scene.table.edit("write", "/build", "guard.toml", key="referee-notes", text="Takes bribes")
    scene.referee("rename", fighter=first, name="Sergeant Oss")
    scene.referee("down", fighter=second)
    scene.referee("side", fighter=third, side="party")
    page = scene.referee("next")
    row = "Sergeant Oss foe Unhurt Weapon 9 mm pistol 4D Defence Dodge 4D, parry 2D Armour none"
    assert row in words(page, "order")
    assert "Guard 3 party" in words(page, "order")
    assert "Takes bribes" in words(page, "stat-block")
    scene.referee("next")
    assert scene.fight.now().fight.turn == third


def test_a_range_hides_the_difficulties_and_the_own_target_that_it_replaces(scene):
    def controls(query):
        page = scene.table.get(f"/c/hero.toml/play?weapon=pistol&only=roll&{query}").text
        return [f'name="{name}"' in page for name in ("difficulty", "target", "choice.range")]

    assert controls("") == [True, True, True]
    assert controls("choice.range=short") == [False, False, True]
    assert controls("target=12") == [False, True, True]


@pytest.fixture
def wild(room):
    room.table.house_rules("[stargate]\nwild-die = true\n")
    return Scene(room, "stargate", PISTOL, options={"wild-die": True}, Flex="+2D")


def test_after_a_ruling_on_damage_only_the_new_total_can_be_applied(wild):
    wild.player("roll", weapon=PISTOL, only="damage", dice="6 6 6 1")
    first = next(iter(wild.table.workshop.rolls))
    assert "Drop the wild die" not in wild.sees()
    assert wild.player("follow", roll=first.id, sequel="drop").status_code == 403
    wild.referee("follow", roll=first.id, sequel="drop")
    assert "19 damage" not in words(wild.table.get(PAGE))
    assert "replaced" in wild.referee("land", roll=first.id, fighter=wild.guards[0]).text
    assert wild.states(wild.guards[0]) == []


def test_a_ruling_on_an_attacks_wild_die_replaces_its_wound(wild):
    wild.referee("standing", fighter=wild.guards[0], answer="never")
    wild.dice(3, 3, 3, 3, 6, 5, 4, 1, 3, 3)
    assert "wild 1" not in words(wild.player("attack", weapon=PISTOL, at=wild.guards[0]))
    assert wild.states(wild.guards[0]) == ["Incapacitated"]
    ruling = {"roll": wild.fight.latest.roll_id, "offer": f"{wild.kim} damage 0 drop"}
    assert wild.player("take-offer", **ruling).status_code == 403
    wild.referee("take-offer", **ruling)
    assert wild.states(wild.guards[0]) == ["Stunned"]


def test_damage_that_was_not_applied_does_not_carry_into_the_next_fight(scene):
    scene.player("roll", weapon=PISTOL, only="damage")
    roll = next(iter(scene.table.workshop.rolls))
    assert "Who takes it?" in scene.table.get(PAGE).text
    scene.referee("end")
    page = scene.referee("join", file="hero.toml")
    assert "Who takes it?" not in page.text
    kim = scene.fight.now().order[0].key
    assert "before this fight" in scene.referee("land", roll=roll.id, fighter=kim).text


def test_damage_as_rolled_loses_the_dice_that_a_vest_stops(room):
    scene = Scene(room, "dark-conspiracy", "Ballistic vest")
    hit = {"amount": "12", "where": "chest", "resist": "1"}
    assert "give the damage" in scene.player("hurt", **hit).text
    assert not scene.table.open().character.play.wounds
    assert "leaving 3" in scene.player("hurt", **hit, **{"its-dice": "3 4 5"}).text
    assert scene.table.open().character.play.wounds == {"chest": 3}


def test_a_weapon_that_is_put_down_cannot_fire(scene):
    scene.player("stow", key="pistol", value=1)
    for do in ("roll", "attack"):
        assert "pick it up" in scene.player(do, weapon=PISTOL, at=scene.guards[0]).text
    assert scene.table.open().play().equipment.find(PISTOL).rounds_left == 15


@pytest.mark.parametrize("away", ["", "1"])
def test_editing_rounds_away_and_back_does_not_reload(room, away):
    scene = Scene(room, "traveller", own("Stub", damage="1D6", rounds=6))
    for _ in range(4):
        scene.player("roll", weapon="Stub")
    for rounds in (away, "6"):
        scene.player("edit-item", key="Stub", **{"figure.rounds": rounds}).raise_for_status()
    assert scene.table.open().play().equipment.find("Stub").rounds_left == 2


def test_first_aid_asks_whom_and_applies_its_result_outside_a_fight_too(scene):
    scene.referee("end")
    scene.room.character("stargate", "Bo", "bo.toml", name="Bo")
    for file in ("bo.toml", "guard.toml"):
        scene.table.edit("hurt", "/play", file, amount="4")
    # Savvy 2D reaches 10 in 6 ways of 36.
    assert scene.sees("treating").startswith("Treat Bo 2D, for 10 or more 17% Faces")
    guard, bo = (scene.table.open(file).character.id for file in ("guard.toml", "bo.toml"))
    assert scene.player("treat", patient=guard, faces="6 6").status_code == 404
    assert "Bo: Now unhurt." in words(scene.player("treat", patient=bo, faces="5 5"))
    assert not scene.table.open("bo.toml").character.play.wounds
    scene.referee("undo")
    assert scene.table.open("bo.toml").sheet.conditions == ["Wounded"]


def test_days_pass_for_the_whole_party(room):
    scene = Scene(room, "dark-conspiracy")
    room.character("traveller", "Bo", "bo.toml", name="Bo")
    scene.table.edit("hurt", "/play", "bo.toml", amount="1")
    scene.referee("hurt", fighter=scene.kim, amount="9", where="left leg")
    assert scene.referee("days-pass", days="0").is_error
    scene.referee("days-pass", days="60")
    assert [scene.table.open(f).character.play.wounds for f in ("hero.toml", "bo.toml")] == [{}, {}]
    assert "Kim: 60 days' rest Left leg: well." in scene.sees("rolls")


def test_a_players_healing_is_logged_and_does_not_raise_the_dead(scene):
    scene.referee("hurt", fighter=scene.kim, amount="4")
    scene.player("heal-all")
    assert "Kim: healing, by their player Now unhurt." in words(scene.table.get(PAGE), "rolls")
    scene.referee("roll-initiative")
    scene.referee("hurt", fighter=scene.kim, amount="16")
    for do in ("heal-all", "heal", "rest"):
        assert scene.player(do, amount="1", days="99").is_error
    assert scene.table.open().sheet.killed
    assert "Dead" in scene.sees("status-bar")
    assert "Initiative" not in scene.sees("latest")


def test_the_phone_shows_the_roll_to_hit_names_wounds_and_folds_gear_away(room):
    scene = Scene(room, "stargate", "M-16", Flex="+1D", Firearms="+1D", **{"M-16": "+2D"})
    scene.referee("hurt", fighter=scene.kim, amount="4")
    page = scene.player("roll", trait="Firearms", difficulty="heroic")
    assert "M-16 damage 5D, bursts of 10 5D to hit" in words(page, "arms")
    assert "Wounded" in words(page, "status-bar")
    assert "/5" not in words(page, "status-bar") + words(page, "wounds")
    first_group = page.text.split('class="skill-group">')[1]
    assert re.match(r"\s*<a[^>]*>\s*<span>\s*Firearms.*>\s*M-16\s*<", first_group)
    assert "✓" not in page.text
    assert re.findall(r'<details class="panel" id="(gear|money)">', page.text) == ["gear", "money"]


def test_the_only_copy_in_sight_has_no_number_to_tell_of_the_others(room):
    scene = Scene(room, "stargate", revealed=False)
    scene.referee("reveal", fighter=scene.guards[0])
    assert scene.sees("turns").startswith("9 Kim Guard No cover")


def test_overrule_outlasts_other_rolls_but_not_another_wound_to_its_target(scene):
    guard = scene.guards[0]
    scene.dice(6, 6, 6, 6)
    scene.player("attack", weapon=PISTOL, at=guard)
    scene.player("roll", trait="Savvy")
    page = scene.referee("hurt", fighter=scene.kim, amount="4")
    assert "Kim attacks Guard 1: 9 mm pistol Overrule" in words(page, "earlier-attack")
    scene.referee("overrule", roll=scene.fight.latest.roll_id, struck=guard, result="hit")
    assert scene.states(guard) == ["Wounded"]
    assert "Overrule" not in words(scene.referee("hurt", fighter=guard, amount="1"))
    late = scene.referee("overrule", roll=scene.fight.latest.roll_id, struck=guard, result="miss")
    assert late.status_code == 409


def test_a_player_cannot_change_what_a_declared_attack_is_read_against(scene):
    scene.referee("hurt", fighter=scene.kim, amount="4")
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    before = scene.files()
    for do in ("cover", "heal-all", "stow", "loot", "treat"):
        fields = {"cover": "half", "key": "pistol", "value": 1, "name": "Vest"}
        assert "has been declared" in scene.player(do, patient=scene.kim, **fields).text
    assert "still waiting" in scene.player("rest", days="9").text
    assert "still waiting" in scene.referee("rest", fighter=scene.kim, days="9").text
    assert "still waiting" in scene.referee("days-pass", days="9").text
    assert scene.files() == before


def test_a_question_shows_what_the_referee_changes_while_it_waits(scene):
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    asked = {"asked": scene.fight.waiting.id, "defender": scene.kim}
    # 4D reaches 10 in 1,170 ways of 1,296, and with half cover 16 in 435.
    assert "Keep your actions 90%" in words(scene.table.get(PAGE))
    assert "Keep your actions 34%" in words(scene.referee("cover", fighter=scene.kim, cover="half"))
    scene.referee("hurt", fighter=scene.kim, amount="4")
    assert "Dodge 3D in place of 10" in scene.sees()
    scene.player("defend", defence="dodge", **asked, **{"own-dice": "1"})
    assert "Kim rolls 3D6" in scene.sees()
    scene.referee("hurt", fighter=scene.kim, amount="4")
    assert "Kim rolls 2D6" in scene.sees()


def test_a_defender_who_falls_while_asked_has_nothing_left_to_choose(scene):
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    scene.referee("down", fighter=scene.kim)
    assert "nothing left to choose" in scene.sees()
    scene.player("defend", asked=scene.fight.waiting.id, defender=scene.kim, defence="")
    assert scene.fight.waiting is None


def test_an_answer_to_an_attack_that_a_restart_lost_says_so(scene):
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    asked, scene.fight.waiting = scene.fight.waiting.id, None
    page = scene.player("defend", asked=asked, defender=scene.kim, defence="dodge")
    assert "or the workshop restarted" in words(page, "notices")


def test_a_dodge_that_is_likely_to_help_the_attacker_says_so_and_comes_second(scene):
    scene.referee("attack", who=scene.guards[0], weapon=PISTOL, at=scene.kim)
    assert "averages" not in scene.sees()
    scene.referee("range", metres="30")
    assert "pistol No defence Keep your actions Dodge 4D in place of 15" in scene.sees()
    assert "It averages 14, short of 15" in scene.sees()


def test_a_dark_conspiracy_shot_shows_how_it_came_to_what_it_needs(room):
    gun = own("Gun", damage="1D6", skill="Pistol", ranges="50/100", rounds=9)
    scene = Scene(room, "dark-conspiracy", gun, Pistol="+3")
    scene.player("attack", weapon="Gun", at=scene.guards[0], modifier="15")
    said = words(scene.table.get(PAGE), "latest")
    assert re.search(r"needs 16 or under: \d+ \(Pistol 3.*\(quick shot × 1/2\)", said)
    assert re.search(r"15 \(modifier\) - \d+ \(17 or more always misses\); outstanding at", said)


@pytest.mark.parametrize(("blast", "comes_back"), [("5", False), ("", True)])
def test_loot_that_is_thrown_and_has_no_rounds_goes_one_to_an_attack(room, blast, comes_back):
    loot = [own("Thing", damage="1D", skill="Throw", ranges="9/20", blast=blast) for _ in range(2)]
    scene = Scene(room, "stargate", *loot)
    pages = [scene.player("attack", weapon="Thing", at=key) for key in scene.guards]
    assert [page.is_error for page in pages] == [False, False, True]
    assert scene.player("reload", key="Thing").is_error != comes_back


def test_a_copy_cannot_take_another_fighters_name(scene):
    first, second, _ = scene.guards
    scene.referee("rename", fighter=second, name="Oss")
    for name in ("Kim", "guard 3", "Oss", "Guard 2"):
        assert "another in the fight" in scene.referee("rename", fighter=first, name=name).text
    scene.referee("rename", fighter=first, name="Guard 4")
    scene.referee("join", **{"copies.guard.toml": 1})
    assert scene.fight.now().order[-1].name == "Guard 5"


def test_the_initiative_of_a_hidden_sheet_is_in_neither_the_order_nor_the_log(scene):
    scene.referee("roll-initiative")
    assert re.findall(r"\d+ (\w+)", re.sub(r"Guard \d", "Guard", scene.sees("turns"))) == ["Kim"]
    assert "Guard" not in scene.sees("rolls")


def test_an_account_tells_a_tie_from_nothing_and_is_green_only_for_a_hurt_foe(scene):
    def shoot(key, *dice):
        scene.referee("standing", fighter=key, answer="never")
        scene.dice(3, 3, 3, 3, *dice)
        page = scene.referee("attack", who=scene.kim, weapon=PISTOL, at=key)
        return words(page, "latest"), "result account success" in page.text

    said, is_green = shoot(scene.guards[0], 2, 2, 2, 2, 4, 4)
    assert ("Through 0 a tie counts 8 (damage) - 8 (Muscle)" in said, is_green) == (True, True)
    scene.referee("undo")
    said, is_green = shoot(scene.guards[0], 2, 2, 2, 2, 6, 6)
    assert ("Through nothing 8 (damage) - 12 (Muscle)" in said, is_green) == (True, False)
    scene.referee("undo")
    scene.referee("side", fighter=scene.guards[0], side="party")
    assert shoot(scene.guards[0])[1] is False


def test_a_blast_leads_with_its_outcomes_and_folds_its_dice(scene):
    scene.dice()
    page = scene.player("attack", weapon="grenades", **{f"at.{key}": "1" for key in scene.guards})
    assert re.search(r"</strong>\s*</p>\s*<details[^>]*>\s*<summary>The dice", page.text)


def test_the_start_a_timed_condition_and_a_fall_are_each_said_once(scene):
    assert "Undo the start" in words(scene.table.get(PAGE), "undoing")
    scene.referee("condition", fighter=scene.kim, name="Blinded", rounds="1")
    order = words(scene.referee("down", fighter=scene.guards[0]), "order")
    assert "Kim party Blinded until round 2 Weapon" in order
    assert "Guard 1 foe down Weapon" in order


def test_an_attack_that_is_now_out_of_range_waits_for_the_referee_and_names_no_hidden_weapon(room):
    gun = own("Blunderbuss", damage="4D", skill="Firearms", ranges="10/20/30")
    scene = Scene(room, "stargate", gun, revealed=False)
    aimed = {"who": scene.guards[0], "weapon": "Blunderbuss", "at": scene.kim}
    scene.referee("attack", **aimed).raise_for_status()
    asked = scene.fight.waiting.id
    scene.referee("range", metres=500).raise_for_status()
    assert "reaches no further than 30 m" in words(scene.table.get(PAGE))
    assert "Waiting for the referee" in scene.sees()
    answered = scene.player("defend", asked=asked, defender=scene.kim, defence="")
    assert answered.status_code == 409
    assert "reaches no further" not in words(answered)


def test_hiding_whoever_has_the_turn_keeps_no_phone_waiting(room):
    scene = Scene(room, "stargate")
    scene.referee("next")
    scene.fight.hide([scene.guards[0]], hidden=True)
    fight = scene.fight.now().fight
    assert (fight.due.key, fight.turn) == (scene.guards[0], scene.guards[1])
