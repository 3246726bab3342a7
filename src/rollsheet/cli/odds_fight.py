"""`rollsheet odds fight`: the forecast of a fight between some characters' files."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import count
from pathlib import Path
from types import SimpleNamespace

from rollsheet.campaign.folder import Campaign, open_character
from rollsheet.campaign.opening import Opened
from rollsheet.campaign.party import party_in
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.standing import out_of_play
from rollsheet.cli import console, flags
from rollsheet.cli.charts import bar_chart
from rollsheet.core import limits
from rollsheet.core.errors import BadInput, Refusal
from rollsheet.core.fight import FOES, PARTY, Fight, Fighter
from rollsheet.core.stance import Stance, cover_named
from rollsheet.core.words import capitalised, counted
from rollsheet.editor import forecasting
from rollsheet.editor.fight_input import read_surprise
from rollsheet.editor.forecasting import Story, sampled_percent
from rollsheet.formats.text import Page
from rollsheet.referee.forecast.copy_group import CopyGroup
from rollsheet.referee.forecast.forecast import Effort, Forecast
from rollsheet.referee.forecast.scenario import SIDES, Scenario
from rollsheet.referee.forecast.tally import Tally

MOST_SECONDS = 60
_SECONDS_PER_POINT = 1
_SECONDS_BETWEEN_BARS = 0.1


def report(asked: SimpleNamespace, as_json: bool) -> None:
    """Plays the fights, and prints what came of them."""
    fight, groups = _fight(asked)
    scenario = Scenario(fight, {PARTY: asked.tactics, FOES: asked.foe_tactics})
    seed = flags.given_or_fresh(asked.seed)
    has_chart = asked.chart
    if has_chart is None:
        has_chart = not as_json
    effort = Effort(asked.count, MOST_SECONDS, _SECONDS_PER_POINT, all_cores=True)
    foes = forecasting.foes_among(groups)
    forecast = Forecast(scenario, seed, effort, foes[0] if has_chart and foes else None)
    with console.progress(asked.count, "Fights") as reach:
        while not forecast.is_done:
            forecast.work(_SECONDS_BETWEEN_BARS)
            reach(forecast.tally.fights)
    if forecast.tally.fights < asked.count:
        played = counted(forecast.tally.fights, "fight")
        console.tell(f"Stopped at {played}, since a forecast takes at most {MOST_SECONDS} seconds.")
    story = forecasting.story(forecast, 0) if asked.sample else None
    if as_json:
        console.print_json(_as_dict(forecast, groups, story))
    else:
        console.print_lines(_lines(forecast, groups, story, console.page()))


def _fight(asked: SimpleNamespace) -> tuple[Fight, list[CopyGroup]]:
    """The fight and its groups of copies, largest first. Each naming of a file adds a copy."""
    named = [(PARTY, path) for given in asked.files for path in _party_files(given)]
    named += [(FOES, path) for path in asked.against]
    if len(named) > limits.FIGHTERS:
        raise BadInput(f"a fight holds at most {limits.FIGHTERS} fighters, not {len(named):,}")
    stances = {
        PARTY: Stance(cover_named(asked.cover)),
        FOES: Stance(cover_named(asked.foe_cover)),
    }
    templates: dict[tuple[str, Path], Fighter] = {}
    copies: dict[tuple[str, Path], list[str]] = {}
    fighters = []
    for place, (side, path) in enumerate(named):
        source = side, path.resolve()
        if source not in templates:
            opened = _open_able_to_fight(path)
            templates[source] = Fighter(
                "", opened.sheet.title, opened.play(), None, side, stances[side]
            )
        fighters.append(replace(templates[source], key=str(place)))
        copies.setdefault(source, []).append(str(place))
    groups = [
        CopyGroup(frozenset(copies[source]), template)
        for source, template in templates.items()
        if not template.is_out
    ]
    fight = Fight(
        _numbered(fighters), metres=asked.metres, surprised=read_surprise(asked.surprised)
    )
    return fight, sorted(groups, key=lambda each: -len(each.keys))


def _party_files(given: Path) -> list[Path]:
    """The file itself, or those of the party in a folder."""
    if not given.is_dir():
        return [given]
    party = party_in(Roster(Campaign(given), deep=True, progress=console.reading))
    party.require_whole()
    for line in party.not_members():
        console.tell(line)
    return [member.path for member in party.members]


def _open_able_to_fight(path: Path) -> Opened:
    opened = open_character(path)
    if not opened.sheet.finished:
        raise Refusal("is not finished, and so cannot fight", str(path))
    if gone := out_of_play(opened.character, opened.sheet):
        raise Refusal(f"is {gone}, and so cannot fight", str(path))
    return opened


def _numbered(fighters: Sequence[Fighter]) -> tuple[Fighter, ...]:
    """The combatants, with a number after each name that several share: `Guard 1`, `Guard 2`."""
    in_all = Counter(each.name for each in fighters)
    taken, numbered = set(in_all), []
    for each in fighters:
        name = each.name
        if in_all[name] > 1:
            names = (f"{each.name} {number}" for number in count(1))
            taken.add(name := next(free for free in names if free not in taken))
        numbered.append(replace(each, name=name))
    return tuple(numbered)


def _lines(
    forecast: Forecast, groups: Sequence[CopyGroup], story: Story | None, page: Page
) -> Iterator[str]:
    tally = forecast.tally
    yield page.styled(f"The party wins: {sampled_percent(tally.win)}", "bold")
    yield f"  The foes win: {sampled_percent(tally.loss)}"
    if tally.draw:
        yield f"  Neither wins: {sampled_percent(tally.draw)}"
    yield f"  Somebody in the party dies: {sampled_percent(tally.anyone_dies)}"
    if tally.anyone_left_dying:
        yield f"  Somebody in the party is left dying: {sampled_percent(tally.anyone_left_dying)}"
    yield f"  Rounds: usually {forecasting.usual_rounds(tally)}, {tally.mean_rounds:.1f} on average"
    yield from page.wrapped(forecasting.error_in_words(tally))
    for side, name in SIDES.items():
        risks = forecasting.risks(tally, groups, side)
        rows = [
            (f"{sampled_percent(r.down):>5}", f"{sampled_percent(r.dead):>4}", r.name)
            for r in risks
        ]
        yield from page.heading(capitalised(name))
        yield from page.table([("Drops", "Dies", ""), *rows], header=True)
    if forecast.charted_group:
        yield from page.heading(f"By the number of {forecast.charted_group.name}")
        yield from _chart(forecast, page)
        yield from page.wrapped(forecasting.charts_error(forecast.chart), style="dim")
    yield from page.heading("Assuming")
    yield from page.each(forecasting.assumptions(forecast.scenario, groups), "- ")
    if story is None:
        yield from ("", page.styled("Add --sample to read one of the fights.", "dim"))
        return
    for number, lines in story.rounds.items():
        yield from page.heading(f"A sample fight, round {number}")
        yield from page.each(lines, "- ")
    yield from ("", *page.wrapped(story.ending, indent=0, style="bold"))


def _chart(forecast: Forecast, page: Page) -> list[str]:
    points = forecast.chart
    labels = [f"now {each.number}" if each.is_now else str(each.number) for each in points]
    series = [[each.tally.win for each in points], [each.tally.anyone_dies for each in points]]
    titles = ["The party wins", "A member dies"]
    return bar_chart(page, labels, series, titles, shown=sampled_percent, longest=1)


def _as_dict(
    forecast: Forecast, groups: Sequence[CopyGroup], story: Story | None
) -> dict[str, object]:
    tally = forecast.tally
    fighters = [
        {
            "name": each.fighter.name,
            "side": each.fighter.side,
            "down": each.down / tally.fights,
            "dead": each.dead / tally.fights,
        }
        for each in tally.fates
    ]
    data = _shares(tally) | {
        "fighters": fighters,
        "assumptions": forecasting.assumptions(forecast.scenario, groups),
    }
    if forecast.charted_group:
        points = [{"number": each.number} | _shares(each.tally) for each in forecast.chart]
        data["chart"] = {"of": forecast.charted_group.name, "points": points}
    if story:
        rounds = [{"round": number, "lines": lines} for number, lines in story.rounds.items()]
        data["sample"] = {"rounds": rounds, "ending": story.ending}
    return data


def _shares(tally: Tally) -> dict[str, object]:
    return {
        "fights": tally.fights,
        "win": tally.win,
        "loss": tally.loss,
        "draw": tally.draw,
        "interval": tally.interval,
        "rounds": tally.mean_rounds,
        "anyone_dies": tally.anyone_dies,
        "anyone_left_dying": tally.anyone_left_dying,
    }
