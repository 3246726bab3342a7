"""What the players receive. Every page, log line and download of theirs is made from these.

Whatever they may not know is taken out here, before anything is drawn.
"""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from rollsheet.campaign.journal.pages import EVERYONE, PLAYER, JournalEntry
from rollsheet.campaign.journal.waiting import BLIND, OPEN, PRIVATE, Call, CalledCharacter, Secrecy
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.parts import ANSWER, Part
from rollsheet.campaign.portraits import portrait_of
from rollsheet.campaign.purse import Payment
from rollsheet.campaign.seats import Seat, Seating, seating_for
from rollsheet.campaign.spoils import RELEASED, Pile
from rollsheet.campaign.standing import (
    is_hidden_from_players,
    is_in_the_journal,
    is_played,
    is_seen_by_players,
    may_be_in_party,
)
from rollsheet.core.character import Answer, Character, Displaced, Entry
from rollsheet.core.entries import PURSE, SOMEONE, SPOILS, in_words, purse, with_a_stranger
from rollsheet.core.errors import BadInput, Conflict, Refusal, RollsheetError
from rollsheet.core.evaluate import REFEREE_NOTES, REFEREE_TITLE
from rollsheet.core.fight import Turn
from rollsheet.core.names import slug
from rollsheet.core.sheet import Item, Listing, Sheet, Stat
from rollsheet.editor.accounts import Known
from rollsheet.editor.roll_log import Roll
from rollsheet.editor.script import WaitingAttack
from rollsheet.editor.turns import Participant, Turns

_RULES_TROUBLE = "The referee has to mend the table's rules first."
_FILE_TROUBLE = "one of the table's files cannot be used just now; the referee can see why"


# Their own characters


def referee_notes(character: Character) -> dict[str, Answer]:
    """The referee's notes, by key."""
    return {key: each for key, each in character.answers.items() if _is_notes(key)}


def for_its_player(opened: Opened, unnamed: Collection[str] = ()) -> Opened:
    """A character as its own player knows it: as if the referee had written no notes.

    `unnamed` has the ids of trades whose other party is secret. That name becomes `SOMEONE`.
    """
    character, fresh = _without_notes(opened.character), opened.fresh
    if unnamed:
        ledger = [
            with_a_stranger(entry) if entry.id in unnamed else entry for entry in character.ledger
        ]
        character = replace(character, ledger=tuple(ledger))

    def as_known(sheet: Sheet) -> Sheet:
        money = fresh.rules.game.money if fresh else ""
        return _with_trades_reworded(_sheet_without_notes(sheet), character, unnamed, money)

    if fresh:
        questions = [
            replace(each, answer=None, stale="") if each.key == REFEREE_NOTES else each
            for each in fresh.questions
        ]
        texts = {key: text for key, text in fresh.texts.items() if key != REFEREE_NOTES}
        sheet = as_known(fresh.sheet)
        fresh = replace(fresh, character=character, sheet=sheet, questions=questions, texts=texts)
    return replace(
        opened,
        character=character,
        sheet=as_known(opened.sheet),
        fresh=fresh,
        trouble=BadInput(_RULES_TROUBLE) if opened.trouble else None,
        whole=opened if character != opened.character else None,
        is_for_a_player=True,
    )


def with_secrets_back(character: Character, whole: Character) -> Character:
    """A character that its player has changed, with the secrets of the `whole` one put back."""
    trades = {entry.id: entry for entry in whole.ledger if entry.other}
    ledger = (trades.get(entry.id, entry) for entry in character.ledger)
    answers = {**character.answers, **referee_notes(whole)}
    return replace(character, answers=answers, ledger=tuple(ledger))


def trades_with_strangers(character: Character, known: Callable[[], list[Character]]) -> set[str]:
    """The ids of the character's trades that name someone whom the player does not know.

    A trade that was made before anyone had a seat can hold such a name. `known` gives the
    characters whom they do know, and is called only if need be.
    """
    named = [each for each in character.ledger if each.other not in ("", SOMEONE, PURSE, SPOILS)]
    # A file may hold a stranger's trade that still has its reason, which could name them.
    explained = {each.id for each in character.ledger if each.other == SOMEONE and each.reason}
    if not named:
        return explained
    others = [each for each in known() if each.id != character.id]
    titles = {each.title for each in others}
    # Someone who has since been renamed still has the other side of the trade.
    sides = {entry.id for each in others for entry in each.ledger if entry.other}
    unknown = {entry.id for entry in named if entry.other not in titles and entry.id not in sides}
    return unknown | explained


def file_to_send(opened: Opened, *, with_portrait: bool = True) -> bytes:
    """The character's file, without the referee's notes or any comments.

    It keeps its id, so that it can be merged when it comes back.
    """
    character = _without_notes(opened.character)
    keys = {REFEREE_NOTES, *referee_notes((opened.whole or opened).character)}
    lineage = opened.lineage.without([Part(ANSWER, key) for key in keys], character)
    sent = replace(opened.edited(character), data=b"", lineage=lineage)
    return sent.written(carrying=portrait_of(opened) if with_portrait else b"").data


def side_of_a_trade(entry: Entry, other: Opened, reader: Opened) -> Entry:
    """A trade's entry for the `reader`'s ledger. It names `other`, unless they are a secret."""
    seating = seating_for(reader.path.parent)
    if is_played(reader.character) and is_hidden_from_players(other.character, seating):
        return with_a_stranger(entry)
    return entry._replace(other=other.sheet.title)


# Everyone else


def is_known_to(seat: Seat, character: Character, seating: Seating) -> bool:
    """Whether the player at this seat may know that the character exists."""
    return seat.owns(character) or is_seen_by_players(character, seating)


def public_sheet(sheet: Sheet) -> Sheet:
    """A sheet as the other players see it. It has no workings, since one may quote the referee."""

    def without_workings(stats: Sequence[Stat]) -> list[Stat]:
        return [stat._replace(working=()) for stat in stats]

    return replace(
        sheet,
        attributes=without_workings(sheet.attributes),
        skills=without_workings(sheet.skills),
        facts=without_workings(sheet.facts),
        budgets=[budget._replace(working=()) for budget in sheet.budgets],
        listings=[
            Listing(title, [item._replace(stats=without_workings(item.stats)) for item in items])
            for title, items in sheet.listings
        ],
        passages=[each for each in sheet.passages if not each.private],
        problems=(),
        approvals=(),
        waived=(),
        ledger=(),
    )


def public_rolls(
    rolls: Iterable[Roll], seating: Seating, is_own: Callable[[Roll], bool] = lambda _: False
) -> Iterator[Roll]:
    """The rolls that the players may see, each with only what they may know of it.

    Secret rolls are left out. So is a private one, unless `is_own` says that it is the reader's.
    """
    for roll in rolls:
        if roll.secret or (roll.private and not is_own(roll)):
            continue
        if roll.account:
            roll = replace(roll, account=roll.public)
        elif any(each.is_a_ruling for each in roll.outcome.sequels.values()):
            sequels = roll.outcome.sequels
            for_players = {key: each for key, each in sequels.items() if not each.is_a_ruling}
            roll = replace(roll, outcome=roll.outcome._replace(sequels=for_players))
        if roll.landed and (told := public_landing(roll, seating)) != roll.landed:
            roll = replace(roll, landed=told, target=None)
        yield roll


def public_landing(roll: Roll, seating: Seating) -> str:
    """What the players are told of the effect of a damage roll that has been applied."""
    if (target := roll.target) is None:
        return roll.landed if roll.landed_in_public is None else roll.landed_in_public
    if target.was_hidden:
        return ""
    # Only those who see its sheet may hear of its armour and its wounds.
    if target.was_seen and is_seen_by_players(target.character, seating):
        return roll.landed
    return f"It hit {target.name}."


class CallInView(NamedTuple):
    """A call as one player sees it. `own` are their characters who have still to roll.

    `asked` are those whose results they may see. `rival` names the other side of an opposed roll,
    and `verdict` says who won.
    """

    id: str
    secrecy: Secrecy
    how_hard: str
    own: Sequence[CalledCharacter]
    asked: Sequence[CalledCharacter]
    rival: str = ""
    verdict: str = ""


def public_call(call: Call, owns: Callable[[str], bool]) -> CallInView | None:
    """A call, if the reader knows of it. `owns` says whether a character's id is one of theirs."""
    own = [each for each in call.asked if not each.fighter and owns(each.character)]
    awaited = [each for each in own if each.is_awaited]
    if call.secrecy == BLIND:
        return CallInView(call.id, BLIND, "", awaited, []) if awaited else None
    seen = own
    if call.secrecy == OPEN:
        seen = [each for each in call.asked if not each.hidden]
    if not seen:
        return None
    seen = [_without_numbers(each) if each.masked else each for each in seen]
    rival = ""
    if call.opposed:
        other = call.asked[1] if call.asked[0] in own else call.asked[0]
        rival = SOMEONE if other.hidden else other.name
        # The chance of winning would reveal the rival's skill.
        seen = [each.but(chance=None) for each in seen]
    elif call.secrecy == PRIVATE:
        # The character may have passed to another player since. The one who rolled finds the
        # result in their roll log.
        seen = []
    verdict = call.verdict(lambda each: "Someone else" if each.hidden else each.name)
    return CallInView(call.id, call.secrecy, call.how_hard, awaited, seen, rival, verdict)


def _without_numbers(asked: CalledCharacter) -> CalledCharacter:
    """Someone whose sheet is hidden, with nothing left but whether they succeeded."""
    answer = asked.answer.verdict_alone() if asked.answer else None
    return asked.but(answer=answer, chance=None, modifier="", choices={})


class Reader(NamedTuple):
    """Who reads the journal: the referee, the player at a `seat`, or with neither any player."""

    is_referee: bool = False
    seat: Seat | None = None

    def reads(self, entry: JournalEntry) -> bool:
        """Whether this reader may read a journal entry."""
        if self.is_referee or entry.audience == EVERYONE:
            return True
        return entry.audience == PLAYER and bool(self.seat and self.seat.is_for(entry.player))

    def wrote(self, entry: JournalEntry) -> bool:
        """Whether this reader wrote a journal entry. The referee's entries name no writer."""
        if self.seat:
            return self.seat.is_for(entry.by)
        return self.is_referee and not entry.by

    def knows_of(self, character: Character, seating: Seating) -> bool:
        """Whether the journal tells them of this character."""
        if self.is_referee:
            return may_be_in_party(character)
        return is_in_the_journal(character, seating)

    def reads_ledger_of(self, character: Character) -> bool:
        """Whether this reader may see the character's notes, and the reasons in its ledger."""
        return self.is_referee or bool(self.seat and self.seat.owns(character))


def public_payments(payments: Iterable[Payment], knows: Callable[[str], bool]) -> list[Payment]:
    """The purse's payments, with no name or reason for those of a character who is not known."""
    public = []
    for each in payments:
        if (each.character or each.name) and not knows(each.character):
            reason = "" if each.character else each.reason
            each = each.model_copy(update={"character": "", "name": "", "reason": reason})
        public.append(each)
    return public


class OnOffer(NamedTuple):
    """A pile of the spoils that the players may take from. `item` has the quantity that is left.

    `own` is how many the reader has taken. `others` has each other taker's name and number.
    """

    key: str
    item: Item
    rounds_left: int | None
    own: int
    others: Sequence[tuple[str, int]]


def public_spoils(
    piles: Iterable[Pile], reader: str, knows: Callable[[str], bool]
) -> list[OnOffer]:
    """The released spoils, for the character whose id is `reader`. Their source is left out."""
    found = []
    for pile in piles:
        if pile.status == RELEASED:
            takers = [each for each in pile.takers() if each.character != reader]
            others = [(each.name, each.quantity) for each in takers if knows(each.character)]
            own = max(pile.taken_by(reader), 0) if reader else 0
            found.append(OnOffer(pile.key, pile.item, pile.rounds_left, own, others))
    return found


class TurnOrderRow(NamedTuple):
    """One fighter whom the players can see. `who` is its character's id.

    `initiative` is None if its sheet is hidden.
    """

    name: str
    initiative: int | None
    is_out: bool
    has_turn: bool
    who: str


class TurnOrder(NamedTuple):
    """The fight as the players see it.

    `round` is 0 until the fight starts, and `phase` is 0 in a game with no phases. `asked` has the
    ids of the characters whose defence an attack is waiting for.
    """

    round: int
    phase: int
    places: Sequence[TurnOrderRow]
    turn: Turn | None = None
    metres: int | None = None
    asked: Collection[str] = ()


def players_know(fighter: Participant) -> Known:
    """How much the players may know of a fighter."""
    if fighter.hidden:
        return Known.NOTHING
    return Known.SHEET if fighter.is_seen else Known.NAME


def public_turn(now: Turns) -> Turn | None:
    """The turn that the players see, if any.

    A fighter who missed a turn while hidden, and has now been revealed, goes first.
    """
    seen = {each.key: each for each in now.order if not each.hidden}
    for turn in now.fight.owed:
        if turn.key in seen and not seen[turn.key].is_out:
            return turn
    return now.fight.now if now.round and now.fight.turn in seen else None


def public_order(now: Turns, waiting: WaitingAttack | None = None) -> TurnOrder | None:
    """The turn order without its hidden fighters, or None if the players should see no fight.

    Before round 1 they see it only once a foe is revealed or someone has an initiative. A list of
    the party alone would warn them of what is coming.
    """
    seen = [each for each in now.order if not each.hidden]
    if not seen or not (now.round or any(map(_is_a_sign_of_a_fight, seen))):
        return None
    rows, turn = [], public_turn(now)
    for each in seen:
        row = TurnOrderRow(
            name=each.name,
            initiative=each.initiative if each.is_seen else None,
            is_out=each.is_out,
            has_turn=turn is not None and each.key == turn.key,
            who=each.combatant.character,
        )
        rows.append(row)
    has_phases = any(each.fighter.phases > 1 for each in seen)
    keys = [each.key for each in waiting.defenders] if waiting else []
    asked = [each.combatant.character for each in seen if each.key in keys]
    phase = now.fight.phase if has_phases else 0
    return TurnOrder(now.round, phase, rows, turn, now.fight.metres, asked)


def public_error(error: object, root: Path) -> object:
    """An error as a player may see it: with no file's name, and no text from a broken file."""
    if isinstance(error, RollsheetError) and Path(error.place).is_absolute():
        error = error.cause if isinstance(error, Refusal | Conflict) else _FILE_TROUBLE
    if ".toml" in str(error).lower() or str(root) in str(error):
        return _FILE_TROUBLE
    return error


def _is_a_sign_of_a_fight(seen: Participant) -> bool:
    return seen.is_npc or seen.combatant.initiative is not None


def _is_notes(key: str) -> bool:
    """Whether this is the key of the referee's notes, however a hand-written file spells it."""
    return slug(key) == REFEREE_NOTES


def _without_notes(character: Character) -> Character:
    def public(answers: Mapping[str, Answer]) -> dict[str, Answer]:
        return {key: each for key, each in answers.items() if not _is_notes(key)}

    displaced = [
        Displaced(each.key, each.was, public(each.answers), public(each.instead))
        for each in character.displaced
        if not _is_notes(each.key)
    ]
    return replace(character, answers=public(character.answers), displaced=tuple(displaced))


def _sheet_without_notes(sheet: Sheet) -> Sheet:
    return replace(
        sheet,
        passages=[p for p in sheet.passages if not (p.private and p.title == REFEREE_TITLE)],
        problems=[each for each in sheet.problems if not _is_notes(each.where)],
    )


def _with_trades_reworded(
    sheet: Sheet, character: Character, ids: Collection[str], money: str
) -> Sheet:
    """The sheet with the ledger lines that have these ids worded afresh from the character."""
    if not ids:
        return sheet
    unit = purse(sheet, money).unit
    words = {entry.id: in_words(entry, unit) for entry in character.ledger if entry.id in ids}
    lines = [
        line._replace(text=words[line.id], reason="") if line.id in words else line
        for line in sheet.ledger
    ]
    return replace(sheet, ledger=lines)
