"""A pack's careers, laid out as the tables that the rules roll on."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from rollsheet.core import limits
from rollsheet.core.dice import Dice, read_dice
from rollsheet.core.errors import BadInput
from rollsheet.core.kit import Ware
from rollsheet.core.names import find, fold, names_of, slug
from rollsheet.core.sheet import show
from rollsheet.core.words import listed, plain
from rollsheet.games.traveller.model import (
    ADVANCED,
    BENEFITS,
    CASH,
    CREDITS,
    DIGITS,
    NAMES,
    NO_CAREER,
    OWN,
    PSIONICS,
    SERVICE,
    Benefit,
    Career,
    Effect,
    TravellerPack,
)
from rollsheet.games.traveller.play_model import Equipment
from rollsheet.games.traveller.term import HIGHEST, LOWEST, Standing


class Offered(NamedTuple):
    """An option as a player sees it. A table has a skill or characteristic for each face."""

    name: str
    blurb: str = ""
    entries: Sequence[str] = ()
    group: str = ""


class Event(NamedTuple):
    """A term effect on offer. Its blurb is the story."""

    name: str
    blurb: str
    hook: str = ""
    rule: str = ""
    group: str = ""


OTHERWISE = "Or else"
"""The heading of the options that are not in the pack."""
_SOMETHING_ELSE = Event("Something else", "Write your own.", group=OTHERWISE)


class Reward(NamedTuple):
    """A row of benefits: what may be taken, by id, and the dice for how many."""

    name: str
    options: Mapping[str, str]
    raises: Mapping[str, tuple[str, int]]
    dice: Dice | None


class Tables:
    """One career. `services` has an entry for each face of the die, and `benefits` for each row."""

    def __init__(self, key: str, career: Career, book: "Book") -> None:
        pack, short = book.pack, book.short

        def table(name: str, entries: Sequence[str]) -> Offered:
            shown = [f"+1 {short[e]}" if e in short else pack.skills[e].name for e in entries]
            return Offered(name, ", ".join(shown), entries)

        self.id, self.name, self.blurb, self.entry = key, career.name, career.blurb, career
        self.pack, self.book, self.group = pack, book, career.group or "Other careers"
        self.rank_skills = {
            find(title, (*career.enlisted, *career.officers)): grants
            for title, grants in career.rank_skills.items()
        }
        self.thresholds, self.dm_per_term = tuple(career.dm.items()), career.dm_per_term
        self.titles = career.enlisted, career.officers
        self.every_title = (*career.enlisted, *career.officers)
        self.ladders = len(career.enlisted), len(career.officers)
        its_own = {k: _events(each, "In this career") for k, each in career.effect_lists().items()}
        self.events = {
            # A career's effects come first, and stand in for common ones with the same id.
            kind: {**events, **book.events[kind], **events, OWN: _SOMETHING_ELSE}
            for kind, events in its_own.items()
        }
        tables = {
            "personal": table("Personal Development", career.personal),
            "basic": table("Basic Training", career.basic),
            "specialist": table("Specialist Training", career.specialist or ()),
            ADVANCED: table("Advanced Education", career.advanced or ()),
        }
        self.picks = {key: each for key, each in tables.items() if each.entries}
        self.services = [
            (name, {skill: pack.skills[skill] for skill in taught})
            for name, taught in career.services.items()
            for _ in range(6 // len(career.services))
        ]
        how = f"Roll a service, then choose a skill: {', '.join(career.services)}"
        duty = {SERVICE: Offered("Special Duty", how)} if self.services else {}
        self.picks_on_duty = duty | self.picks
        self.benefits = [_reward(benefit, short, book.items) for benefit in career.benefits]
        self.rewards = {
            CASH: Offered("Cash", ", ".join([show(cash, CREDITS) for cash in career.cash])),
            BENEFITS: Offered("Benefits", ", ".join([row.name for row in self.benefits])),
        }

    def title(self, standing: Standing) -> str:
        """The name of a rank, or "" if the career has no ranks of that kind."""
        ladder = self.titles[standing.officer]
        return ladder[standing.rank - 1] if ladder else ""

    def dm(self, characteristics: Mapping[str, int], term: int) -> int:
        """The DM for the term with this number."""
        dm = self.dm_per_term * term
        for trait, least in self.thresholds:
            if characteristics[trait] >= least:
                dm += 1
        return dm

    def places(self, trait: str) -> dict[str, int]:
        """How many faces of the die can raise a trait, on each of the career's tables."""
        entries = {trait, *[key for key, held in self.book.cascades.items() if trait in held]}
        if trait in self.book.cascades:
            entries |= set(self.pack.below(trait))
        places = {
            key: sum([e in entries for e in table.entries]) for key, table in self.picks.items()
        }
        return {**places, SERVICE: sum([not entries.isdisjoint(s) for _, s in self.services])}

    def grants(self, trait: str) -> bool:
        """Whether joining or some rank can give a trait."""
        given = list(self.entry.starting_skills)
        for skills in self.rank_skills.values():
            given += skills
        wanted = {trait, *self.book.cascades.get(trait, ())}
        return any(wanted & {each, *self.book.cascades.get(each, ())} for each in given)


class Book:
    """A whole pack, with the lookups that the rules need worked out once.

    - `characteristics`, `skills` and `items` have names by id, and `gear` has blurbs by slug.
    - `cascades` has the skills at the foot of each cascade.
    - `psionics` is the id of that characteristic, if there is one.
    - `events` has the term effects that every career shares.
    - `callings` has the careers, and the choice of no career.
    - `wares` has the equipment for sale, and `weapons` the ids of the weapons in it, by skill.
    - `kits` has the equipment that goes with each skill, and `skill_for` the skill of each weapon.
    - `light_load` is the grams carried freely for each point of Strength.
    """

    def __init__(self, pack: TravellerPack) -> None:
        self.pack, self.skills = pack, names_of(pack.skills)
        self.characteristics = NAMES | names_of(pack.characteristics)
        self.short = {trait: name[:3] for trait, name in self.characteristics.items()}
        self.dice = {key: read_dice(each.dice) for key, each in pack.characteristics.items()}
        psionic = [k for k in self.dice if {fold(k), fold(self.characteristics[k])} & PSIONICS]
        self.psionics = next(iter(psionic), "")
        self.cascades = {
            key: {s: pack.skills[s] for s in pack.below(key) if not pack.skills[s].cascade}
            for key, skill in pack.skills.items()
            if skill.cascade
        }
        self.events = {k: _events(each, "In any career") for k, each in pack.effect_lists().items()}
        self.items = names_of(pack.equipment)
        self.careers = {key: Tables(key, career, self) for key, career in pack.careers.items()}
        none = Offered("No career", "Begin play at 18, with no terms served.", group=OTHERWISE)
        self.callings: dict[str, Tables | Offered] = {**self.careers}
        self.callings.setdefault(NO_CAREER, none)
        self.military = [career for career in self.careers.values() if career.entry.military]
        self.gear = {slug(g.name): g.blurb for g in (*pack.equipment.values(), *pack.gear.values())}
        self.loads = sorted(pack.loads.values(), key=lambda load: load.kg)
        free = [1000 * load.kg for load in self.loads if not load.dm]
        self.light_load = max(free, default=limits.NUMBER)
        wares = {key: _ware(key, each) for key, each in pack.equipment.items()}
        self.wares = {key: wares[key] for key, e in pack.equipment.items() if e.price is not None}
        self.wares_by_name = {ware.name: ware for ware in wares.values()}
        self.kits = {key: skill.kit for key, skill in pack.skills.items()}
        self.skill_for = {key: gear.skill or "" for key, gear in pack.equipment.items()}
        self.weapons: dict[str, list[str]] = {}
        for key in self.wares:
            if (gear := pack.equipment[key]).damage and gear.skill:
                self.weapons.setdefault(gear.skill, []).append(key)

    def find_characteristic(self, typed: str) -> str | None:
        """The id that a name or its three letters mean."""
        return find(typed, self.characteristics) or find(typed, self.short)

    def entered_key(self, trait: str) -> str:
        """The question that asks an existing character for a characteristic beside the six."""
        return "existing.psionics" if trait == self.psionics else f"existing.characteristic.{trait}"


book = lru_cache(maxsize=32)(Book)


def _events(effects: Mapping[str, Effect], group: str) -> dict[str, Event]:
    events = {}
    for key, effect in effects.items():
        name = effect.name or key.replace("-", " ").capitalize()
        events[key] = Event(name, effect.story, effect.hook, effect.rule, effect.group or group)
    return events


def _ware(key: str, gear: Equipment) -> Ware:
    if gear.damage:
        use = f"weapon: {gear.skill}"
    elif gear.protection:
        use = "armour: any"
    else:
        use = key
    # Only a weapon may take more than half of a rolled traveller's remaining money.
    return Ware(gear.name, gear.price or 0, gear.grams, use, times_over=1 if gear.damage else 2)


def _reward(benefit: Benefit, short: Mapping[str, str], items: Mapping[str, str]) -> Reward:
    options, raises = {}, {}
    for thing in benefit.things:
        key = slug(thing) or thing
        options[key] = items.get(key, thing)
        if thing.startswith("+"):
            amount, _, trait = thing.partition(" ")
            options[key], raises[key] = f"{amount} {short[trait]}", (trait, int(amount))
    name = listed(options.values(), "or")
    if benefit.dice:
        name = f"{benefit.dice} × {name}"
    return Reward(name, options, raises, read_dice(benefit.dice) if benefit.dice else None)


def read_upp(typed: str) -> dict[str, int]:
    """The characteristics with which a career may begin."""
    digits = plain(typed).strip().upper()
    if len(digits) != len(NAMES) or not set(digits) <= set(DIGITS[LOWEST : HIGHEST + 1]):
        raise BadInput(
            f"a UPP is six digits from 1 to F (Str Dex End Int Edu Soc), such as 949B98, "
            f"not {typed[:60]!r}"
        )
    return dict(zip(NAMES, map(DIGITS.index, digits), strict=True))
