"""Input that stands at the stated limits, under a cap on memory."""

import tempfile
from itertools import cycle, product
from pathlib import Path

from benchmarks.timing import Result, cost
from rollsheet import evaluate, load_rules, roll, save
from rollsheet.campaign.toml_writing import toml_text
from rollsheet.core import limits
from rollsheet.core.character import Entry

CAP_BYTES = 4 * 10**9


def at_the_limits():
    with tempfile.TemporaryDirectory() as scratch:
        for what, commands in _cases(Path(scratch)):
            costs = [cost(*command, cap=CAP_BYTES) for command in commands]
            seconds, megabytes = map(max, zip(*costs, strict=True))
            yield Result(f"At the limit: {what} ({megabytes:,.0f} MB)", seconds, 30, " s")


def _cases(folder):
    def written(name, **tables):
        (path := folder / f"{name}.toml").write_text(toml_text(tables), "utf-8")
        return path

    def rolled(game, *flags):
        """Saves one, and prints one."""
        order = ("roll", game, "--seed", 1, *flags)
        return [(*order, "--save", folder / game), (*order, "--format", "pdf")]

    def filled(game, table, most, **entry):
        shipped = len(getattr(load_rules(game).pack, table))
        return {table: _entries(most - shipped, table, **entry)}

    careers = filled("traveller", "careers", 500, basic=["Pilot"] * 6)
    # Careers with the same DMs and ladder would share their odds.
    kinds = product(range(4), range(7), range(11))
    for career, (rising, dm, ranks) in zip(careers["careers"].values(), cycle(kinds)):
        career["dm"] = dict.fromkeys(["Str", "Dex", "End", "Int", "Edu", "Soc"][:dm], 7)
        career |= {"dm-per-term": rising, "officers": [f"Rank {n}" for n in range(ranks)]}
    pack = ("--pack", written("careers", extends="traveller", **careers))
    odds = ("odds", "career", "traveller", "--option", "max-terms=50", "--set", "terms=50")
    yield "500 careers, and their odds over 50 terms", [*rolled("traveller", *pack), odds + pack]

    extras = filled("traveller", "equipment", 2_000, price=1, kg=0.1)
    extras["lists"] = _entries(20, "list", points=9_999, entries=_entries(500, "entry", price=1))
    extras["derived"] = _entries(100, "value", of={"Strength": "1/3", "Pilot": 2})
    pack = ("--pack", written("extras", extends="traveller", **extras))
    yield "2,000 wares, 20 lists of 500 and 100 derived values", rolled("traveller", *pack)

    narrower = [f"Way {number}" for number in range(50)]
    skills = filled("stargate", "skills", 500, attribute="muscle", specializations=narrower)
    pack = ("--pack", written("skills", extends="stargate", **skills))
    yield "500 Stargate skills of 50 ways", rolled("stargate", *pack, "--set", "experience=2000")

    tiers = {f"Kind {number}": narrower[:10] for number in range(10)}
    skills = filled("exemplar", "skills", 500, attribute="will", subskills=tiers)
    pack = ("--pack", written("tiers", extends="exemplar", **skills))
    yield "500 Exemplar skills, 10,000 points", rolled("exemplar", *pack, "--set", "budget=10000")

    crew = written("crew", roles=[{"title": f"Post {n}", "count": 100} for n in range(100)])
    yield "a crew of 10,000", [("roll", "traveller", "--crew", crew, "--format", "json")]

    made = roll("traveller", seed=1)
    loot = [Entry("trade", trait=f"Thing {n}", amount=1) for n in range(limits.LEDGER_ENTRIES)]
    character = made.character.with_ledger(loot)
    for key in ("looks", "manner", "motive", "connections", "notes"):
        character = character.with_answer(key, "word " * (limits.TEXT_LENGTH // 5))
    path = save(evaluate(made.rules, character), folder / "long")
    shown = [("show", path, "--format", each) for each in ("pdf", "xlsx", "markdown")]
    yield "5,000 ledger entries, and five texts of 100,000", shown

    dice = [("odds", "dice", code, "--at-least", 300) for code in ("100D100", "100D+2")]
    yield "the odds of 100 dice", dice


def _entries(count, kind, **fields):
    return {f"{kind}-{n}": {"name": f"{kind} {n}".title(), **fields} for n in range(count)}
