"""What a finished character lacks, though the rules allow it."""

from rollsheet.core.ideas import IDEA, Gap
from rollsheet.core.words import listed
from rollsheet.games.dark_conspiracy.derived import LOAD, derived
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ideas.cards import plan_for
from rollsheet.games.dark_conspiracy.ids import EMPATHY
from rollsheet.games.dark_conspiracy.npc.goals import empathic_skills
from rollsheet.games.dark_conspiracy.npc.kit import catalogue_for_shopping
from rollsheet.games.dark_conspiracy.wording.meanings import PROFESSIONAL


def gaps(hero: Hero) -> list[Gap]:
    """What the character lacks, each with the question that could mend it."""
    pack, found = hero.pack, []
    last_career = f"term.{len(hero.terms)}.career" if hero.terms else "term.1.serve"
    idea = hero.rules.idea_of({IDEA: hero.imagined})
    wanted = plan_for(pack, idea.id, hero.imagined).skills if idea else ()
    if wanted and not hero.level(wanted[0]):
        text = f"They never learned {pack.trait_names[wanted[0]]}, which your idea calls for."
        found.append(Gap(text, last_career))
    if all(hero.level(skill) < PROFESSIONAL for skill in pack.skills):
        found.append(Gap("They have no skill good enough to make a living by.", last_career))
    if not hero.level(EMPATHY) and (idle := sorted(filter(hero.level, empathic_skills(pack)))):
        names = listed([pack.trait_names[skill] for skill in idle])
        found.append(Gap(f"They have learned {names}, but have no Empathy to draw on."))
    found += _in_a_fight(hero)

    grams = sum([pack.equipment[key].grams * number for key, number in hero.equipment.items()])
    if grams > 1000 * derived(hero, LOAD).rating:
        found.append(Gap("Their equipment weighs more than they can carry freely.", "equipment"))
    return found


def _in_a_fight(hero: Hero) -> list[Gap]:
    pack, for_sale = hero.pack, catalogue_for_shopping(hero.pack).weapons
    owned = [
        pack.equipment[key].skill or "" for key in hero.equipment if pack.equipment[key].damage
    ]
    trained = [pack.trait_names[skill] for skill in for_sale if hero.has(skill)]
    if not for_sale or any(map(hero.has, owned)):
        return []
    if not hero.terms:
        return [Gap("They have no weapon, and with no career no money to buy one.", "term.1.serve")]
    if trained:
        text = f"They have no weapon to use their {listed(trained, 'or')} skill with."
        return [Gap(text, "equipment")]
    if owned:
        return [Gap("They have a weapon but no training with it.", "background")]
    return [Gap("They have no weapon, and no training with one.", "background")]
