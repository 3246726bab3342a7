"""The cards that a player starts from, what suits each, and what a finished character lacks."""

from collections.abc import Collection, Sequence

from rollsheet.core.game import Rules
from rollsheet.core.ideas import Gap, Idea, kind_for
from rollsheet.core.names import fold
from rollsheet.core.questions import Question
from rollsheet.games.dcs.draft import Hero
from rollsheet.games.dcs.model import AVERAGE, NATIVE_LANGUAGE, Archetype, DcsPack
from rollsheet.games.dcs.picture import pictured
from rollsheet.games.dcs.wording.meanings import PROFESSIONAL

_SHORT_LIST = 12
_MOST_SUITED = 6
_SUITED_BONUSES = 4
_SUITED_PENALTIES = 3


def cards(rules: Rules[DcsPack]) -> list[Idea]:
    """A card for each archetype. A keyword that two share goes to the later, so homebrew wins."""
    archetypes = rules.pack.archetypes
    words = {key: _words_for(each) for key, each in archetypes.items()}
    owners = {fold(word): key for key in archetypes for word in words[key]}
    owners |= {fold(each.name): key for key, each in archetypes.items()}
    found = []
    for key, each in archetypes.items():
        keywords = [word for word in words[key] if owners[fold(word)] == key]
        found.append(Idea(key, each.name, each.blurb, keywords, each.group))
    return found


def _words_for(archetype: Archetype) -> list[str]:
    words = list(archetype.keywords)
    for concept in archetype.concepts:
        words += [concept, *archetype.words.get(concept, ())]
    return words


def concept_in(words: str, archetype: Archetype) -> str | None:
    """The one of an archetype's concepts that a player's words describe, if any."""
    keywords = {name: (name, *archetype.words.get(name, ())) for name in archetype.concepts}
    return kind_for(words, (archetype.name, *archetype.keywords), keywords)


def suited(hero: Hero, idea: str, question: Question) -> Collection[str]:
    """The choices or rows to show first."""
    pack, archetype = hero.pack, hero.pack.archetypes.get(idea)
    if question.key == "language":
        return [pack.native_language]
    if question.key == "background":
        one_of_each_group = {life.group: key for key, life in reversed(pack.backgrounds.items())}
        return archetype.backgrounds if archetype else list(one_of_each_group.values())
    if question.key == "aptitudes" and archetype:
        return [key for key, score in archetype.aptitudes.items() if score > AVERAGE]
    if question.key == "aspects":
        return _suited_aspects(pack, _called_for(hero, archetype))
    if question.key.endswith(".months") and len(question.rows) > _SHORT_LIST:
        return [f"{key}/{way}" for key in pack.aptitudes for way in ("practice", "school")]
    if question.key.startswith("abilities.") or question.key == "existing.skills":
        on_offer = {row.id for row in question.rows if not row.barred}
        usual = sorted(pack.abilities, key=lambda key: -pack.abilities[key].pastime)
        keys = pictured(pack, hero.concept).suiting([*_called_for(hero, archetype), *usual])
        return [key for key in keys if key in on_offer][:_MOST_SUITED]
    return ()


def _called_for(hero: Hero, archetype: Archetype | None) -> list[str]:
    """The abilities of the character's concept, or else the best of each; then the essentials."""
    pack, keys = hero.pack, list[str]()
    if archetype:
        if concept := concept_in(hero.concept, archetype):
            keys += archetype.concepts[concept]
        else:
            keys += [abilities[0] for abilities in archetype.concepts.values() if abilities]
        keys += [key for key in archetype.abilities if key in pack.abilities]
    for essential in pack.essentials.values():
        keys += pack.abilities_in(essential.abilities)[:1]
    return pictured(pack, hero.concept).suiting(keys)


def _suited_aspects(pack: DcsPack, abilities: Sequence[str]) -> list[str]:
    """Bonuses to these abilities first, and penalties that leave them alone."""
    to_these, general, others, penalties = [], [], [], []
    for key, aspect in pack.aspects.items():
        touches = aspect.on is not None and not set(pack.members[aspect.on]).isdisjoint(abilities)
        if aspect.penalty or (aspect.cost or 0) < 0:
            if not touches:
                penalties.append(key)
        elif touches:
            to_these.append(key)
        elif aspect.on is None:
            general.append(key)
        else:
            others.append(key)
    return [*to_these, *general, *others][:_SUITED_BONUSES] + penalties[:_SUITED_PENALTIES]


def gaps(hero: Hero) -> list[Gap]:
    """What the character lacks: a good ability, the pack's essentials, a language, equipment."""
    pack, found = hero.pack, []
    learnt = [each for each in hero.abilities.values() if not each.from_childhood]
    if not any(hero.with_aspects(each) >= PROFESSIONAL for each in learnt):
        richest = max(hero.tallies, key=lambda key: hero.tallies[key].earned)
        text = f"No ability is good enough to rely on. That takes a level of {PROFESSIONAL}."
        found.append(Gap(text, f"abilities.{richest}"))
    for essential in pack.essentials.values():
        enough = [hero.abilities[key] for key in pack.abilities_in(essential.abilities)]
        # An ability of the player's own counts too, if its whole group does.
        enough += [each for each in learnt if each.group in essential.abilities]
        if enough and not any(hero.with_aspects(each) > 0 for each in enough):
            found.append(Gap(essential.lacking, f"abilities.{enough[0].aptitude}"))
    if hero.native == pack.catalogue[NATIVE_LANGUAGE]:
        found.append(Gap("Their native language has no name.", "language.name"))
    if not hero.equipment:
        found.append(Gap("They own nothing: no tools, and no weapon.", "equipment"))
    return found
