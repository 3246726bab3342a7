import pytest

from rollsheet import BadInput, Unmet, load, load_rules, roll, save
from rollsheet.games.exemplar import GAME
from rollsheet.referee.orders import crew_members


@pytest.fixture
def rules_with(homebrew):
    return lambda toml, options=None: load_rules("exemplar", options, homebrew(toml))


def test_the_starter_pack_plays():
    rules = load_rules("exemplar", packs=[GAME.folder / "starter.toml"])
    sheet = roll(rules, seed=1, settings={"archetype": "inventor"}, require=["Bullwhip>=3"]).sheet
    assert sheet.stat("Creativity/Invention/Gadgets")
    assert (sheet.state, sheet.approvals) == ("legal", [])


@pytest.mark.parametrize(
    "toml",
    [
        'remove = ["skills.prestidigitation", "skills.anglic"]',
        'remove = ["attributes.dexterity", "attributes.will"]',
        'remove = ["skills.ranged-attack.subskills.Pistol", "archetypes.thief"]',
        'remove = ["advantages", "disadvantages", "names", "aliases", "archetypes"]',
        'skills.melee-attack.subskills.Sword = ["Gladius"]',
        'remove = ["skills"]\nskills.hex = { name = "Hex", attribute = "will" }',
    ],
)
def test_a_removal_needs_no_other_change(rules_with, toml):
    rules = rules_with(toml)
    crews = [
        member for crew in rules.pack.crews.values() for member in crew_members(rules, crew, 1)
    ]
    sheets = [member.order.character(1).sheet for member in crews]
    assert len(sheets) == 15
    assert {(sheet.state, len(sheet.approvals)) for sheet in sheets} == {("legal", 0)}


def test_what_goes_with_a_removed_attribute(rules_with):
    pack = rules_with(
        'remove = ["attributes.will"]\nskills.pain-resistance.attribute = "toughness"'
    ).pack
    assert ("psi-resistance" in pack.skills, "pain-resistance" in pack.skills) == (False, True)
    assert pack.archetypes["duellist"].weak == ("personality",)
    assert len(pack.archetypes["mystic"].core) == 2


def test_more_disadvantages_than_the_pack_lists(rules_with):
    with pytest.raises(Unmet, match="the pack lists 0 disadvantages"):
        roll(rules_with('remove = ["disadvantages"]', {"required-disadvantages": 1}))


@pytest.mark.parametrize(
    ("toml", "mistake"),
    [
        ('remove = ["attributes.size"]', "the rules need this attribute"),
        ('remove = ["skills"]\nskills = {}', "no skill is left"),
        ('archetypes.thief.core = [["stealth/Snek"]]', "did you mean 'Sneak'"),
        ('archetypes.thief.weak = ["wil"]', "did you mean 'will'"),
        ("archetypes.thief.core = [[]]", "core"),
        ('skills.craft.subskills."A/B" = []', "no slash"),
        ('skills.craft.subskills.Wood = ["Boats", "boats"]', "listed twice"),
        ('skills.craft.kit.Glass = "Pipe"', "unknown tier"),
        ("skills.anglic.subskills.Manx = []", "each with a dialect"),
        ('names.english.language = "craft/Wood"', "expected a group and a language"),
    ],
)
def test_mistakes_in_a_pack(rules_with, toml, mistake):
    with pytest.raises(BadInput, match=mistake):
        rules_with(toml)


def test_a_rich_character_of_a_vast_pack_fits_in_its_file(rules_with, tmp_path):
    ways = ", ".join(f'"Way {n}"' for n in range(10))
    kinds = ", ".join(f'"Kind {n}" = [{ways}]' for n in range(3))
    skill = '[skills.art-{0}]\nname = "Art {0}"\nattribute = "will"\nsubskills = {{{1}}}\n'
    rules = rules_with("".join(skill.format(n, kinds) for n in range(440)))
    made = roll(rules, seed=1, settings={"budget": 10_000})
    assert len(made.sheet.skills) > 500
    assert load(save(made, tmp_path / "party")).state == "legal"
