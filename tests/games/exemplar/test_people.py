import io
import re
from collections import Counter
from dataclasses import replace

import pytest

from rollsheet import BadInput, evaluate, load_rules, roll
from rollsheet.core.figures import figures
from rollsheet.formats.export import Export
from rollsheet.formats.pasted import find_characters
from rollsheet.referee.orders import Order, connected, crew_members

RULES = load_rules("exemplar")
PACK = RULES.pack
TOLD = ("looks", "manner", "motive", "connections", "story")
GUNS = r"Pistol|Revolver|Rifle|Shotgun|Long Gun"
MODERN = r"Computer|computer|\bCar\b|Lorry|Helicopter|Ballistic|phone"
OLD_ARMS = r"Halberd|Spear|Crossbow|Plate|\bMail\b|Shield"
OUT_OF_PERIOD = {
    "medieval": f"{GUNS}|{MODERN}|American|railway|Engines",
    "gaslight": f"{MODERN}|{OLD_ARMS}",
    "modern": f"{OLD_ARMS}|Wagon|abbess",
}


def batch(count, seed=1, require=(), **settings):
    order = Order(RULES, settings, require)
    return [order.character(seed, serial) for serial in range(count)]


def repeats(people):
    answers = [made.character.answers for made in people]
    texts = [text for each in answers for key, text in each.items() if key in TOLD]
    said = Counter(sentence for text in texts for sentence in re.split(r"(?<=\.) ", text))
    return [sentence for sentence, times in said.items() if times > 1]


@pytest.mark.parametrize("setting", OUT_OF_PERIOD)
def test_nothing_is_out_of_period(setting):
    for made in batch(150, setting=setting, experience=10):
        words = f"{made.character.answers} {[stat.key for stat in made.sheet.skills]}"
        assert not re.search(OUT_OF_PERIOD[setting], words)
        assert "{" not in "".join(made.texts.values())


def test_every_archetype_has_its_core_in_every_setting():
    for key, archetype in PACK.archetypes.items():
        for setting in PACK.settings:
            for made in batch(3, archetype=key, setting=setting):
                held = {stat.trait for stat in made.sheet.skills}
                for paths in archetype.core[:2]:
                    assert any(PACK.followed[path].line[1].id in held for path in paths)
                assert len(made.draft.equipment) >= 3


def test_a_batch_shares_a_setting_and_batches_differ():
    settings = [{made.draft.setting for made in batch(5, seed)} for seed in range(12)]
    assert {len(each) for each in settings} == {1}
    assert set().union(*settings) == {"Medieval", "Gaslight", "Modern"}


@pytest.mark.parametrize("crew", PACK.crews)
def test_a_crew_shares_a_setting_and_knows_its_own(crew):
    for seed in range(6):
        members = enumerate(crew_members(RULES, PACK.crews[crew], seed))
        made = connected([member.order.character(seed, n) for n, member in members], seed)
        assert len({each.draft.setting for each in made}) == 1
        assert made[1].sheet.name in made[0].texts["connections"]
        assert repeats(made) == []


def test_the_setting_suits_a_requirement_and_gives_way_to_one():
    assert {batch(1, seed, ["Helicopter>=5"])[0].draft.setting for seed in range(6)} == {"Modern"}
    [guard] = batch(1, require=["Revolver>=6"], setting="medieval", archetype="guard")
    assert guard.draft.setting == "Medieval"
    assert guard.sheet.stat("Dexterity/Ranged Attack/Pistol/Revolver").value >= 6


def test_a_sample_takes_every_setting_alike():
    order = Order(RULES, sampled=True)
    settings = Counter(order.character(1, serial).draft.setting for serial in range(30))
    assert settings == {"Medieval": 10, "Gaslight": 10, "Modern": 10}


def test_an_unknown_setting_is_refused():
    with pytest.raises(BadInput, match="medieval"):
        roll(RULES, settings={"setting": "medeival"})


@pytest.mark.parametrize("seed", range(4))
def test_nothing_is_told_twice(seed):
    assert repeats(batch(10, seed, archetype="thief")) == []
    hundred = batch(100, seed)
    assert repeats(hundred[:10]) == []
    assert len({made.sheet.name.split()[0] for made in hundred}) == 100


def test_few_sentences_come_twice_in_fifty():
    # Each character has eight.
    assert sum(len(repeats(batch(50, seed))) for seed in range(8)) < 0.03 * 8 * 50 * 8


def test_everyone_has_an_age_and_a_story_and_says_what_they_fear():
    for made in batch(100):
        assert 18 <= made.sheet.stat("age").value <= 60
        assert all(made.texts[key] for key in TOLD)
        listings = dict(made.sheet.listings)
        for heading in ("Advantages", "Disadvantages"):
            for item in listings.get(heading, ()):
                assert item.note == made.texts[f"about.{heading.lower()}.{item.id}"] != ""


def test_a_player_says_what_a_phobia_is_of(build):
    plain = build({"will": 1}, disadvantages={"phobia": 2})
    assert plain.question("about.disadvantages.phobia").prompt == "Phobia: Of what?"
    told = evaluate(RULES, plain.character.with_answer("about.disadvantages.phobia", "Moths"))
    assert dict(told.sheet.listings)["Disadvantages"][0].note == "Moths"
    assert figures(told.sheet) == figures(plain.sheet)


@pytest.mark.parametrize("form", ["text", "json", "markdown", "csv", "xlsx"])
def test_what_a_phobia_is_of_comes_back_from_an_export(build, form):
    plain = build({"will": 1}, disadvantages={"phobia": 2, "allergy": 1})
    told = evaluate(RULES, plain.character.with_answer("about.disadvantages.phobia", "Moths; bats"))
    Export(format=form).write([(told.sheet, told.character)], out := io.BytesIO())
    (back,) = find_characters(out.getvalue(), lambda _: RULES, "exemplar")
    about = {key: text for key, text in back.character.answers.items() if key.startswith("about.")}
    assert about == {"about.disadvantages.phobia": "Moths; bats"}


def test_age_can_be_set_or_required():
    assert {made.draft.age for made in batch(5, require=["age>=70"])} == {70}
    [child] = batch(1, age=9)
    assert (child.draft.age, child.draft.story) == (9, "")


def test_a_name_suits_the_gender_and_the_period():
    names = PACK.names["english"].in_era["medieval"]
    for made in batch(10, setting="medieval", gender="female", language="english"):
        assert made.sheet.name.split()[0] in names.female


def test_a_packs_own_given_names_stand_in_every_setting(homebrew):
    rules = load_rules("exemplar", packs=homebrew('names.english.given = ["Zed"]'))
    for setting in PACK.settings:
        made = roll(rules, seed=1, settings={"language": "english", "setting": setting})
        assert made.sheet.name.startswith("Zed ")


def test_a_pack_with_no_settings_still_tells_a_story(homebrew):
    made = roll(load_rules("exemplar", packs=homebrew('remove = ["settings"]')), seed=1)
    assert made.sheet.stat("setting") is None
    assert made.draft.story.startswith("Born ")
    assert "{" not in "".join(made.texts.values())


def test_a_text_is_rolled_again_in_the_characters_own_setting():
    [made] = batch(1, setting="medieval", archetype="detective")
    brief = Order(RULES, start=made.character).brief(1)
    policies = [RULES.game.policy(made.draft, replace(brief, run=run)) for run in range(30)]
    stories = {policy.text("story") for policy in policies}
    assert len(stories) == 30
    assert not re.search(OUT_OF_PERIOD["medieval"], " ".join(stories))
