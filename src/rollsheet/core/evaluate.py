"""From answers to a sheet: `evaluate` reads what is there, and `generate` fills the gaps."""

import re
from collections.abc import Collection, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, replace
from functools import cache
from typing import Any

from rollsheet.core.answers import GeneratingAsk, ReplayAsk, Unanswered
from rollsheet.core.ask import Ask
from rollsheet.core.character import NAME, Answer, Character, Waiver
from rollsheet.core.entries import KEEP, set_fact
from rollsheet.core.errors import Refusal
from rollsheet.core.existing import AsEntered, is_entered
from rollsheet.core.extras import LIST_KEYS, choose_from_lists, derive, make_playable, with_gear
from rollsheet.core.fitting import misfit
from rollsheet.core.game import AnyGame, AnyRules, Brief
from rollsheet.core.ideas import IDEA, Gap, Idea
from rollsheet.core.ledger import Ledger, Offer
from rollsheet.core.names import unknown
from rollsheet.core.natures import CREATURE, ask_which_creature, has_nature, natural_listings
from rollsheet.core.pack import Gear, Nature
from rollsheet.core.play import Play, named
from rollsheet.core.questions import Question
from rollsheet.core.sheet import (
    NATURAL_WEAPONS,
    OWN_WORDS,
    SPECIAL_ABILITIES,
    Listing,
    Passage,
    Problem,
    Sheet,
    Stat,
)
from rollsheet.core.state import PlayState

NOTES = "notes"
REFEREE_NOTES = "referee-notes"
REFEREE_TITLE = "Referee's notes"
CLOSING_KEYS = (NAME, NOTES, REFEREE_NOTES)
"""What every game asks after its own questions."""
GENDER = "gender"
FACE = {"looks": "Looks", "manner": "Manner", "motive": "Motive", "connections": "Connections"}
"""What a game with a `face` asks as well, with the titles on the sheet."""
CLOSING_CHAPTER = "Name and notes"


@dataclass(slots=True)
class Evaluation:
    """A character with its sheet, its game's own `draft`, and the questions reached.

    `generate` records no questions.
    """

    rules: AnyRules
    character: Character
    sheet: Sheet
    draft: Any
    questions: Sequence[Question] = ()
    texts: Mapping[str, str] = field(default_factory=dict)
    """The answers that are the player's own words, by key."""
    advised: bool = False
    purposes: Mapping[str, str] = field(default_factory=dict)
    """What each chapter decides, by its title."""
    card_builds: list[Mapping[str, Answer]] = field(
        default_factory=list, init=False, repr=False, compare=False
    )
    """Where the editor keeps what its card may have given, which is slow to work out."""
    _last: list["Evaluation"] = field(default_factory=list, init=False, repr=False, compare=False)

    def of(self, character: Character, *, advise: bool = False) -> "Evaluation":
        """A changed character, under the same rules.

        A change is looked at several times before it is made, so the last one is kept. All that
        follow from one another share the place for it, or each would keep the next alive.
        """
        for last in self._last[:]:
            if last.character is character and last.advised >= advise:
                return last
        made = evaluate(self.rules, character, advise=advise or self.advised)
        made._last, self._last[:] = self._last, [made]
        return made

    @property
    def pending(self) -> Question | None:
        """The first question that keeps the character unfinished."""
        return next((question for question in self.questions if question.open), None)

    def question(self, key: str) -> Question | None:
        """The question with this key, if it was reached."""
        return next((question for question in self.questions if question.key == key), None)

    @property
    def idea(self) -> Idea | None:
        """The card that the character starts from."""
        return self.rules.idea_of(self.character.answers)

    def suited(self, question: Question) -> set[str]:
        """The ids of the choices or rows that suit the idea, or with none that suit anybody."""
        suited, idea = self.rules.game.suited, self.idea
        if suited is None or question.kind not in ("choose", "allocate"):
            return set()
        return set(suited(self.draft, idea.id if idea else "", question))

    def meaning(self, stat: Stat) -> str:
        """What one of the sheet's ratings means, if the game says."""
        meaning = self.rules.game.meaning
        return meaning(self.draft, stat) if meaning else ""

    def gaps(self) -> Sequence[Gap]:
        """What a finished character lacks, though the rules allow that."""
        game = self.rules.game
        if game.gaps is None or not self.sheet.finished or is_entered(game, self.character.answers):
            return ()
        return game.gaps(self.draft)

    def play(self, sheet: Sheet | None = None) -> Play[Any]:
        """The character at the table, with this sheet's numbers if they are not today's."""
        game, pack = self.rules.game, self.rules.pack
        if sheet:
            make_playable(sheet, pack)
        return game.play(self.draft, sheet or self.sheet, self.character.play, pack)

    def in_state(self, state: PlayState) -> "Evaluation":
        """With another state of play. No figure hangs on that, so none is worked out again."""
        after = replace(self, character=replace(self.character, play=state), sheet=copy(self.sheet))
        after.play().marked()
        return after

    def traits(self) -> Mapping[str, str]:
        """The attributes and skills that a referee can adjust: id to path."""
        if self.rules.game.traits:
            return self.rules.game.traits(self.draft)
        return {stat.id: stat.key for stat in (*self.sheet.attributes, *self.sheet.skills)}

    def offers(self) -> Sequence[Offer]:
        """The next step of every trait, with its price or the reason against it."""
        advancement = self.rules.game.advancement
        return advancement.offers(self.draft) if advancement else ()

    def quote(self, trait: str) -> Offer:
        """The next step of one trait, by its id or by a new path."""
        game = self.rules.game
        if game.advancement is None:
            raise Refusal(f"{game.name} has nothing to buy; a referee can adjust a trait")
        return game.advancement.offer(self.draft, trait)


def evaluate(rules: AnyRules, character: Character, *, advise: bool = False) -> Evaluation:
    """Runs creation on the stored answers, then the ledger. It never rolls and does no I/O.

    With `advise`, the questions carry their odds and advice. An answer that breaks a rule raises
    nothing: it becomes one of the sheet's `problems`.

    >>> import rollsheet
    >>> rules = rollsheet.load_rules("traveller")
    >>> character = rules.blank().with_answer("origin", "rolled")
    >>> made = rollsheet.evaluate(rules, character)
    >>> made.pending.prompt
    'Strength'
    >>> made = rollsheet.evaluate(rules, character.with_answer(made.pending.key, (3, 5)))
    >>> made.sheet.attributes[0].value, made.pending.prompt
    (8, 'Dexterity')
    """
    draft = rules.game.draft(rules)
    ask = ReplayAsk(character, advise)
    try:
        _create(rules, draft, ask)
    except Unanswered:
        ask.finished = False
    ledger = rules.ledger(draft)
    ledger.replay(character.ledger, next((q.key for q in ask.questions if q.open), ""))
    sheet = _finish_sheet(rules, ledger, ask, character)
    _mark_state_of_play(rules, draft, sheet, character)
    return Evaluation(
        rules, character, sheet, draft, ask.questions, ask.texts, advise, ask.purposes
    )


def generate(character: Character, brief: Brief) -> Evaluation:
    """Finishes a character in one pass, keeping every answer that fits."""
    rules = brief.rules
    draft = rules.game.draft(rules)
    entered = is_entered(rules.game, character.answers)
    policy = (AsEntered if entered else rules.game.policy)(draft, brief)
    ask = GeneratingAsk(character, policy)
    _create(rules, draft, ask)
    ledger = rules.ledger(draft)
    if character.ledger:
        ledger.replay(character.ledger)
    else:
        policy.advance(ledger)
    sheet = _finish_sheet(rules, ledger, ask, character)
    # A requirement reads only the sheet's values, but a game's wish may be for a light load.
    if not brief.wordless or brief.wishes:
        _mark_state_of_play(rules, draft, sheet, character)
    finished = character.with_answers_and_ledger(ask.answers, tuple(ledger.entries))
    return Evaluation(rules, finished, sheet, draft, (), ask.texts)


def is_answer_key(game: AnyGame, key: str) -> bool:
    """Whether the game could ever ask a question with this key."""
    return key in _keys(game) or bool(_key_pattern(game).fullmatch(key))


def _create(rules: AnyRules, draft: object, ask: Ask) -> None:
    rules.game.create(draft, ask)
    if rules.pack.extras.lists:
        choose_from_lists(rules.pack, ask)


def _finish_sheet(rules: AnyRules, ledger: Ledger[Any], ask: Ask, given: Character) -> Sheet:
    game = rules.game
    sheet = game.sheet(ledger.draft)
    sheet.game, sheet.game_title = game.id, rules.pack.title or game.name
    if natural := _born_with(rules, ledger.draft, ask, given):
        sheet.listings = _joined(sheet.listings, natural)
    if game.face:
        _give_a_gender(sheet, ask)
    if ask.wants_words:
        _add_closing_words(sheet, ask, has_face=game.face)
    sheet.id, sheet.finished = given.id, ask.finished
    sheet.story = ask.story
    strays = [_stray(game, key) for key in given.answers if not is_answer_key(game, key)]
    sheet.problems = ask.problems + strays
    sheet.approvals = [*ask.approvals, *sheet.approvals]
    if given.waivers:
        _waive(sheet, given.waivers)
    pack = rules.pack
    if ask.listings or ask.budgets:
        sheet.listings, sheet.budgets = (
            _joined(sheet.listings, ask.listings),
            [*sheet.budgets, *ask.budgets],
        )
    if pack.extras.equipment:
        sheet.listings = with_gear(sheet, pack)
    if pack.extras.derived:
        _derive(rules, sheet)
    if ledger.entries:
        sheet = ledger.written_on(sheet)
        make_playable(sheet, pack)
        _derive(rules, sheet, but={entry.trait for entry in ledger.entries if entry.kind == KEEP})
    sheet.fate = given.fate
    return sheet


def _mark_state_of_play(rules: AnyRules, draft: object, sheet: Sheet, given: Character) -> None:
    """Puts wound tracks and conditions on the sheet."""
    rules.game.play(draft, sheet, given.play, rules.pack).marked()


def _born_with(rules: AnyRules, draft: object, ask: Ask, given: Character) -> list[Listing]:
    """What its species gives it, and then its kind of creature."""
    game = rules.game
    natures: list[Nature] = []
    if game.species and (species := game.species(draft)):
        natures.append(species)
    if is_entered(game, given.answers) and (creature := ask_which_creature(rules.pack, ask)):
        natures.append(creature)
    if not any(map(has_nature, natures)):
        return []

    def stats_of(gear: Gear) -> Sequence[Stat]:
        return game.item_stats(draft, gear) if game.item_stats else ()

    return natural_listings(natures, rules.pack, stats_of)


def _joined(listings: Sequence[Listing], more: Sequence[Listing]) -> list[Listing]:
    """Both in order. A pack's list that is also called Special abilities joins the natural ones."""
    joined = list(listings)
    for title, items in more:
        titles = [each.title for each in joined]
        if title in (NATURAL_WEAPONS, SPECIAL_ABILITIES) and title in titles:
            place = titles.index(title)
            joined[place] = Listing(title, [*joined[place].items, *items])
        else:
            joined.append(Listing(title, items))
    return joined


def _give_a_gender(sheet: Sheet, ask: Ask) -> None:
    ask.chapter(
        "Who this is", "What do others see, and what drives them? None of it alters a number."
    )
    if gender := ask.text(GENDER, "Gender"):
        sheet.facts = [*sheet.facts, Stat(GENDER, gender, (), "Gender", code=OWN_WORDS)]


def _add_closing_words(sheet: Sheet, ask: Ask, *, has_face: bool) -> None:
    """The face, which goes before the game's own passages, and the name and notes."""
    passages = []
    if has_face:
        for key, title in FACE.items():
            if text := ask.text(key, title, long=True):
                passages.append(Passage(title, text))
    passages += sheet.passages
    ask.chapter(CLOSING_CHAPTER, "Give them a name, and a portrait and notes if you like.")
    sheet.name = ask.text(NAME, "Name")
    if notes := ask.text(NOTES, "Notes", long=True):
        passages.append(Passage("Notes", notes))
    if notes := ask.text(REFEREE_NOTES, REFEREE_TITLE, long=True, private=True):
        passages.append(Passage(REFEREE_TITLE, notes, private=True))
    sheet.passages = passages


def _derive(rules: AnyRules, sheet: Sheet, but: Collection[str] = ()) -> None:
    """Works out the pack's derived values in order, so that one can use those before it."""

    def value_of(name: str) -> tuple[str, int] | None:
        stat = named(sheet, name)
        if not (stat and stat.key in rules.pack.extras.derived) and (
            measure := rules.measure(name)
        ):
            stat, value = sheet.stat(measure.key), measure.of(sheet)
            # A skill that is not held counts as what stands in for it, or as nothing.
            value = 0 if value is None and measure.kind == "skill" else value
            stat = (stat or Stat(measure.key, 0, unit=measure.unit))._replace(value=value)
        stat = stat or Stat(name, 0)
        return (f"{stat.name} {stat.shown}", stat.value) if isinstance(stat.value, int) else None

    for key, derived in rules.pack.extras.derived.items():
        if f"fact:{key}" not in but:
            set_fact(sheet, derive(key, derived, value_of))


def _waive(sheet: Sheet, waivers: Sequence[Waiver]) -> None:
    reasons = {(waiver.problem, waiver.amount): waiver.reason for waiver in waivers}
    waived = []

    def standing(problems: Sequence[Problem]) -> list[Problem]:
        left = []
        for problem in problems:
            if problem.waivable and (reason := reasons.get((problem.id, problem.amount))):
                waived.append(problem._replace(waived=reason))
            else:
                left.append(problem)
        return left

    sheet.problems, sheet.approvals = standing(sheet.problems), standing(sheet.approvals)
    sheet.waived = waived


def _stray(game: AnyGame, key: str) -> Problem:
    return misfit(key, unknown(key, [*game.keys, *CLOSING_KEYS], "answer"))


@cache
def _keys(game: AnyGame) -> frozenset[str]:
    plain = (key for key in game.keys if "#" not in key and "*" not in key)
    return frozenset(
        [*plain, IDEA, CREATURE, *CLOSING_KEYS, *((GENDER, *FACE) if game.face else ())]
    )


@cache
def _key_pattern(game: AnyGame) -> re.Pattern[str]:
    keys = [re.escape(key) for key in (*game.keys, LIST_KEYS) if key not in _keys(game)]
    return re.compile("|".join(keys).replace(r"\#", "[0-9]+").replace(r"\*", "[^.]+"))
