"""`rollsheet advance`: awards, purchases and adjustments, by flags or by prompts."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from random import Random
from types import SimpleNamespace
from typing import Any

import click

from rollsheet.campaign.disk import real
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.party import Party, party_in
from rollsheet.campaign.roster import Roster
from rollsheet.cli import console, flags
from rollsheet.cli.files import notices, open_all
from rollsheet.core.entries import NIGHT
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import Evaluation
from rollsheet.core.ledger import AWARD, Offer
from rollsheet.core.odds import percent
from rollsheet.core.sheet import Sheet
from rollsheet.core.words import counted
from rollsheet.editor import advancing, nights, trading
from rollsheet.editor.command import Command
from rollsheet.editor.editor import Change, Editor
from rollsheet.editor.journal.ending import end_night, take_back_night
from rollsheet.editor.view import Offers, balances
from rollsheet.formats.export import without_private
from rollsheet.formats.json_lines import as_dict
from rollsheet.formats.text import Page, entry_lines, ledger_lines


@click.command("advance", cls=flags.EachFlagOnce)
@click.argument("files", nargs=-1, required=True, type=flags.FILE, metavar="FILE...")
@click.option("--list", "listing", is_flag=True, help="Show what can be bought, and the ledger.")
@click.option(
    "--all", "everything", is_flag=True, help="List every trait, and why it cannot be bought."
)
@click.option(
    "--end-night",
    "night",
    metavar="N",
    help="End a game night, with N points or 0. FILE may be a folder, for its party.",
)
@click.option("--tag", default="", help="With a folder: a tagged group, in place of the party.")
@click.option("--award", metavar="N", help="Give N points, and open no break.")
@click.option("--record", metavar="KIND", help="Another kind of entry; see `rollsheet rules GAME`.")
@click.option("--for", "target", metavar="TRAIT", help="What that entry is for.")
@click.option(
    "--amount",
    metavar="N",
    help="Its points or months; a count of --gear; the right amount for --correct.",
)
@click.option("--quality", metavar="N", help="Its teacher's or book's quality.")
@click.option("--buy", multiple=True, metavar="TRAIT", help="Buy the next step. May be repeated.")
@click.option(
    "--dice", multiple=True, metavar="FACES", help="Real dice, once for each roll of a purchase."
)
@click.option("--adjust", multiple=True, metavar="TRAIT=+N", help="A referee's change to a trait.")
@click.option("--new", is_flag=True, help="The trait is not on the game's list; add it as typed.")
@click.option("--money", metavar="N", help="Give money, or take it with a minus.")
@click.option("--gear", metavar="NAME", help="Give gear, or take it with --amount -1.")
@click.option("--correct", metavar="ENTRY", help="Give an earlier entry another --amount.")
@click.option("--cancel", metavar="ENTRY", help="Strike out an earlier entry.")
@click.option(
    "--undo", is_flag=True, help="Take back the last entry; for a folder, the last game night."
)
@click.option("--reason", default="", help="Why; needed for adjustments and corrections.")
@click.option("--date", default="", metavar="YYYY-MM-DD", help="If not today.")
@flags.seed_flag
@flags.option_flag
@flags.report_format_flag
def advance_command(files: Sequence[Path], format_name: str, **given: Any) -> None:
    """Award and spend experience, or record a referee's adjustment. With no flags, it prompts.

    \b
    rollsheet advance . --end-night 8
    rollsheet advance kim.toml --buy Firearms --buy Dodge
    rollsheet advance ila.toml --adjust Pilot=+1 --reason "Flight school"
    """
    asked = SimpleNamespace(**given)
    commands = _commands(asked)
    # Each folder has one roster, so that its files are read only once.
    rosters = {
        path: Roster(Campaign(path), deep=True, showing=not asked.undo, progress=console.reading)
        for path in files
        if path.is_dir()
    }
    if rosters and asked.undo:
        if len(commands) > 1:
            raise BadInput("take the party's night back in a command of its own")
        night, everyone = _last_night(files, list(rosters.values()), asked.tag)
        commands = [nights.TakeBackNight(night)]
    else:
        everyone = _open(files, rosters, asked.tag, bool(commands), asked.night is not None)
    for number in (asked.correct, asked.cancel):
        if number is not None:
            advancing.require_one_entry(everyone, number)
    if commands:
        roster = next(iter(rosters.values()), None)
        for change in _carry_out(roster, everyone, commands, asked.night is not None):
            _report(change.before, change.after, format_name)
    elif asked.listing or asked.everything or format_name == "json" or len(everyone) > 1:
        for opened in everyone:
            now = advancing.under_options(opened.now, asked.options)
            _list(opened, now, asked.everything, format_name)
    else:
        from rollsheet.cli.builder import advance

        (opened,) = everyone
        opened.require_editable()
        console.require_terminal("give flags such as --list, --award or --buy")
        _report(opened, advance(Campaign(opened.path.parent), opened), format_name)


def _carry_out(
    roster: Roster | None, everyone: Sequence[Opened], commands: Sequence[Command], is_a_night: bool
) -> list[Change]:
    """Saves the commands for everyone. With a campaign's roster, a night changes its journal."""
    first = commands[0]
    if isinstance(first, nights.TakeBackNight):
        return take_back_night(Editor(), roster, everyone, first.night)
    if is_a_night and isinstance(first, advancing.Grant):
        return end_night(Editor(), roster, everyone, first)
    return Editor().do_all(everyone, *commands)


def _commands(asked: SimpleNamespace) -> list[Command]:
    """The editor's commands for the flags, or `BadInput` if the flags do not go together."""
    with_amounts = [each for each in (asked.correct, asked.record, asked.gear) if each is not None]
    if asked.amount is not None and len(with_amounts) != 1:
        raise BadInput("--amount goes with one of --record, --gear and --correct")
    if asked.correct is not None and asked.amount is None:
        raise BadInput("--correct needs the right --amount; --cancel strikes an entry out")
    if (asked.target or asked.quality) and not asked.record:
        raise BadInput("--for and --quality go with --record")
    if asked.dice and not asked.buy:
        raise BadInput("--dice goes with --buy")
    entries = [replace(each, date=asked.date, reason=asked.reason) for each in _entries(asked)]
    if asked.night is not None and (len(entries) > 1 or asked.undo):
        raise BadInput("end the night in a command of its own")
    if asked.undo:
        return [advancing.TakeBack(), *entries]
    return list(entries)


def _entries(asked: SimpleNamespace) -> Iterator[advancing.LedgerCommand]:
    amount = asked.amount or ""
    if asked.night is not None:
        yield advancing.Grant(NIGHT, asked.night)
    if asked.cancel is not None:
        yield advancing.Cancel(asked.cancel)
    if asked.correct is not None:
        yield advancing.Correct(asked.correct, amount)
    if asked.award is not None:
        yield advancing.Grant(AWARD, asked.award)
    if asked.record is not None:
        yield advancing.Grant(asked.record, amount, asked.target or "", asked.quality or "")
    for trait, change in flags.pairs(asked.adjust, "--adjust").items():
        yield advancing.Adjust(trait, change, asked.new)
    if asked.money is not None:
        yield advancing.Pay(asked.money)
    if asked.gear is not None:
        yield trading.Give(asked.gear, amount)
    if asked.buy:
        yield advancing.Buy(asked.buy, asked.dice, asked.new, asked.options, Random(asked.seed))


def _open(
    files: Sequence[Path], rosters: Mapping[Path, Roster], tag: str, changing: bool, night: bool
) -> list[Opened]:
    """Opens the named files, and the party of each folder. Drafts sit out a `night`."""
    paths = []
    for path in files:
        if path not in rosters:
            paths.append(path)
            continue
        party = party_in(rosters[path], tag)
        if changing:
            party.require_whole()
        for line in party.not_members():
            console.tell(f"Passed over: {line}")
        for member in party.members:
            if night and not member.sheet.finished and not member.character.ledger:
                console.tell(f"Passed over {member.path}: the character is still a draft")
            else:
                paths.append(member.path)
    if not paths:
        raise BadInput("nobody can take the award, as every member is still a draft")
    return _each_once(paths)


def _last_night(
    files: Sequence[Path], rosters: Sequence[Roster], tag: str
) -> tuple[str, list[Opened]]:
    """The id of the party's last night, and all who had it, even if they have left play since."""
    named = _each_once([path for path in files if not path.is_dir()])
    characters = [opened.character for opened in named]
    for roster in rosters:
        party = Party.of(roster, tag)
        party.require_whole()
        characters += [each.character for each in party.members]
        characters += [each.member.character for each in party.left_out]
    if (night := nights.last_night(characters)) is None:
        cause = "the party has had no game night to take back"
        raise BadInput(f"{cause}; for any other entry, give --cancel its number from --list")
    paths = [opened.path for opened in named if opened.character.entry(night.id)]
    paths += [each.path for roster in rosters for each in nights.were_there(roster, night.id)]
    return night.id, _each_once(paths)


def _each_once(paths: Sequence[Path]) -> list[Opened]:
    return open_all(list({real(path): path for path in paths}.values()))


def _report(before: Opened, after: Opened, format_name: str) -> None:
    if format_name == "json":
        console.print_json(as_dict(without_private(after.sheet), after.character))
    else:
        page, old, new = console.page(), before.sheet.ledger, after.sheet.ledger
        old_ids, new_ids = {line.id for line in old}, {line.id for line in new}
        lines = [page.styled(after.sheet.title, "bold")]
        lines += page.each(f"Took back: {line.text}" for line in old if line.id not in new_ids)
        lines += entry_lines([line for line in new if line.id not in old_ids], page)
        console.print_lines([*lines, *_balance_lines(after.sheet, page)])
    for problem in after.sheet.problems:
        if problem not in before.sheet.problems:
            console.tell(f"{after.path}: {problem.place} no longer fits: {problem.message}")
    if after.changes:
        for line in notices(after, Page()):
            console.tell(line)


def _list(opened: Opened, now: Evaluation, everything: bool, format_name: str) -> None:
    sheet, page = opened.sheet, console.page()
    if format_name == "json":
        shown = ("trait", "name", "now", "then", "price", "barred")
        console.print_json(
            {
                "file": str(opened.path),
                "points": {budget.label: budget.left for budget in sheet.budgets},
                "offers": [{key: getattr(offer, key) for key in shown} for offer in now.offers()],
                "ledger": [line._asdict() for line in sheet.ledger],
            }
        )
        return
    lines = [page.styled(sheet.title, "bold"), *_balance_lines(sheet, page)]
    console.print_lines([*lines, *_offer_lines(now, page, everything), *ledger_lines(sheet, page)])


def _balance_lines(sheet: Sheet, page: Page) -> list[str]:
    return page.each(f"{each.label}: {each.shown}" for each in balances(sheet))


def _offer_lines(now: Evaluation, page: Page, everything: bool) -> Iterator[str]:
    if now.rules.game.advancement is None:
        yield from page.wrapped(
            f"{now.rules.game.name} has nothing to buy. A referee can --adjust a trait, "
            "or give --money or --gear, with a --reason."
        )
        return
    offers = Offers(now)
    shown = offers.in_view("all" if everything else "near")

    def row(offer: Offer) -> tuple[str, ...]:
        advice = offers.advice(offer) if offer.rolls else None
        chances = [f"{label} {percent(p)}" for label, p in advice.chances] if advice else []
        note = "; ".join(filter(None, [offer.note.rstrip("."), *chances]))
        return offer.name, f"{offer.now} to {offer.then}", f"{offer.price:>5,}", note

    for title, held in (("Can be raised now", True), ("Can be learnt now", False)):
        if rows := [row(offer) for offer in shown if not offer.barred and offer.held == held]:
            yield from page.heading(title)
            yield from page.table([("", "Step", "Price", ""), *rows], header=True)
    if barred := [offer for offer in shown if offer.barred]:
        yield from page.heading("Cannot be bought now")
        yield from page.table([(offer.name, offer.barred) for offer in barred])
    if hidden := len(offers.every) - len(shown):
        yield from ["", f"--all lists {counted(hidden, 'other new trait')}."]
