"""The decisions of a rolled traveller: a career that suits, and skills that hang together."""

from collections.abc import Collection, Container, Iterable, Sequence
from functools import lru_cache
from math import floor

from rollsheet.core.ask import Budgeting, Rows
from rollsheet.core.game import Brief, Policy, not_barred
from rollsheet.core.names import slug
from rollsheet.core.questions import Values
from rollsheet.core.variety import BatchPosition
from rollsheet.games.traveller.draft import Hero
from rollsheet.games.traveller.model import BENEFITS, CASH, EFFECT_LISTS, NO_CAREER, SERVICE
from rollsheet.games.traveller.npc import effects, face, kit
from rollsheet.games.traveller.npc.orders import careers_open, terms_allowed
from rollsheet.games.traveller.tables import Tables

# A pool is a sequence in which each option is repeated as often as its weight.
_AIMS = (2,) * 14 + (3,) * 12 + (4,) * 7 + (5,) * 4 + (6, 6, 7)
_WOUNDS = ("strength", "dexterity", "endurance") * 3 + ("intelligence",)
_EFFECT_LISTS = frozenset(EFFECT_LISTS)
_APPEAL_BY_DM = (0.2, 0.45, 0.8, 1.0)
_UNSUITED = 0.001
"""What is left of a career's appeal to one it does not suit. Not 0: it may be the only career."""
_SPECIAL_DUTY_SHARE = 0.55
_PATIENCE = 6
"""The terms spent chasing a requirement at first. Later attempts wait longer."""


class Leaning:
    """How one archetype goes about one career.

    `fit` counts the places in the career's tables that teach one of its skills. `trade` is the
    first skill of Basic Training, without which nobody looks the part.
    """

    def __init__(self, career: Tables, skills: Sequence[str]) -> None:
        self.skills, self.trade = frozenset(skills), career.entry.basic[0]
        places = [career.places(skill) for skill in self.skills]
        hits = {key: sum(each[key] for each in places) for key in career.picks}
        self.fit = sum(sum(each.values()) for each in places)
        self.tables = [key for key, count in hits.items() for _ in range(2 + count**2)]


@lru_cache(maxsize=1_024)
def leanings(career: Tables) -> tuple[dict[str, Leaning], list[Leaning]]:
    """Each archetype's, and a pool of those that suit. Homebrew needs no data for it."""
    by_id = {key: Leaning(career, each.skills) for key, each in career.pack.archetypes.items()}
    suited = [leaning for leaning in by_id.values() for _ in range(leaning.fit**2 // 16)]
    return by_id, suited or [Leaning(career, ())]


class TravellerPolicy(Policy[Hero]):
    """Aims for two to five terms, now and then more, and retires at the first chance after."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        self.draft, self.brief = draft, brief
        self.book, self.position = draft.book, BatchPosition(brief.run, brief.serial)
        self.random = brief.rng.random
        self.aim = self.any_of(_AIMS)
        self.archetype = str(brief.settings.get("archetype", ""))
        self._career: Tables | None = None

    def decide(self, key: str, options: Collection[str], barred: Collection[str]) -> str:
        """The last word of a key says what kind of choice it is."""
        kind = key.rpartition(".")[2]
        if kind in _EFFECT_LISTS:
            return self.effect(kind)
        legal = not_barred(options, barred) if barred else options
        match kind:
            case "table":
                return self.table(legal)
            case "reward":
                return self.reward(legal)
            case "skill":
                return self.skill(legal)
            case "next":
                return self.next()
            case "speciality":
                return self.speciality([*legal])
            case "origin":
                return "rolled"
            case "career":
                return self.career()
            case "wound":
                return self.wound([*legal])
            case "repair":
                return self.repair()
            case "benefit":
                return self.benefit([*legal])
            case "species":
                return self.species([*legal])
        return self.choose(key, [*legal])

    def species(self, legal: Sequence[str]) -> str:
        """One that the order allows, as often as its weight."""
        peoples = self.draft.pack.species
        allowed = [key for key in legal if self.brief.allows("species", peoples[key].name)]
        return self.weighted({key: peoples[key].weight for key in allowed or legal})

    def text(self, key: str) -> str:
        hero, position = self.draft, self.position
        match key:
            case "manner" | "motive" | "connections":
                return position.phrase(hero.pack.phrases, key)
            case "looks":
                return face.looks(hero, position)
            case "homeworld" if homeworlds := hero.pack.homeworlds:
                return position.pick(homeworlds, "homeworlds")
            case "name" if name_lists := hero.pack.names:
                return position.name_among([*name_lists.values()], self.gender)
        if key.startswith("beginning.") and hero.career:
            return "" if self.brief.wordless else face.beginning(hero.career, position)
        return super().text(key)

    def allocate(
        self, key: str, values: dict[str, int], rows: Rows, budget: Budgeting | None
    ) -> Values:
        """A kit, unless one is begun. It leaves the credits that the order asks for."""
        hero = self.draft
        if key != "kit" or hero.career is None:
            return super().allocate(key, values, rows, budget)
        if values or self.brief.sampled:
            return values
        allowed, cash = self.brief.allowed("credits"), hero.credits.value
        return kit.shopping(hero, hero.career.entry, cash - max(allowed.low, 0), self.random())

    def career(self) -> str:
        """Any career, but more often one with a good DM and the archetype's skills."""
        careers = self.book.careers
        legal = list(careers)
        if self.archetype:
            return self.weighted({key: self.appeal(careers[key]) for key in legal})
        # Drawing until one appeals gives the same weights without working out every DM.
        while self.random() > self.appeal(career := careers[self.any_of(legal)]):
            pass
        return career.id

    def appeal(self, career: Tables) -> float:
        """A career's weight. With no archetype it is at most 1."""
        characteristics = self.draft.characteristics
        appeal = _APPEAL_BY_DM[min(career.dm(characteristics, 1), 3)]
        for trait, least in career.entry.suits.items():
            if characteristics[trait] < least:
                appeal *= _UNSUITED
                break
        if self.archetype:
            # Where its core skills are seen to, an archetype can come from further afield.
            fit = leanings(career)[0][self.archetype].fit
            appeal *= fit ** (2 if self.brief.wishes else 3) + 0.01
        return appeal

    def effects_left(self, kind: str) -> list[str]:
        """The effects in one of the career's lists that have not happened yet."""
        return not_barred(self.draft.serving.events[kind], self.draft.happened[kind])

    def effect(self, kind: str) -> str:
        """A term effect from the pack, most often one of the career's own.

        An effect with a hook is swapped for one with the same rule, so that the odds stay as they
        are. The swap comes from the hooks set aside for this place in the batch. Once the first of
        those has been used, it is an effect with no hook.
        """
        career, brief = self.draft.serving, self.brief
        happened = self.draft.happened[kind]
        choice = self.drawn(effects.pool(career, kind), happened)
        event = career.events[kind][choice]
        if not event.hook:
            return choice
        tens, place = divmod(brief.serial, effects.SHARES)
        share = effects.share(career, kind, event.rule, (brief.run + place) % effects.SHARES)
        for key in share.its_own:
            if key not in happened:
                return key
        common = share.common
        first = (brief.run // effects.SHARES + tens) % max(len(common), effects.TENS_TO_A_REPEAT)
        if first < len(common) and common[first] not in happened:
            return common[first]
        for spare in (share.without_hook, common):
            for key in spare:
                if key not in happened:
                    return self.drawn(spare, happened)
        return choice

    def drawn(self, pool: Sequence[str], barred: Container[str]) -> str:
        """Any option from a pool that is not barred."""
        while (choice := pool[floor(self.random() * len(pool))]) in barred:
            pass
        return choice

    def table(self, legal: Collection[str]) -> str:
        """A table that the archetype likes, or the one that raises characteristics at the limit."""
        random = self.random
        if self.draft.at_skill_limit():
            return "personal"
        if SERVICE in legal and random() < _SPECIAL_DUTY_SHARE:
            return SERVICE
        leaning = self.leaning()
        if leaning.trade not in self.draft.working and not self.archetype and random() < 0.6:
            return "basic"
        tables = leaning.tables
        while (choice := tables[floor(random() * len(tables))]) not in legal:
            pass
        return choice

    def skill(self, legal: Collection[str]) -> str:
        """The career's trade first, then the archetype's skills, and seldom past level 3."""
        leaning, held = self.leaning(), self.draft.skills
        if leaning.trade in legal and leaning.trade not in held:
            return leaning.trade
        liked = leaning.skills
        return self.any_of([s for s in legal if s in liked and held.get(s, 0) < 3] or [*legal])

    def speciality(self, legal: Sequence[str]) -> str:
        """More of one that is held, as a rule."""
        held = [skill for skill in legal if 0 < self.draft.level(skill) < 3]
        return self.any_of(held if held and self.random() < 0.7 else legal)

    def benefit(self, legal: Sequence[str]) -> str:
        """Something not yet owned."""
        return self.any_of(_without(legal, {slug(name) for name in self.draft.gear}))

    def wound(self, legal: Sequence[str]) -> str:
        """A wound to the body, as a rule."""
        return self.any_of(_WOUNDS)

    def next(self) -> str:
        """Whether to serve on when free to retire."""
        return "stay" if self.draft.terms < self.aim else "retire"

    def reward(self, legal: Collection[str]) -> str:
        """Cash first, then either."""
        wants_cash = not self.draft.credits.value or self.random() < 0.4
        return CASH if wants_cash and CASH in legal else BENEFITS

    def repair(self) -> str:
        """Whether to pay for a wound to be mended."""
        return "repair" if self.random() < 0.7 else "keep"

    def leaning(self) -> Leaning:
        """The archetype's way with the career in hand. With none set, one that fits the past."""
        career = self.draft.serving
        if career is not self._career:
            (by_id, pool), held = leanings(career), self.draft.skills
            if self.archetype:
                leaning = by_id[self.archetype]
            elif held:
                suited = [self.any_of(pool) for _ in range(12)]
                leaning = max(suited, key=lambda each: sum(held.get(s, 0) for s in each.skills))
            else:
                leaning = self.any_of(pool)
            self._career, self._leaning = career, leaning
        return self._leaning


class OrderedPolicy(TravellerPolicy):
    """Chooses what best serves the referee's requirements. The dice stay fair."""

    def __init__(self, draft: Hero, brief: Brief) -> None:
        super().__init__(draft, brief)
        self.floors, self.ceilings = brief.floors(), brief.ceilings()
        traits = {
            name: trait for trait, name in (self.book.characteristics | self.book.skills).items()
        }
        self.least = {traits[key]: n for key, n in self.floors.items() if key in traits}
        self.most = {traits[key]: n for key, n in self.ceilings.items() if key in traits}
        self.wished = {
            traits[each.measure.key]: int(each.value)
            for each in brief.wishes
            if each.measure.key in traits
        }
        self.terms = terms_allowed(brief)

    def held(self, trait: str) -> int:
        """A characteristic or a skill as it stands."""
        return self.draft.characteristics.get(trait) or self.draft.level(trait)

    def too_low(self) -> list[str]:
        """The traits that do not yet meet a requirement."""
        return [trait for trait, least in self.least.items() if self.held(trait) < least]

    def wanted(self) -> list[str]:
        """Those, and after them the core skills and the characteristics that fall short."""
        wished = self.wished.items()
        return self.too_low() or [trait for trait, least in wished if self.held(trait) < least]

    def full(self) -> list[str]:
        """The traits that must rise no further."""
        return [trait for trait, most in self.most.items() if self.held(trait) >= most]

    def text(self, key: str) -> str:
        for measure, comparison, value in self.brief.requirements:
            if key == measure.key == "homeworld" and comparison == "=":
                return str(value)
        return super().text(key)

    def career(self) -> str:
        if self.terms and not self.terms[-1]:
            return NO_CAREER
        wanted, weights = self.too_low(), {}
        for career in careers_open(self.brief):
            weight = self.appeal(career)
            for trait in wanted:
                weight *= max(_chances(career, trait).values()) + career.grants(trait) / 3 + 0.001
            weights[career.id] = weight
        return self.weighted(weights)

    def effect(self, kind: str) -> str:
        hero = self.draft
        events = hero.serving.events[kind]
        untaught = any(not any(_chances(hero.serving, t).values()) for t in self.too_low())
        if untaught and (wars := [k for k in self.effects_left(kind) if events[k].rule == "war"]):
            return self.any_of(wars)
        choice = super().effect(kind)
        if events[choice].rule in ("demoted", "chased-out") and "officer_rank" in self.floors:
            return super().effect(kind)
        return choice

    def table(self, legal: Collection[str]) -> str:
        career, wanted, full = self.draft.serving, self.wanted(), self.full()
        usual = super().table(legal)
        if self.draft.at_skill_limit():
            wanted = [trait for trait in wanted if trait in self.book.characteristics]
        if not wanted and not full:
            return usual

        def worth(table: str) -> tuple[float, bool]:
            gain = sum([_chances(career, trait)[table] for trait in wanted])
            # A service has several skills, so an unwanted one can be passed over.
            risk = 0 if table == SERVICE else sum([_chances(career, t)[table] for t in full])
            return gain - 3 * risk, table == usual

        return max(legal, key=worth)

    def skill(self, legal: Collection[str]) -> str:
        cascades = self.book.cascades
        wanted = [trait for trait in self.wanted() if trait in legal]
        wanted += [s for s in legal if any(t in cascades.get(s, ()) for t in self.wanted())]
        return self.any_of(wanted) if wanted else super().skill(_without(legal, self.full()))

    def speciality(self, legal: Sequence[str]) -> str:
        for trait in self.wanted():
            if ways := [s for s in legal if s == trait or s in self.book.cascades.get(trait, ())]:
                return max(ways, key=lambda skill: (self.held(skill), self.random()))
        return super().speciality(_without(legal, self.full()))

    def wound(self, legal: Sequence[str]) -> str:
        if over := [trait for trait in legal if self.held(trait) > self.most.get(trait, 99)]:
            return self.any_of(over)
        usual = super().wound(legal)
        return self.any_of(_without(legal, self.least)) if usual in self.least else usual

    def next(self) -> str:
        hero, allows = self.draft, self.brief.allows
        if not self.terms or hero.terms >= self.terms[-1]:
            return "retire"
        if hero.terms not in self.terms:
            return "stay"
        ready = (
            not self.wanted()
            and allows("rank", hero.title)
            and allows("officer_rank", hero.standing.officer_rank)
            and allows("setbacks", hero.standing.setbacks)
        )
        patient = hero.terms < _PATIENCE + self.brief.attempt // 10
        return super().next() if ready else "stay" if patient else "retire"

    def reward(self, legal: Collection[str]) -> str:
        hero = self.draft
        if CASH in legal and hero.credits.value < self.floors.get("credits", 0):
            return CASH
        benefits = hero.career.benefits if hero.career else ()
        raised = {trait for row in benefits for trait, _ in row.raises.values()}
        capped = "credits" in self.ceilings and self.random() < 0.7
        if capped or raised.intersection(self.wanted()):
            return BENEFITS
        if CASH in legal and raised.intersection(self.full()):
            return CASH
        return super().reward(legal)

    def repair(self) -> str:
        hero = self.draft
        if hero.credits.value - hero.pack.repair_price < self.floors.get("credits", 0):
            return "keep"
        wounded = {trait for _, trait in hero.wounds}
        if wounded.intersection(self.wanted()):
            return "repair"
        return "keep" if wounded.intersection(self.full()) else super().repair()


def _without(options: Collection[str], unwanted: Iterable[str]) -> Sequence[str]:
    return [each for each in options if each not in unwanted] or [*options]


@lru_cache(maxsize=8_192)
def _chances(career: Tables, trait: str) -> dict[str, float]:
    """The chance that one pick raises the trait, on each table."""
    return {table: places / 6 for table, places in career.places(trait).items()}
