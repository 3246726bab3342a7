"""The Call page's two forms, as filled in so far: a roll for several, and an opposed roll."""

from collections import Counter
from collections.abc import Mapping, Sequence
from fractions import Fraction
from functools import cached_property
from typing import NamedTuple

from rollsheet.campaign.party import Party
from rollsheet.campaign.standing import distinct_names, out_of_play
from rollsheet.core.errors import BadInput, Missing
from rollsheet.core.gear_faults import rollable
from rollsheet.core.play import Play, Variation
from rollsheet.editor import calls
from rollsheet.editor.calls import Called, Odds
from rollsheet.editor.rolls import Actor, Ready
from rollsheet.editor.turns import Turns
from rollsheet.games import all_games
from rollsheet.referee.search import Search, searchable
from rollsheet.web import play
from rollsheet.web.calls import actor_for
from rollsheet.web.candidates import able
from rollsheet.web.roll_panel import can_be_rolled
from rollsheet.web.roster import MOST_TO_CHOOSE_FROM
from rollsheet.web.visit import Visit

MOST_TRAITS = 150
MOST_IN_A_CALL = 30
_A_COPY = "copy:"
"""What comes before a fighter's key, where a form names one copy of an NPC."""


class Person(NamedTuple):
    """One who can be called on. `value` names them in a form."""

    value: str
    name: str
    game: str
    is_in_party: bool = False


class Trait(NamedTuple):
    """Something to roll, by its id. One that `is_narrow` is a specialisation of another skill."""

    id: str
    name: str
    is_narrow: bool = False


class PersonToCall(NamedTuple):
    """One person, and if they are ticked their roll or the `refusal` of it."""

    person: Person
    is_ticked: bool
    called: Called | None = None
    ready: Ready | None = None
    refusal: str = ""


def _people_at_hand(visit: Visit, now: Turns | None) -> list[Person]:
    """The party, then whoever else is in the fight."""
    party = able(Party.of(visit.workshop.roster).members)[:MOST_IN_A_CALL]
    names, people = distinct_names([each.character for each in party]), {}
    for each, name in zip(party, names, strict=True):
        people[each.handle] = Person(each.handle, name, each.character.game, is_in_party=True)
    if now:
        for who in now.as_joined:
            if who.opened and not who.is_out:
                value = _A_COPY + who.key if who.combatant.is_copy else visit.handle(who.opened)
                people.setdefault(value, Person(value, who.name, who.opened.character.game))
    return list(people.values())


class CalledPeople:
    """Turns the value that names a person into someone to call on. Each is opened once."""

    def __init__(self, visit: Visit, now: Turns | None, people: Sequence[Person]) -> None:
        self._visit, self._now = visit, now
        self._actors = dict[str, Actor]()
        self._names = {each.value: each.name for each in people}

    def actor(self, value: str) -> Actor:
        """The character or the copy."""
        if value not in self._actors:
            fighter = value.removeprefix(_A_COPY) if value.startswith(_A_COPY) else ""
            actor = actor_for(self._visit, self._now, value, fighter)
            self._actors[value] = actor._replace(name=self._names.get(value, actor.name))
        return self._actors[value]

    def called(self, value: str, trait: str, modifier: str, choices: Mapping[str, str]) -> Called:
        """The actor, with what they are to roll and how much the players may know of them."""
        actor, visit = self.actor(value), self._visit
        is_masked, is_hidden = False, not actor.copy and play.rolls_in_secret(visit, actor.opened)
        if now := self._now:
            who = now.participant(actor.copy) if actor.copy else now.playing(actor.opened.path)
            if who and who.is_npc:
                is_hidden, is_masked = who.hidden, not who.is_seen
        handle = "" if actor.copy else value
        return Called(actor, handle, is_hidden, trait, modifier, choices, is_masked)

    def traits(self, values: Sequence[str]) -> tuple[list[Trait], list[Trait]]:
        """All that any of these people could roll: the attributes, and the skills by name."""
        attributes, skills = dict[str, Trait](), dict[str, Trait]()
        paths: dict[str, str] = {}
        for opened in (self.actor(value).opened for value in values):
            if opened.fresh is None:
                continue
            facts = {stat.id for stat in opened.sheet.facts}
            for stat in opened.sheet.attributes:
                facts.add(stat.id)
                if can_be_rolled(opened.play(), stat.id):
                    attributes[stat.id] = Trait(stat.id, stat.name)
            names = {stat.key for stat in opened.sheet.attributes}
            for key, path in rollable(opened.now).items():
                steps = [step for step in path.split("/") if step not in names]
                if key not in facts and steps:
                    paths[key] = path
                    skills[key] = Trait(key, " › ".join(steps), is_narrow=len(steps) > 1)
        # A skill that characters have each named for themselves is called for by its path.
        for path, count in Counter(paths.values()).items():
            if count > 1:
                alike = [skills.pop(key) for key in paths if paths[key] == path]
                skills[path] = alike[0]._replace(id=path)
        # Two skills of one name are told apart by their attributes.
        how_many = Counter(each.name for each in skills.values())
        for key, each in skills.items():
            if how_many[each.name] > 1:
                skills[key] = each._replace(
                    name=f"{each.name} ({paths.get(key, key).partition('/')[0]})"
                )
        by_name = sorted(skills.values(), key=lambda each: searchable(each.name))
        return list(attributes.values()), by_name


class CallForm:
    """A call for a roll. Until the form has been sent once, the whole party is ticked."""

    def __init__(self, visit: Visit, now: Turns | None) -> None:
        people = _people_at_hand(visit, now)
        self._visit, self._called_people = visit, CalledPeople(visit, now, people)
        self.games = list(dict.fromkeys(each.game for each in people))
        self.game = visit.text("game")
        if self.game not in self.games:
            self.game = next(iter(self.games), "")
        self.people = [each for each in people if each.game == self.game]
        self.game_tabs = [each for each in all_games() if each.id in self.games]
        self.trait, self.modifier = visit.text("trait"), visit.text("modifier")

    @cached_property
    def choices(self) -> tuple[list[Trait], list[Trait], int]:
        """The attributes and the skills to press, and how many more a search would find."""
        attributes, skills = self._called_people.traits([each.value for each in self.people])
        finds = Search(self._visit.text("find")).has_words
        attributes = [each for each in attributes if finds([each.name])]
        if self._visit.text("find"):
            listed = [each for each in skills if finds([each.name])]
            return attributes, listed[:MOST_TRAITS], len(listed[MOST_TRAITS:])
        listed = [each for each in skills if not each.is_narrow][:MOST_TRAITS]
        return attributes, listed, len(skills) - len(listed)

    @cached_property
    def _play(self) -> Play[object] | None:
        opened = (self._called_people.actor(each.value).opened for each in self.people)
        return next((each.play() for each in opened if each.fresh), None)

    @cached_property
    def levels(self) -> Mapping[str, str]:
        """The game's difficulties."""
        return self._play.difficulties() if self._play else {}

    @cached_property
    def level(self) -> str:
        """The level that is picked: at first the game's usual one, or else a middling one."""
        usual = self._play.usual_difficulty() if self._play else None
        middling = list(self.levels)[(len(self.levels) - 1) // 2] if self.levels else ""
        return self._visit.text("difficulty", usual or middling)

    @property
    def difficulty(self) -> str:
        """The difficulty to give the rules: the referee's own number, or else the level."""
        return self._visit.text("target", self.level)

    @cached_property
    def prospects(self) -> list[PersonToCall]:
        """Everyone who could be asked."""
        return [self._prospect(each) for each in self.people]

    @property
    def ready(self) -> Ready | None:
        """The first roll that can be made, which stands for them all."""
        return next((each.ready for each in self.prospects if each.ready), None)

    @property
    def what(self) -> str:
        """The name of what is to be rolled."""
        return self.ready.task.name if self.ready else "A roll"

    @property
    def variations(self) -> Mapping[str, Variation]:
        """The other choices that this roll offers, which apply to everyone called."""
        if not (self.ready and self._play):
            return {}
        idle = self._play.idle_controls(self.ready.task)
        return {key: each for key, each in self.ready.variations.items() if key not in idle}

    @property
    def anyone_succeeds(self) -> Fraction | None:
        """The chance that at least one of several does."""
        chances = [each.ready.check.chance for each in self.prospects if each.ready]
        all_fail = Fraction(1)
        for chance in chances:
            if chance is None:
                return None
            all_fail *= 1 - chance
        return 1 - all_fail if len(chances) > 1 else None

    def _prospect(self, person: Person) -> PersonToCall:
        visit = self._visit
        is_ticked = person.value in visit.every("who") if visit.text("sent") else person.is_in_party
        if not is_ticked:
            return PersonToCall(person, False)
        try:
            choices = visit.prefixed("choice.")
            called = self._called_people.called(person.value, self.trait, self.modifier, choices)
            return PersonToCall(person, True, called, called.ready(self.difficulty))
        except BadInput as error:
            return PersonToCall(person, True, refusal=visit.worded(error.cause))


class Side:
    """One side of an opposed roll. Its fields' names start with its `prefix`."""

    def __init__(self, visit: Visit, called_people: CalledPeople, prefix: str) -> None:
        self.prefix, self.value = prefix, visit.text(prefix)
        self.modifier = visit.text(f"{prefix}.modifier")
        self.traits: list[Trait] = []
        self.called: Called | None = None
        self.ready: Ready | None = None
        self.trait = self.refusal = ""
        try:
            if self.value:
                self._fill(visit, called_people)
        except BadInput as error:
            self.refusal = visit.worded(error.cause)

    @property
    def trait_options(self) -> list[tuple[str, str]]:
        """What this side could roll, for a list."""
        return [(each.id, each.name) for each in self.traits]

    @property
    def variations(self) -> Mapping[str, Variation]:
        """The other choices that this side's roll offers."""
        return self.ready.variations if self.ready else {}

    def _fill(self, visit: Visit, called_people: CalledPeople) -> None:
        attributes, skills = called_people.traits([self.value])
        self.traits = [*attributes, *skills]
        # What was picked for somebody else may not be something that this one can roll.
        if (trait := visit.text(f"{self.prefix}.trait")) in (each.id for each in self.traits):
            self.trait = trait
            plain = called_people.called(self.value, trait, self.modifier, {})
            offered = plain.ready(opposed=True).variations
            typed = visit.prefixed(f"{self.prefix}.choice.")
            choices = {k: v for k, v in typed.items() if k in offered and v in offered[k].options}
            self.called = plain._replace(choices=choices)
            self.ready = self.called.ready(opposed=True)


class OpposedCallForm:
    """An opposed roll between any two: those at hand, or anyone on the roster."""

    def __init__(self, visit: Visit, now: Turns | None) -> None:
        people = _people_at_hand(visit, now)
        called_people = CalledPeople(visit, now, people)
        self.sides = Side(visit, called_people, "first"), Side(visit, called_people, "second")
        others = self._others(visit, people)
        listed = [*people, *others[:MOST_TO_CHOOSE_FROM]]
        self.people_options = [(each.value, each.name) for each in listed]
        self.more = len(others[MOST_TO_CHOOSE_FROM:])
        self.odds: Odds | None = None
        self.refusal = ""
        try:
            if all(side.ready for side in self.sides):
                self.odds = calls.odds_between(*self.called())
        except BadInput as error:
            self.refusal = visit.worded(error)

    def called(self) -> tuple[Called, Called]:
        """Both sides, or `BadInput`."""
        first, second = self.sides
        if refusal := first.refusal or second.refusal:
            raise BadInput(refusal)
        if not (first.called and second.called):
            raise Missing("pick two characters, and what each rolls")
        return first.called, second.called

    def _others(self, visit: Visit, people: Sequence[Person]) -> list[Person]:
        at_hand, finds = {each.value for each in people}, Search(visit.text("whom")).has_words
        picked, others = {side.value for side in self.sides}, []
        for each in visit.workshop.roster.as_last_read():
            character = each.character
            if each.handle in at_hand or each.copy_of or out_of_play(character):
                continue
            if each.handle in picked or finds([character.title]):
                others.append(Person(each.handle, character.title, character.game))
        return sorted(others, key=lambda each: (each.value not in picked, searchable(each.name)))
