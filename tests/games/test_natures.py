"""Natural armour, weapons and abilities, and figures that cannot work."""

from pathlib import Path

import pytest

from rollsheet import load_rules
from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.core.attack import arsenal
from rollsheet.core.errors import BadInput
from rollsheet.core.play import Hit
from rollsheet.core.printed_rolls import with_rolls
from rollsheet.core.throws import fair
from rollsheet.editor.aftermath import worth_taking
from rollsheet.editor.playing import PutDown
from rollsheet.editor.trading import Gain, PartWith
from rollsheet.formats.pdf_data import sheet_data
from rollsheet.games import SHIPPED
from rollsheet.web.fight_rows import arming_of
from tests.fighters import after, assert_chances_are_true, attack, fight_of, own, someone

VALUES = {
    "traveller": 'UPP = "777777", Skills = "Brawling-1"',
    "stargate": 'Muscle = "2D", Flex = "2D", Savvy = "2D"',
    "dark-conspiracy": "Strength = 5, Constitution = 5, Agility = 5, Intelligence = 5, "
    'Education = 5, Charisma = 5, Empathy = 0, Skills = "Unarmed Combat 5"',
    "dcs": "Physical = 10, Mental = 10, Social = 10",
    "exemplar": "Strength = 1",
}
ARMOUR = {"stargate": '"1D"', "dark-conspiracy": "1"}
SKILL = {"dcs": ', skill = "Brawling"', "exemplar": ', skill = "Melee Attack"'}
WITH_ATTACKS = ("traveller", "stargate", "dark-conspiracy")
each_game = pytest.mark.parametrize("game", SHIPPED)


def nature(game):
    return (
        f"protection = {ARMOUR.get(game, 3)}\n"
        f'weapons.claws = {{ name = "Claws", damage = "3D6"{SKILL.get(game, "")} }}\n'
        'abilities = { "Night eyes" = "Sees by starlight." }\n'
    )


def write_pack(game, text):
    Path("packs").mkdir(exist_ok=True)
    Path("packs/ours.toml").write_text(f'extends = "{game}"\n{text}', "utf-8")
    Path("campaign.toml").write_text(f'[{game}]\npacks = ["ours.toml"]\n')


def beast_table(game, more=""):
    return f'[creatures.beast]\nname = "Beast"\nvalues = {{ {VALUES[game]}{more} }}\n'


@pytest.fixture
def beast(cli):
    def make(game):
        write_pack(game, beast_table(game) + nature(game))
        cli(f"roll {game} --set creature=beast --save .")
        return open_character(Path("beast.toml"))

    return make


@each_game
def test_a_creature_has_them_on_its_sheet_and_at_the_table(cli, beast, game):
    opened = beast(game)
    assert (opened.changes, opened.sheet.state) == ((), "legal")
    for command in ("show beast.toml", "show beast.toml --format markdown", "play beast.toml"):
        said = cli(command).stdout
        assert all(words in said for words in ("Claws", "3D6", "Natural armour", "by starlight"))
    assert "no mistakes" in cli("pack check packs/ours.toml").stdout
    assert opened.play().weapons()[0].gear.damage == "3D6"
    cli("play beast.toml --weapon claws")

    printed = {
        each["title"]: each["items"]
        for each in sheet_data(with_rolls(opened.now), blank=False, explain=False)["listings"]
    }
    (claws,) = [item for item in printed["Equipment"] if item["name"] == "Claws"]
    assert "to_hit" in [stat["key"] for stat in claws["attack"]]
    assert [item["name"] for item in printed["Special abilities"]] == [
        "Natural armour",
        "Night eyes",
    ]


@pytest.mark.parametrize("game", ["traveller", "stargate"])
def test_a_species_has_them(cli, game):
    write_pack(game, f'[species.unas]\nname = "Unas"\n{nature(game)}')
    for name, species in (("Al", "unas"), ("Bo", "human")):
        cli(f"roll {game} --seed 1 --set species={species} --set name={name} --save .")
    al, bo = (open_character(Path(name)).play() for name in ("al.toml", "bo.toml"))
    assert "Claws" in [row.label for row in arsenal(al)]
    assert [gear.armour for _, gear in al.natural_armour()] == [3]
    assert (bo.equipment.natural, bo.natural_armour()) == ([], [])
    assert "Claws" in cli("play al.toml --weapon Claws --at bo.toml").stdout


def test_an_existing_traveller_has_those_of_the_species_that_is_typed(cli):
    kin = beast_table("traveller", ', Species = "unas"')
    write_pack(
        "traveller", f'{kin}protection = 5\n[species.unas]\nname = "Unas"\n{nature("traveller")}'
    )
    cli("roll traveller --set creature=beast --save .")
    play = open_character(Path("beast.toml")).play()
    assert [row.label for row in play.equipment.natural] == ["Claws"]
    assert [gear.armour for _, gear in play.armour()] == [5]


@pytest.mark.parametrize(("piercing", "through"), [(0, 5), (4, 9), (20, 12)])
def test_natural_armour_adds_to_what_is_worn_and_is_pierced(beast, piercing, through):
    """12 points with an effect of 0, against 4 that are worn and 3 of hide."""
    target = after(beast("traveller"), own("Vest", protection=4))
    gun = own("Gun", damage="2D6", skill="Gun Combat", ranges="50", piercing=piercing)
    fight = fight_of(someone("traveller", gun, Gun_Combat="+1"), target)
    (struck,) = attack(fight, "Gun", "3 4", "6 6").struck
    assert struck.shots[0].harm.through == through


def test_natural_armour_adds_to_muscle_in_stargate(beast):
    rolls = with_rolls(after(beast("stargate"), own("Vest", protection="2D")).now).rolls
    (resisting,) = [stat.value for stat in rolls.others if stat.name == "Resist damage"]
    assert resisting.startswith("5D")


def test_natural_armour_stops_a_die_everywhere_in_dark_conspiracy(cli, beast):
    play = after(beast("dark-conspiracy"), own("Helmet", protection=1, covers="head")).play()
    through = [
        play.resist(Hit(12, where, (5, 4, 3)), fair())[0].amount for where in ("head", "chest")
    ]
    assert through == [5, 9]


@pytest.mark.parametrize("game", WITH_ATTACKS)
def test_the_forecast_counts_them(cli, cli_json, beast, game):
    """Twins would each win half of their fights."""
    beast(game)
    write_pack(game, beast_table(game) + nature(game) + beast_table(game).replace("east", "are"))
    cli(f"roll {game} --set creature=bare --save .")
    (found,) = cli_json("odds fight beast.toml --against bare.toml --range 1 -n 200 --seed 1")
    assert found["win"] > 0.7


def test_the_chances_that_are_shown_count_them(beast):
    opened = beast("traveller")
    assert_chances_are_true(fight_of(opened, opened), "Claws")


def test_a_natural_weapon_cannot_be_parted_with(beast):
    opened = beast("traveller")
    assert worth_taking(opened) == []
    for command in (PartWith("Claws"), PutDown("Claws")):
        with pytest.raises(BadInput, match="part of the body"):
            after(opened, command)


def test_while_a_change_to_them_waits_the_old_figures_are_used(beast):
    beast("traveller")
    stronger = nature("traveller").replace("3D6", "5D6").replace("= 3", "= 9")
    write_pack("traveller", beast_table("traveller") + stronger)
    opened = open_character(Path("beast.toml"))
    play = opened.play()
    assert len(opened.changes) == 2
    assert (play.weapons()[0].gear.damage, play.armour()[0][1].armour) == ("3D6", 3)


def test_an_extra_is_shown_in_a_fight(cli):
    gun = 'name = "Gauss"\ndamage = "3D6"\nskill = "Gun Combat"\nranges = [900]\nextra = { AP = 3 }'
    write_pack("traveller", f"[equipment.gauss]\n{gun}\n")
    cli("roll traveller --seed 1 --set name=Al --save .")
    opened = after(Campaign(Path()).open(Path("al.toml")), Gain("Gauss"))
    assert dict(arming_of(opened.play(), 10))["Weapon"].endswith("(AP 3)")


@pytest.mark.parametrize(
    ("game", "keys", "place", "advice"),
    [
        ("stargate", 'damage = "5D stun"', "damage", "with “stun”"),
        ("stargate", 'damage = "Brawn+1D"', "damage", "Brawn"),
        ("stargate", 'damage = "4D"', "skill", "is missing"),
        ("dark-conspiracy", 'damage = "4D6"', "skill", "is missing"),
        ("stargate", 'protection = "thick"', "protection", "die code"),
        ("stargate", 'damage = "4D"\nranges = [1, 2, 3, 4]', "ranges", "at most"),
        ("stargate", 'protection = 3\ncovers = ["head"]', "covers", "no rule"),
        ("traveller", 'damage = "3D6 AP3"', "damage", "with “piercing”"),
        ("traveller", 'damage = "3D6 stun"', "damage", "under “extra”"),
        ("traveller", 'damage = "3D6"\nstun = true', "stun", "no rule"),
        ("traveller", 'damage = "3D6"\nranges = [50, 10]', "ranges", "longer"),
        ("traveller", 'damage = "3D6"\nrounds = 2\nbursts = [3]', "bursts", "“rounds”"),
        ("traveller", "piercing = 3", "piercing", "“damage”"),
        ("dark-conspiracy", 'damage = "4D6, 5 m blast"', "damage", "with “blast”"),
        ("dark-conspiracy", 'damage = "2D6"\npiercing = "some"', "piercing", "such as 2"),
        ("dcs", 'damage = "2D6"\nskill = "Zapping"', "skill", "Zapping"),
        ("exemplar", 'damage = "2D6"\npiercing = 2', "piercing", "no rule"),
    ],
)
def test_pack_check_refuses_what_cannot_work_but_a_table_loads_it(cli, game, keys, place, advice):
    write_pack(game, f'[equipment.odd]\nname = "Odd"\n{keys}\n')
    (said,) = cli("pack check packs/ours.toml", 2).stderr.split(f"equipment.odd.{place}: ")[1:]
    assert advice in " ".join(said.split())
    assert "odd" in load_rules(game, packs=[Path("packs/ours.toml")]).pack.equipment


def test_the_table_is_told_of_gear_that_does_not_work(cli):
    write_pack("stargate", '[equipment.zat]\nname = "Zat"\nprice = 0\ndamage = "5D stun"\n')
    cli("roll stargate --seed 1 --set name=Al --save .")
    assert "Zat does not work as shown" in cli("play al.toml --buy Zat").stdout


@pytest.mark.parametrize(
    ("value", "key"),
    [
        ("Armour = 3", "protection"),
        ('Attack = "Bite 4D"', "weapons"),
        ('Weapons = "Bite 4D"', "weapons"),
    ],
)
def test_pack_check_names_the_key_for_what_is_among_a_creatures_values(cli, value, key):
    write_pack("stargate", beast_table("stargate", f", {value}"))
    assert f"“{key}”" in cli("pack check packs/ours.toml", 2).stderr


def test_a_creatures_values_that_an_import_would_put_in_play_stay_as_words(cli):
    values = ', Equipment = "Zip gun 4D, Rope", Armour = "Hide 2D", "Fate Points" = 2'
    write_pack("stargate", beast_table("stargate", values))
    shown = cli("roll stargate --seed 1 --set creature=beast").stdout
    for words in ("Zip gun 4D", "Rope", "Hide 2D", "Fate Points: 2"):
        assert words.lower() in shown.lower()


def test_pack_check_tries_natural_weapons_too(cli):
    write_pack("stargate", '[species.jaffa]\nweapons.horn = { name = "Horn", damage = "2D stun" }')
    assert "species.jaffa.weapons.horn.damage" in cli("pack check packs/ours.toml", 2).stderr
