"""The commands of a night's play: rolls, wounds and marks; trades; and the changes of a life."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from random import Random
from typing import NamedTuple

from rollsheet.campaign.opening import Opened
from rollsheet.campaign.seats import is_hidden_from
from rollsheet.core import entries, limits, play
from rollsheet.core.character import Character, Entry
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.names import abbreviated, find, match, own_name, tidy
from rollsheet.core.play import Check, Outcome, Sequel, Task, Variation
from rollsheet.core.sheet import EQUIPMENT, Item
from rollsheet.editor.advancing import Entering, find_trait, read_money, read_number
from rollsheet.editor.command import Command, Result


class Ready(NamedTuple):
    """A task as it was understood, with what else could be picked for it, and its roll."""

    task: Task
    variations: Mapping[str, Variation]
    check: Check


def ready(
    opened: Opened,
    trait: str = "",
    weapon: str = "",
    difficulty: str = "",
    modifier: str = "",
    choices: Mapping[str, str] | None = None,
) -> Ready:
    """The roll for a trait or a weapon, from what a player typed or pressed. It changes nothing."""
    now, table = opened.now, opened.play()
    item = item_called(opened, weapon) if weapon else None
    if item and not trait and not (trait := table.skill_for(item)):
        return Ready(Task("", item.name, weapon=item), {}, table.damage(item))
    known = {
        **now.traits(),
        **{s.id: s.key for s in (*opened.sheet.attributes, *opened.sheet.skills)},
    }
    trait = find_trait(now, trait, known)
    level: str | int | None = table.usual_difficulty()
    if difficulty.strip()[-1:].isdigit():
        level = read_number(difficulty, "difficulty")
    elif difficulty.strip():
        level = match(difficulty, table.difficulties(), "difficulty")
    stat = table.stat(trait)
    name = stat.name if stat else known[trait].rpartition("/")[2]
    task = Task(trait, name, level, read_number(modifier or "0", "modifier"), item)
    variations = table.variations(task)
    picked = {key: next(iter(each.options)) for key, each in variations.items()}
    for key, typed in (choices or {}).items():
        if typed.strip():
            key = match(key, list(variations), "choice for this roll:")
            names = variations[key].options
            short = abbreviated(typed, names) if find(typed, names) is None else None
            picked[key] = short or match(typed, names, variations[key].label.lower())
    task = task._replace(choices=picked)
    return Ready(task, variations, table.check(task))


def throw(
    opened: Opened, made: Ready, dice: str = "", rng: Random | None = None
) -> tuple[Outcome, "Mark"]:
    """Makes a roll, with fair dice or typed ones. The command marks what it used up."""
    task, table = made.task, opened.play()
    if made.check.roll is None:
        raise Refusal(f"there are no dice to roll: {made.check.needs}")
    changes = {play.USED + skill: 1 for skill in table.uses(task)}
    if (weapon := task.weapon) and (left := table.rounds_left(weapon)) is not None:
        if not left:
            raise Refusal("has no rounds left; reload it", weapon.name)
        changes[play.FIRED + weapon.key] = table.number(play.FIRED + weapon.key) + 1
    outcome = play.rolled(made.check.roll, dice, made.check.sums, rng)
    return with_damage(opened, task.weapon, outcome), Mark(changes)


def with_damage(opened: Opened, weapon: Item | None, attack: Outcome) -> Outcome:
    """An attack that has not missed can be followed by its damage, as can all that follows it."""
    if weapon is None or attack.hit or not (weapon.gear and weapon.gear.damage):
        return attack

    def armed(sequel: Sequel) -> Sequel:
        return sequel._replace(roll=lambda dice: with_damage(opened, weapon, sequel.roll(dice)))

    sequels = {key: armed(each) for key, each in attack.sequels.items()}
    try:
        damage = opened.play().damage(weapon, attack)
    except BadInput:
        # Its damage is in words, for the table to read.
        return attack._replace(sequels=sequels)
    if attack.success is not False and damage.roll:
        sequels["damage"] = Sequel(f"Roll damage ({damage.needs})", damage.roll)
    return attack._replace(sequels=sequels)


def item_called(opened: Opened, typed: str) -> Item:
    """The piece of equipment with this key or name."""
    items = {item.key: item for item in opened.sheet.listed(EQUIPMENT)}
    return items[match(typed, {key: item.name for key, item in items.items()}, "equipment")]


@dataclass(frozen=True)
class Mark(Command):
    """Sets marks, such as a skill used or rounds fired. Zero clears one."""

    numbers: Mapping[str, int]

    def target(self, opened: Opened) -> object:
        return [opened.character.play.get(key, 0) for key in self.numbers]

    def run(self, opened: Opened) -> Result:
        for key, number in self.numbers.items():
            if not key.startswith((play.USED, play.FIRED, play.STOWED, play.SPENT)):
                raise BadInput("there is no such mark")
            if len(key) > 2 * limits.NAME_LENGTH or not 0 <= number <= limits.LEVEL:
                raise BadInput(f"a mark is 0 to {limits.LEVEL:,}")
        return Result(_with_state(opened, opened.play().with_numbers(self.numbers)))


@dataclass(frozen=True)
class SetCondition(Command):
    """Gives the character a condition of the pack's or the table's naming, or ends it."""

    name: str
    on: bool = True

    def run(self, opened: Opened) -> Result:
        table = opened.play()
        listed = {key: each.name for key, each in table.pack.extras.conditions.items()}
        name = find(self.name, table.marks(play.CONDITION)) or listed.get(
            find(self.name, listed) or ""
        )
        state = table.with_numbers({play.CONDITION + (name or own_name(self.name)): int(self.on)})
        return Result(_with_state(opened, state))


@dataclass(frozen=True)
class SetCounter(Command):
    """Sets a counter, or with a sign moves it. A new name starts one, and no value ends that."""

    name: str
    value: str = ""

    def target(self, opened: Opened) -> object:
        return self._counter(opened)[1]

    def run(self, opened: Opened) -> Result:
        key, now, most = self._counter(opened)
        state = {k: v for k, v in opened.character.play.items() if k != play.COUNTER + key}
        if typed := self.value.strip():
            value = read_number(typed, self.name) + (now or 0) * (not typed[0].isdigit())
            if not 0 <= value <= most:
                raise Refusal(f"goes from 0 to {most:,}, not to {value:,}", self.name)
            state = {**opened.character.play, play.COUNTER + key: value}
        return Result(_with_state(opened, state))

    def _counter(self, opened: Opened) -> tuple[str, int | None, int]:
        counters = {each.counter: each for each in opened.play().counters()}
        if key := find(self.name, {key: each.name for key, each in counters.items()}):
            return key, counters[key].now, counters[key].most or limits.LEVEL
        return own_name(self.name), None, limits.LEVEL


@dataclass(frozen=True)
class Hurt(Command):
    """Damage that has got through, in the game's own terms."""

    amount: str
    where: str = ""
    rng: Random = field(default_factory=Random, compare=False)

    def target(self, opened: Opened) -> object:
        return wounds(opened.character)

    def run(self, opened: Opened) -> Result:
        state, words = opened.play().hurt(self._amount(), self._place(opened), play.fair(self.rng))
        return Result(_with_state(opened, state), words)

    def _amount(self) -> int:
        if (amount := read_number(self.amount, "damage")) < 0:
            raise BadInput("cannot be below zero", "damage")
        return amount

    def _place(self, opened: Opened) -> str:
        places = opened.play().places()
        if self.where.strip() and not places:
            raise BadInput("wounds have no place in this game")
        return self.where.strip() and (
            abbreviated(self.where, places) or match(self.where, places, "place")
        )


@dataclass(frozen=True)
class Heal(Hurt):
    """Healing: so much, or `all`."""

    def run(self, opened: Opened) -> Result:
        amount = None if self.amount.strip().lower() == "all" else self._amount()
        state, words = opened.play().heal(amount, self._place(opened))
        return Result(_with_state(opened, state), words)


@dataclass(frozen=True)
class EndRound(Command):
    """Lets what lasts a round wear off."""

    def run(self, opened: Opened) -> Result:
        state, words = opened.play().end_round()
        return Result(_with_state(opened, state), words)


@dataclass(frozen=True)
class Spend(Entering):
    """What a roll's sequel costs, such as a character point."""

    cost: Entry

    def entry(self, now: Evaluation) -> Entry:
        return self.cost


@dataclass(frozen=True)
class Trade(Entering):
    """Gear gained, or with a minus given up, and the money paid or taken for it.

    With no `price`, what is gained from the catalogue costs what that says, and other gear nothing.
    `figures` describe gear that the catalogue lacks, by a pack's keys.
    """

    name: str
    count: str = ""
    price: str = ""
    figures: Mapping[str, str] = field(default_factory=dict)

    def entry(self, now: Evaluation) -> Entry:
        count = read_number(self.count or "1", "count")
        if not count or not 0 < len(name := tidy(self.name)) <= limits.NAME_LENGTH:
            raise BadInput(
                f"gear needs a count, and a name of 1 to {limits.NAME_LENGTH} characters"
            )
        figures = _read_figures(self.figures)
        gear = None if figures else now.rules.pack.gear_called(name)
        price = (gear.price or 0) * count if gear and count > 0 else 0
        if self.price.strip() and (price := read_money(now, self.price)) < 0:
            raise BadInput("cannot be below zero", "price")
        money = -price if count > 0 else price
        name = gear.name if gear else name
        return Entry(entries.TRADE, trait=name, amount=count, money=money, figures=figures)


@dataclass(frozen=True)
class Cash(Entering):
    """Money found, or with a minus spent."""

    amount: str

    def entry(self, now: Evaluation) -> Entry:
        if not (money := read_money(now, self.amount)):
            raise BadInput("a sum of 0 changes nothing")
        return Entry(entries.TRADE, money=money)


@dataclass(frozen=True)
class Transfer(Entering):
    """One side of something handed over. `handing_over` makes both."""

    side: Entry

    can_be_undone = False

    def entry(self, now: Evaluation) -> Entry:
        return self.side


def handing_over(
    giver: Opened, taker: Opened, what: str, count: str, entry_id: str
) -> Sequence[tuple[Opened, Command]]:
    """The two commands that pass a piece of equipment, or with none named money, between them."""
    if giver.path == taker.path:
        raise Refusal("choose someone else to give it to")
    if what:
        done = next((each for each in giver.character.ledger if each.id == entry_id), None)
        item = Item(done.trait) if done else item_called(giver, what)
        known = item.gear is None or item.gear == taker.now.rules.pack.gear_called(item.name)
        figures = {} if known or not item.gear else figures_of(item)
        side = Entry(
            entries.TRADE,
            trait=item.name,
            amount=read_number(count or "1", "count"),
            figures=figures,
        )
    elif giver.character.game != taker.character.game:
        raise Refusal("their games have different money")
    else:
        side = Entry(entries.TRADE, money=read_money(giver.now, count))
    if max(side.amount, side.money) <= 0:
        raise BadInput("give more than nothing")
    given = side._replace(
        amount=-side.amount, money=-side.money, figures={}, other=_known_as(taker, giver)
    )
    return (
        (giver, Transfer(given, id=entry_id)),
        (taker, Transfer(side._replace(other=_known_as(giver, taker)), id=entry_id)),
    )


def _known_as(other: Opened, reader: Opened) -> str:
    is_hidden = is_hidden_from(other.character, reader.character, reader.path)
    return "someone" if is_hidden else other.sheet.title


def figures_of(item: Item) -> dict[str, object]:
    """An item's figures, as an entry carries them to someone whose catalogue lacks it."""
    keys = (
        "blurb",
        "price",
        "kg",
        "skill",
        "damage",
        "ranges",
        "rounds",
        "protection",
        "covers",
        "extra",
    )
    return {key: value for key in keys if (value := getattr(item.gear, key, None))}


@dataclass(frozen=True)
class Live(Entering):
    """An ordinary change of life. `text` is the years, rank or contact; a note is its reason."""

    kind: str
    text: str = ""

    def entry(self, now: Evaluation) -> Entry:
        kind, text = match(self.kind, entries.LIFE, "change"), tidy(self.text)
        if kind == entries.AGE:
            if (years := read_number(text, "years")) <= 0:
                raise BadInput("expected 1 or more", "years")
            return Entry(kind, amount=years)
        if kind in (entries.RANK, entries.CONTACT):
            if not 0 < len(text) <= limits.NAME_LENGTH:
                raise BadInput(f"needs a name of 1 to {limits.NAME_LENGTH} characters", kind)
            return Entry(kind, trait=text)
        if kind == entries.NOTE and not self.reason.strip():
            raise BadInput("a note needs some words")
        return Entry(kind)


def wounds(character: Character) -> object:
    """What a wound or healing is aimed at."""
    return sorted(pair for pair in character.play.items() if pair[0].startswith(play.WOUND))


def _with_state(opened: Opened, state: play.State) -> Character:
    if len(state) > limits.ROWS:
        raise Refusal(f"a character holds at most {limits.ROWS:,} marks, counters and conditions")
    return replace(opened.character, play=state)


def _read_figures(typed: Mapping[str, str]) -> dict[str, object]:
    figures: dict[str, object] = {key: text.strip() for key, text in typed.items() if text.strip()}
    for key, text in list(figures.items()):
        if key in ("ranges", "covers"):
            parts = [
                each.strip() for each in str(text).removesuffix("m").replace("/", ",").split(",")
            ]
            figures[key] = (
                [read_number(p, key, limits.NUMBER) for p in parts] if key == "ranges" else parts
            )
        elif key in ("rounds", "protection") and str(text).isdecimal():
            figures[key] = int(str(text)[:15])
    return figures
