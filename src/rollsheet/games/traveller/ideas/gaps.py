"""What a finished traveller lacks, though the rules allow it."""

from rollsheet.core.ideas import IDEA, Gap
from rollsheet.core.words import listed
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.ideas.cards import plan_for


def gaps(hero: Hero) -> list[Gap]:
    """What the traveller lacks. A gap that only the dice could have filled names no question."""
    if hero.took_no_career:
        return [Gap("With no career, they have no skills, money or equipment.", "career")]
    found = []
    idea = hero.rules.idea_of({IDEA: hero.imagined})
    wanted = plan_for(hero.pack, idea.id, hero.imagined).skills if idea else ()
    if wanted and not hero.level(wanted[0]):
        chief = hero.book.skills[wanted[0]]
        found.append(Gap(f"They never learned {chief}, which your idea calls for."))
    elif not hero.skills:
        found.append(Gap("They have no skills at all."))
    found += _in_a_fight(hero)
    if hero.load_to_spare() < 0:
        found.append(Gap("They carry so much that every task is harder.", "kit"))
    return found


def _in_a_fight(hero: Hero) -> list[Gap]:
    gear = [hero.pack.gear_called(name) for name in hero.gear]
    skills_needed = [each.skill or "" for each in gear if each and each.damage]
    trained = [hero.book.skills[skill] for skill in hero.book.weapons if hero.level(skill)]
    if not hero.book.weapons or any(map(hero.level, skills_needed)):
        return []
    if trained:
        return [Gap(f"They have no weapon to use their {listed(trained, 'or')} with.", "kit")]
    if skills_needed:
        return [Gap("They have a weapon but no training with it, so they will seldom hit.")]
    return [Gap("They have no weapon, and no training with one.", "kit")]
