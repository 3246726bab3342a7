"""Downloading the whole campaign as one zip, and taking one back after a preview."""

import datetime
from dataclasses import replace
from urllib.parse import urlencode

from rollsheet.campaign.backup import backup, unpacked
from rollsheet.campaign.own_pack import OwnPack
from rollsheet.campaign.sharing import inside
from rollsheet.campaign.table_rules import CAMPAIGN_FILE
from rollsheet.core.errors import Conflict, located
from rollsheet.core.words import counted, listed
from rollsheet.editor.command import mark
from rollsheet.editor.homebrew.drafts import Draft
from rollsheet.editor.homebrew.references import creatures_fighting
from rollsheet.editor.restoring import Plan, plan_to_restore
from rollsheet.games import all_games
from rollsheet.web.http import Response, download
from rollsheet.web.visit import Action, Visit


def show(visit: Visit) -> Response:
    """The two buttons; or, for a backup that waits in the inbox, what taking it back would do."""
    if visit.text("arriving"):
        with visit.refusals():
            plan = _plan(visit)
            return visit.page(
                "restore.html", plan=plan, shown=_mark(plan), takes_more=_takes_more(plan)
            )
    return visit.page("backup.html")


def whole(visit: Visit) -> Response:
    """The campaign as a zip to download."""
    name = f"campaign-{datetime.date.today()}.zip"
    response = download(backup(visit.campaign), name, "application/zip")
    return replace(response, copied=[row.path for row in visit.workshop.roster.files()])


def _inspect(visit: Visit) -> Response:
    name, data = visit.upload("backup", "the zip file of a backup")
    with located(name):
        unpacked(data)
    query = urlencode({"arriving": visit.workshop.inbox.put(data), "name": name})
    return visit.go(visit.url(f"/backup?{query}"))


def _restore(visit: Visit) -> Response:
    plan = _plan(visit)
    if visit.text("shown") != _mark(plan):
        raise Conflict("the campaign has changed since you saw this, so look again")
    _check_against_the_fight(visit, plan)
    plan.carry_out()
    visit.workshop.inbox.drop(visit.text("arriving"))
    visit.say(_in_words(plan))
    copies = [each.copy for each in plan.updated if each.copy]
    if copies:
        visit.say(f"Kept for you to merge: {listed(path.name for path in copies)}.")
    if replaced := [path.name for path in plan.differing if path in plan.files]:
        visit.say(f"Replaced, with the old in the bin: {listed(replaced)}.")
    return replace(visit.go(visit.url("/")), copied=[*(each.path for each in plan.added), *copies])


def _check_against_the_fight(visit: Visit, plan: Plan) -> None:
    """Refuses a backup whose rules lack a creature that is in the running fight."""
    campaign = visit.campaign
    files = [
        each
        for path, each in plan.files.items()
        if path == campaign.table.root / CAMPAIGN_FILE or path.parent == campaign.table.pack_folder
    ]
    if not files:
        return
    for game in all_games():
        if creatures_fighting(campaign.folder, game.id):
            draft = Draft.of_files(OwnPack(campaign.table, game), "Take it back", files)
            draft.check_against_the_fight(campaign.folder)


def _takes_more(plan: Plan) -> bool:
    """Whether it brings anything but characters."""
    return any(
        [
            plan.payments,
            plan.spoils,
            plan.journal,
            plan.revealed,
            plan.pictures,
            plan.binned,
            plan.other_files,
        ]
    )


def _in_words(plan: Plan) -> str:
    done = []
    if plan.added:
        done.append(f"{counted(len(plan.added), 'character')} added")
    if plan.edited:
        done.append(f"{counted(len(plan.edited), 'character')} merged")
    if plan.payments:
        done.append(f"{counted(len(plan.payments), 'payment')} added to the purse")
    return f"Took the backup back: {listed(done)}." if done else "Took the backup back."


def _plan(visit: Visit) -> Plan:
    return plan_to_restore(
        visit.campaign,
        visit.workshop.inbox.get(visit.text("arriving")),
        visit.text("name", "the backup"),
        [inside(visit.campaign.folder, name) for name in visit.every("replace")],
        keep_rules=visit.workshop.has_published_rules,
    )


def _mark(plan: Plan) -> str:
    """Changes with anything that the preview says will be done to a character or the purse."""
    return mark([plan.added, plan.updated, plan.payments, plan.revealed])


ACTIONS: dict[str, Action] = {"inspect": _inspect, "restore": _restore}
