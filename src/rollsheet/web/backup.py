"""The whole campaign out as one zip, and back."""

import datetime
from dataclasses import replace

from rollsheet.campaign.backup import backup, restore
from rollsheet.core.words import counted, listed
from rollsheet.web.http import Response, download
from rollsheet.web.visit import Action, Visit


def show(visit: Visit) -> Response:
    """The two buttons."""
    return visit.page("backup.html")


def whole(visit: Visit) -> Response:
    """The zip."""
    name = f"campaign-{datetime.date.today()}.zip"
    response = download(backup(visit.campaign), name, "application/zip")
    return replace(response, copied=[row.path for row in visit.workshop.roster.files()])


def _restore(visit: Visit) -> Response:
    name, data = visit.upload("backup", "the zip file of a backup")
    added, copies, replaced = done = restore(visit.campaign, data, name)
    visit.say(f"Took back {counted(sum(map(len, done)), 'file')}.")
    if copies:
        visit.say(f"Not the same as here, so kept to merge: {listed(p.name for p in copies)}.")
    if replaced:
        visit.say(f"Replaced, with the old in the bin: {listed(p.name for p in replaced)}.")
    return replace(visit.go(visit.url("/")), copied=[*added, *copies])


ACTIONS: dict[str, Action] = {"restore": _restore}
