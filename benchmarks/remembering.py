"""A long campaign against a short one: a roll, a trade, and the journal's first page."""

import datetime
import statistics
from functools import partial

from benchmarks.keeping import scratch_campaign
from benchmarks.timing import Result, seconds
from rollsheet import evaluate, load_rules, roll
from rollsheet.campaign.journal import pages
from rollsheet.core.character import Entry, new_id
from rollsheet.editor import rolls
from rollsheet.editor.roll_log import Roll
from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.workshop import Workshop

PARTY, ROLLS_A_NIGHT, RUNS = 4, 100, 41
WRITTEN = (pages.TITLE, pages.RECAP, pages.NEXT_TIME, pages.FIGHT, pages.HANDOUT, pages.NOTE)


def journals():
    for game in ("traveller", "stargate"):
        with scratch_campaign() as short, scratch_campaign() as long:
            tables = [played(short, game, 2), played(long, game, 200)]
            for work, requests in (("A roll", _rolls), ("The journal's first page", _first_pages)):
                few, many = _medians(tables, requests)
                told = f"{work} after 200 nights, against {few * 1000:.1f} ms after 2 ({game})"
                yield Result(told, many / few, 2, " times")
            for work, requests in (("a purchase", _purchases), ("money handed over", _gifts)):
                (many,) = _medians(tables[1:], requests)
                told = f"A trade after 200 nights: {work} ({game})"
                yield Result(told, many * 1000, 50, " ms")


def played(campaign, game, nights):
    """A party of four. Each night has an award and a find for each, six entries and 100 rolls."""
    rules, today = load_rules(game), datetime.date.today()
    days = [today - datetime.timedelta(weeks=week) for week in range(nights, 0, -1)]
    points, ids = 5 if rules.game.awards_nights else 0, {day: new_id() for day in days}
    for seed in range(PARTY):
        character = roll(rules, seed=seed, settings={"role": "pc"}).character
        ledger = list(character.ledger)
        for day in days:
            ledger.append(Entry("trade", day, money=100, id=new_id()))
            ledger.append(Entry("night", day, amount=points, id=ids[day]))
        opened = campaign.open(campaign.add(evaluate(rules, character.with_ledger(ledger))))
    workshop = Workshop(campaign)
    made = rolls.ready(opened, opened.sheet.skills[0].id)
    for day in days:
        text = "They went on through the rain, and found the door open. " * 5
        entries = [
            pages.JournalEntry(id=new_id(), kind=k, audience="everyone", text=text) for k in WRITTEN
        ]
        file = pages.read_page(campaign.folder, pages.Evening(day))
        file.path.parent.mkdir(parents=True, exist_ok=True)
        file.path.write_bytes(file.change_to(pages.Page(entries=entries)).new)
        for _ in range(ROLLS_A_NIGHT):
            outcome, _ = rolls.throw(opened, made)
            workshop.archive.add(Roll(new_id(), opened.character.id, opened.sheet.title, outcome))
    return Workshop(campaign), opened


def _rolls(workshop, opened):
    """Each is the night's first with its skill, and so is saved as used."""
    skill = opened.sheet.skills[0].id
    return _post(opened, do="roll", trait=skill), _post(opened, do="used", key=skill)


def _purchases(workshop, opened):
    """Buys a rope. Each run lengthens the ledger, so no save can repeat an earlier one."""
    return (_post(opened, do="buy", name="Rope", price="10"),)


def _gifts(workshop, opened):
    """Hands money to another of the party, which saves two files."""
    other = next(p for p in sorted(workshop.campaign.folder.glob("*.toml")) if p != opened.path)
    return (_post(opened, do="hand-over", to=other.name, count="10"),)


def _first_pages(workshop, opened):
    return (Request("GET", "/journal"),)


def _post(opened, **form):
    return Request("POST", f"/c/{opened.character.id}/play", form=[*form.items()], in_place=True)


def _medians(tables, requests):
    """The two campaigns take turns, so that a busy moment costs both alike."""
    times = [[] for _ in tables]
    for _ in range(RUNS):
        for (workshop, opened), own in zip(tables, times, strict=True):
            timed, *afterwards = requests(workshop, opened)
            own.append(seconds(partial(_ask, workshop, timed)))
            for request in afterwards:
                _ask(workshop, request)
    return map(statistics.median, times)


def _ask(workshop, request):
    if b"data-refused" in respond(workshop, request).body:
        raise RuntimeError(f"{request} was refused")
