"""The cards that a player can start from, and the choices and rows that suit each."""

from collections import Counter
from collections.abc import Collection, Sequence

from rollsheet.core.game import Rules
from rollsheet.core.ideas import Idea
from rollsheet.core.questions import Question
from rollsheet.games.stargate.draft import Hero
from rollsheet.games.stargate.model import StargatePack

MOST_SUITED = 6


def cards(rules: Rules[StargatePack]) -> Sequence[Idea]:
    """A card for each template.

    A species outranks a trade, so a "Jaffa pilot" finds the Jaffa's card, if there is only one.
    """
    templates, found = rules.pack.templates, []
    peoples = Counter(template.species for template in templates.values())
    for key, template in templates.items():
        species: tuple[str, ...] = ()
        if peoples[template.species] == 1:
            # Its id is how the name is spelt by those who leave out the apostrophe.
            species = (rules.pack.species[template.species].name, template.species)
        blurb = template.pitch or template.blurb
        found.append(Idea(key, template.name, blurb, template.keywords, template.group, species))
    return found


def suited(hero: Hero, idea: str, question: Question) -> Collection[str]:
    """The choices or rows to show before the rest. Skills follow the template, card or no card."""
    pack = hero.pack
    card = pack.templates.get(idea)
    if question.key == "template":
        return [idea] if card else _one_of_each_group(pack)
    if question.key == "species":
        return [card.species] if card else []
    if question.key == "skills" and hero.template:
        return hero.listed[:MOST_SUITED]

    models = [card] if card else [pack.templates[key] for key in _one_of_each_group(pack)]
    if question.key == "equipment":
        gear = _interleaved([template.equipment for template in models])
        return [key for key in gear if not pack.equipment[key].basic][:MOST_SUITED]
    if question.key in ("skills", "listed-skills"):
        skills = [pack.skill_ids[key] for key in _interleaved([each.skills for each in models])]
        if question.key == "skills" and hero.listed:
            skills = [skill for skill in skills if skill in hero.listed] or hero.listed
        return skills[:MOST_SUITED]
    return ()


def _one_of_each_group(pack: StargatePack) -> list[str]:
    firsts: dict[str, str] = {}
    for key, template in pack.templates.items():
        firsts.setdefault(template.group, key)
    return list(firsts.values())


def _interleaved(lists: Sequence[Sequence[str]]) -> list[str]:
    """The first of each list, then the second of each, and so on, with none twice."""
    places = sorted((pair for each in lists for pair in enumerate(each)), key=lambda pair: pair[0])
    return list(dict.fromkeys(entry for _, entry in places))
