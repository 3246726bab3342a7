"""The forecast of the running fight or of a plan: a panel on their pages, and a page by itself.

Each request plays a few more fights, and `forecast.js` asks until there are no more to play.
"""

import math

from rollsheet.campaign.party import Party
from rollsheet.campaign.plans import read_plan
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.fight import FOES, PARTY
from rollsheet.editor import forecasting
from rollsheet.editor.lineups import plan_as_turns
from rollsheet.editor.recent_forecasts import EFFORT
from rollsheet.editor.turns import Turns
from rollsheet.referee.forecast.scenario import nobody_stands
from rollsheet.web.http import Response
from rollsheet.web.plans import PLANS
from rollsheet.web.templating import token
from rollsheet.web.visit import Visit

_SECONDS_A_REQUEST = 0.1
_MOST_NAMED = 6


def show(visit: Visit) -> Response:
    """The forecast so far, or the reason that there can be none."""
    try:
        return _play_more(visit, _fight(visit))
    except BadInput as error:
        return _drawn(visit, why=visit.worded(error))


def _fight(visit: Visit) -> Turns:
    """The fight that the named plan would start today, or else the running fight."""
    if not visit.text("plan"):
        return forecasting.from_now_on(visit.workshop.fight)
    plan = read_plan(visit.campaign.folder, visit.text("plan")).contents
    now = plan_as_turns(visit.campaign, visit.workshop.roster, plan)
    if not any(each.side == PARTY for each in now.fight.fighters):
        left_out = Party.of(visit.workshop.roster).left_out
        reasons = [f"{member.sheet.title} {why}" for member, why in left_out[:_MOST_NAMED]]
        if len(left_out) > _MOST_NAMED:
            reasons.append(f"the Party page names {len(left_out) - _MOST_NAMED:,} more")
        if reasons:
            raise Refusal(f"{nobody_stands(PARTY)}, and {'; '.join(reasons)}")
    return now


def _play_more(visit: Visit, now: Turns) -> Response:
    """Plays a few more fights. A browser with no script sends `whole`, to have all played."""
    groups = forecasting.copy_groups_among(now)
    foes = forecasting.foes_among(groups)
    chosen = (each for each in foes if each.id == visit.text("of"))
    charted = next(chosen, foes[0] if foes else None)
    tactics = {side: visit.text(side) for side in (PARTY, FOES)}
    sample = visit.number("sample", 1, EFFORT.fights, 1)
    with visit.workshop.forecasts.of(now, tactics, charted) as forecast:
        forecast.work(math.inf if visit.text("whole") else _SECONDS_A_REQUEST)
        offered_tactics = forecast.scenario.offered.offered
        return _drawn(
            visit,
            forecast=forecast,
            words=forecasting,
            groups=groups,
            foe_options=[(each.id, each.name) for each in foes],
            tactic_options=[(key, each.name) for key, each in offered_tactics.items()],
            story=forecasting.story(forecast, sample - 1) if forecast.is_done else None,
            sample=sample,
            next_sample=sample % EFFORT.fights + 1,
        )


def _drawn(visit: Visit, why: str = "", **context: object) -> Response:
    """The whole page, or for the script only the panel."""
    if visit.request.in_place:
        return visit.part("widgets/forecast_body.html", why=why, **context)
    back = f"{PLANS}/{token(visit.text('plan'))}" if visit.text("plan") else "/encounter"
    return visit.page("forecast.html", why=why, back=visit.url(back), **context)
