"""Characters and crews to order. Choices are steered and tried again, but dice are never fudged."""

import re
import zlib
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf
from random import Random
from typing import NamedTuple, cast

from rollsheet.core import limits
from rollsheet.core.character import Character, Role
from rollsheet.core.errors import BadInput, RollsheetError
from rollsheet.core.evaluate import GENDER, Evaluation, evaluate, is_answer_key
from rollsheet.core.existing import is_entered
from rollsheet.core.game import AnyRules, Brief
from rollsheet.core.names import fold, match, names_of
from rollsheet.core.order import Measure, Requirement
from rollsheet.core.pack import Crew
from rollsheet.core.to_order import Progress, generate_to_order
from rollsheet.core.variety import BatchPosition
from rollsheet.core.words import listed
from rollsheet.games import all_games
from rollsheet.referee import requirements as reading
from rollsheet.referee.requirements import read_settings, read_tags, settings_of

Seed = int | str

CONNECTIONS = "connections"
_SENTENCES = re.compile(r"[.!?](?:\s+|$)")


def fresh_seed() -> int:
    """A seed that is short enough to type again."""
    return Random().randrange(1, 1_000_000)


class Order:
    """Settings and requirements, read and checked once, for any number of characters.

    Making one raises `BadInput` for what cannot be read and `Unmet` for what the rules forbid.
    `start` is a character to finish, in place of a blank NPC. An order that is `sampled` for odds
    leaves out the game's wishes, which would skew them.
    """

    def __init__(
        self,
        rules: AnyRules,
        settings: Mapping[str, object] | None = None,
        require: Iterable[str] = (),
        start: Character | None = None,
        *,
        sampled: bool = False,
    ) -> None:
        self.rules, self.sampled = rules, sampled
        self._steps: float = limits.STEPS_TRIED
        self.wishes: Sequence[Requirement] = ()
        self.crew_requirements: Sequence[Requirement] = ()
        self.settled: Collection[str] = ()
        self.settings = read_settings(rules, settings or {})
        self.start = preset(rules, start or replace(rules.blank(), role="npc"), self.settings)
        idea = rules.idea_of(self.start.answers)
        self.idea = idea.id if idea else ""
        self.requirements = reading.read_requirements(rules, require)
        for name, value in self.settings.items():
            if key := settings_of(rules)[name].measure:
                measure = reading.find_measure(rules, key)
                self.requirements.append(reading.requirement(measure, "=", str(value)))
        if rules.game.vet and not is_entered(rules.game, self.start.answers):
            rules.game.vet(self.brief(0))
        reading.refuse_impossible(self.requirements)
        # Wishes are met by trying again, and a player's idea must not buy them better dice.
        if rules.game.wishes and not sampled and not idea:
            required = {each.measure.key for each in self.requirements}
            wishes = rules.game.wishes(self.brief(0))
            self.wishes = [each for each in wishes if each.measure.key not in required]

    def brief(self, seed: Seed, serial: int = 0) -> Brief:
        """The brief for one character. Its chance hangs on the seed and the serial alone."""
        return Brief(
            self.rules,
            Random(f"{seed}/{serial}"),
            self.start.answers,
            self.settings,
            self.requirements,
            _run(seed),
            serial,
            wishes=self.wishes,
            sampled=self.sampled,
            crew_requirements=self.crew_requirements,
            settled=self.settled,
            idea=self.idea,
        )

    def character(self, seed: Seed, serial: int = 0, progress: Progress = iter) -> Evaluation:
        """The character at this place in the seed's run, or `Unmet` when the attempts run out."""
        return self._fill(self.brief(seed, serial), progress)

    def value_of(self, measure: Measure, seed: Seed, serial: int) -> int | str | None:
        """One value of the character at this place. It is quicker, since no words are written."""
        brief = self.brief(seed, serial)
        brief.wordless = True
        return measure.of(self._fill(brief).sheet)

    def _fill(self, brief: Brief, progress: Progress = iter) -> Evaluation:
        made = generate_to_order(
            self.start, brief, self.requirements, limits.ATTEMPTS, self._steps, progress
        )
        # The order can be met, so the rest of the run is worth every attempt.
        self._steps = inf
        return made


def cheapest(
    rules: AnyRules, start: Character, settings: Mapping[str, object], require: Iterable[str]
) -> Evaluation:
    """The character raised to the requirements at the least cost, whatever its budget."""
    if rules.game.cheapest is None:
        games = listed(game.id for game in all_games() if game.cheapest)
        raise BadInput(f"{rules.game.id} has no search for the cheapest build; {games} has")
    read = read_settings(rules, settings)
    start = preset(rules, start, read)
    requirements = reading.read_requirements(rules, require)
    reading.refuse_impossible(requirements)
    brief = Brief(rules, Random(0), start.answers, read, requirements)
    return evaluate(rules, rules.game.cheapest(start, brief))


def preset(rules: AnyRules, start: Character, settings: Mapping[str, str | int]) -> Character:
    """The character with the answers, role, player and tags that these settings fix."""
    answers = dict(start.answers)
    # A creature gives every answer, so any other setting comes after it.
    for name, value in sorted(settings.items(), key=lambda setting: setting[0] != "creature"):
        if fixes := settings_of(rules)[name].answers:
            answers |= fixes(value)
    return replace(
        start,
        answers=answers,
        role=cast(Role, settings.get("role", start.role)),
        player=str(settings.get("player", start.player)),
        tags=read_tags(str(settings["tags"])) if "tags" in settings else start.tags,
    )


class CrewMember(NamedTuple):
    """One member's title and order. Its place in the crew is its serial."""

    title: str
    order: Order


def find_crew(rules: AnyRules, name: str) -> Crew:
    """The pack's crew with this id or name."""
    crews: dict[str, Crew] = rules.pack.crews
    return crews[match(name, names_of(crews), "crew")]


def crew_members(
    rules: AnyRules,
    crew: Crew,
    seed: Seed,
    settings: dict[str, object] | None = None,
    require: tuple[str, ...] = (),
) -> list[CrewMember]:
    """An order for each member, tagged with the crew and the title.

    `settings` and `require` hold for everyone. Of a role's listed values, one that the crew has
    used least is taken, which keeps the members apart.
    """
    rng = Random(f"{seed}/crew")
    used: Counter[tuple[str, str]] = Counter()
    members = []
    for post in crew.roles:
        for _ in range(post.count):
            own: dict[str, object] = {}
            for name, given in post.set.items():
                values = list(given) if isinstance(given, tuple) else [given]
                rng.shuffle(values)
                own[name] = min(values, key=lambda value: used[name, fold(str(value))])
                used[name, fold(str(own[name]))] += 1
            try:
                order = Order(rules, own | (settings or {}), (*post.require, *require))
            except RollsheetError as error:
                raise type(error)(str(error), f"{crew.name}, {post.title}") from None
            tags = dict.fromkeys((*order.start.tags, crew.name, post.title))
            order.start = replace(order.start, tags=tuple(tags))
            members.append(CrewMember(post.title, order))
    required = [each for member in members for each in member.order.requirements]
    for member in members:
        member.order.crew_requirements = required
    return members


def connected(
    members: Sequence[Evaluation], seed: Seed, absent: Collection[int] = ()
) -> list[Evaluation]:
    """A crew whose connections name one another: each member's next, and the one before.

    Nobody names those whose places are `absent`. The nearest who is there stands in.
    """
    if len(members) < 2 or not is_answer_key(members[0].rules.game, CONNECTIONS):
        return list(members)
    crew, run = [], _run(seed)
    present = [place for place in range(len(members)) if place not in absent]
    for place, made in enumerate(members):
        others = _neighbours(place, present)
        ties = [
            BatchPosition(run, 2 * place + n).phrase(
                made.rules.pack.phrases, "crewmates", {"other": members[each].sheet.title}
            )
            for n, each in enumerate(others)
        ]
        text = " ".join(filter(None, ties))
        if text:
            tied = evaluate(made.rules, made.character.with_answer(CONNECTIONS, text))
            # Like any rolled character it keeps no questions, which would triple its memory.
            made = replace(tied, questions=())
        crew.append(made)
    return crew


def _neighbours(place: int, present: Sequence[int]) -> list[int]:
    """The next of these places and the one before, going round. Neither is `place` itself."""
    if not present:
        return []
    after = present[bisect_right(present, place) % len(present)]
    before = present[bisect_left(present, place) - 1]
    return [each for each in dict.fromkeys((after, before)) if each != place]


def unconnected(character: Character) -> Character:
    """A character without what `connected` gave it, which changes with the rest of the crew."""
    return character.with_answer(CONNECTIONS, None)


def repeats(made: Evaluation, others: Iterable[Evaluation]) -> int:
    """How many of its names and written sentences somebody else has too."""
    return len(_sayings(made).intersection(set().union(*map(_sayings, others))))


def _sayings(made: Evaluation) -> set[str]:
    texts = (text for key, text in made.texts.items() if key not in (GENDER, CONNECTIONS))
    sentences = {each for text in texts for each in _SENTENCES.split(text) if each}
    return sentences | set(made.sheet.name.split())


@lru_cache(maxsize=16)
def _run(seed: Seed) -> int:
    return zlib.crc32(str(seed).encode(errors="replace"))
