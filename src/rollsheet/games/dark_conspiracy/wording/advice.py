"""What a player is told at each question: the words of its rows, and advice with exact chances."""

from collections.abc import Callable, Mapping, Sequence
from fractions import Fraction
from functools import lru_cache

from rollsheet.core.ask import Rows
from rollsheet.core.extras import with_gear_stats
from rollsheet.core.questions import Advice, Row, Values
from rollsheet.core.sheet import Item, show
from rollsheet.core.words import counted, listed
from rollsheet.games.dark_conspiracy.career_model import TEST
from rollsheet.games.dark_conspiracy.draft import Hero
from rollsheet.games.dark_conspiracy.ids import DOLLARS
from rollsheet.games.dark_conspiracy.model import DarkPack, Equipment
from rollsheet.games.dark_conspiracy.wording import meanings

_LONG_LIST = 12


def row(pack: DarkPack, key: str, low: int, high: int, price: int = 1, step: int = 1) -> Row:
    """The row of an attribute or skill, standing at its lowest."""
    trait = pack.skills.get(key) or pack.attributes[key]
    return Row(key, trait.name, low, low, high, step, price, note=trait.blurb)


def rises(hero: Hero, keys: Sequence[str], room: Callable[[str], int], added: Values) -> list[Row]:
    """Rows of levels added to what is held: `3 to 5`."""
    return [_rise(hero.pack, key, hero.level(key), room(key), added.get(key, 0)) for key in keys]


@lru_cache(maxsize=8_192)
def _rise(pack: DarkPack, key: str, level: int, room: int, added: int) -> Row:
    shown = f"{level} to {level + added}" if added else str(level)
    return row(pack, key, 0, room)._replace(
        value=added, shown=shown, meaning=meanings.of_row(key, level + added)
    )


def with_meanings(rows: Sequence[Row]) -> list[Row]:
    """Rows whose values are whole ratings, each with what that means."""
    return [each._replace(meaning=meanings.of_row(each.id, each.value)) for each in rows]


def by_attribute(pack: DarkPack, rows: Sequence[Row]) -> list[Row]:
    """A long list of skills, under a heading for each attribute. A short one stays as it is."""
    if len(rows) <= _LONG_LIST:
        return list(rows)
    skills = pack.skills
    under: dict[str, list[Row]] = {key: [] for key in pack.attribute_ids}
    for row in rows:
        if (attribute := skills[row.id].attribute) in under:
            under[attribute].append(_indented(row))
    found = []
    for key, its_rows in under.items():
        if its_rows:
            found.append(Row(f"attribute:{key}", f"{pack.trait_names[key]} skills", heading=True))
            found += its_rows
    return found


@lru_cache(maxsize=8_192)
def _indented(row: Row) -> Row:
    return row._replace(depth=1)


def describe(item: Equipment) -> str:
    """An item's blurb and statistics."""
    stats = with_gear_stats(Item(item.name), item).stats
    return " ".join([item.blurb, *[f"{stat.name} {stat.shown}." for stat in stats]]).strip()


def with_weapon_skills(hero: Hero, rows: Rows, bought: Values) -> list[Row]:
    """The catalogue, with the buyer's skill beside each weapon."""
    names, items = hero.pack.trait_names, hero.pack.equipment
    found = []
    for each in rows(bought):
        if not each.heading and items[each.id].ranges and (skill := items[each.id].skill):
            each = each._replace(
                note=f"Your skill: {names[skill]} {hero.level(skill)}. {each.note}"
            )
        found.append(each)
    return found


def on_rolling(scores: Mapping[str, int]) -> Advice:
    """What the attribute rolls are for, and what they have come to."""
    so_far = f" So far: {listed(map(str, scores.values()))}." if scores else ""
    return Advice(f"You assign them afterwards.{so_far}")


def on_assigning(hero: Hero, attribute: str, choice: str) -> Advice | None:
    """What the attribute is for."""
    return None if choice else Advice(hero.pack.attributes[attribute].blurb)


def on_career(
    hero: Hero, choice: str, promotion: Fraction | None, military_initiative: int
) -> Advice:
    """What a term in this career would bring, and the chance of promotion."""
    term = len(hero.terms) + 1 if choice in hero.trained else None
    text = _brings(hero.pack, choice, term, choice in hero.services, military_initiative)
    return Advice(text, [("Promotion", promotion)] if promotion is not None else ())


@lru_cache(maxsize=4_096)
def _brings(
    pack: DarkPack, career_id: str, later_term: int | None, served: bool, military_initiative: int
) -> str:
    career, (skills, later, rest) = pack.careers[career_id], _gains(pack, career_id)
    if later_term:
        skills = f"{counted(pack.age_band(later_term).skill_points, 'skill point')} for {later}."
    if career.kind == "military":
        rest += f" Military service makes base Initiative {military_initiative}."
    if career.initiative:
        rest += f" Initiative +{career.initiative}, once."
    if not served:
        for each, n in career.raises.items():
            rest += f" {pack.trait_names[each]} +{n}, once."
    return f"{skills} {rest}"


def on_service(hero: Hero, choice: str) -> Advice | None:
    """What training for this career would teach."""
    return Advice(_gains(hero.pack, choice)[0]) if choice else None


def on_promotion(hero: Hero, talented: int, chance: Fraction) -> Advice:
    """The chance of promotion, and what helps."""
    service, test = hero.terms[-1], hero.pack.military_promotion
    text = "A promotion brings one more skill point."
    if points := service.career.promotion_resource_points:
        text += f" It also brings {counted(points, 'Resource Point')}."
    if service.promoted_by == TEST and test:
        schools = listed([hero.pack.careers[key].name for key in test.eased_by], "or")
        text += f" It tests {hero.pack.trait_names[test.attribute]}."
        if schools:
            text += f" A term of {schools} makes it easier."
    elif talent := service.career.promotion_attribute:
        helps = "has made" if hero.level(talent) >= talented else "would make"
        text += f" {hero.pack.trait_names[talent]} {talented} or more {helps} it one easier."
    return Advice(text, [("Promotion", chance)])


def on_another_term(age: int, chance: Fraction) -> Advice:
    """The chance that the roll gives another term."""
    return Advice(f"Otherwise play begins, at {age}.", [("Another term", chance)])


def on_serving(hero: Hero, ageing: Callable[[int], Fraction], choice: str) -> Advice | None:
    """What another term would give, and what ageing might take."""
    if choice or not hero.terms:
        return None
    band, names = hero.pack.age_band(len(hero.terms) + 1), hero.pack.trait_names
    points = counted(band.skill_points, "skill point")
    return Advice(
        f"A career already served would give {points}; a new one, its first-term skills.",
        [(f"Lose 1 {names[each]}", ageing(hero.level(each))) for each in band.checks],
    )


@lru_cache(maxsize=1024)
def _gains(pack: DarkPack, career_id: str) -> tuple[str, str, str]:
    """A career's first term, its later skills and what every term gives, in words."""
    career, names = pack.careers[career_id], pack.trait_names
    gains = [f"{names[skill]} {f'+{n}' if n else 0}" for skill, n in career.first_term.items()]
    for choice in career.choices:
        levels, among = choice.levels, listed([names[k] for k in career.skills_of(choice)], "or")
        many = (
            f"as many levels as {names[levels]}"
            if isinstance(levels, str)
            else counted(levels, "level")
        )
        gains.append(f"{many} {'in one of' if choice.together else 'among'} {among}")
    if services := listed([pack.careers[key].name for key in career.trains_for], "or"):
        gains.append(f"the first term of {services}")
    first = listed(gains)
    later = listed([names[skill] for skill in career.later_skills], "or")
    each = [
        show(career.money, DOLLARS),
        counted(career.resource_points, "Resource Point"),
        counted(career.contacts, "contact"),
        counted(career.secondary_activities, "secondary activity", "secondary activities"),
    ]
    first = f"First term: {first or 'no skills'}."
    return first, later or "no skills", f"Each term: {listed(each)}."
