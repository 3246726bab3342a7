"""`rollsheet odds dice`."""

from collections.abc import Iterator
from fractions import Fraction

import click

from rollsheet.cli import console, flags
from rollsheet.cli.bars import bar_chart, fine_percent
from rollsheet.cli.output import reported
from rollsheet.core import limits
from rollsheet.core.code_odds import chance_against, chance_at_least, code_distribution, read_code
from rollsheet.core.dice import die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.odds import Distribution
from rollsheet.core.options import Option, read_options
from rollsheet.formats.text import Page

_FAINTEST_DRAWN = Fraction(1, 2000)
_LONGEST_FRACTION = 40
_WILD_DIE = Option("wild-die", False, "The same as --wild")


@click.command("dice")
@click.argument("code")
@click.option(
    "--at-least",
    type=click.IntRange(-limits.LEVEL, limits.LEVEL),
    metavar="N",
    help="A difficulty.",
)
@click.option("--against", metavar="CODE", help="A rival's die code; a tie counts as success.")
@click.option("--wild", "--wild-die", is_flag=True, help="One die rolls again and adds on a 6.")
@click.option(
    "--option",
    "options",
    multiple=True,
    callback=flags.as_pairs,
    metavar="wild-die=true",
    help="The same as --wild.",
)
@flags.report_format_flag
@reported
def dice(
    code: str,
    at_least: int | None,
    against: str | None,
    wild: bool,
    options: dict[str, str],
    format_name: str,
) -> None:
    """The exact odds of a die code such as 3D+1."""
    if at_least is not None and against:
        raise BadInput("give --at-least or --against, not both")
    wild = bool(read_options([_WILD_DIE], options).get(_WILD_DIE.name, wild))
    pips, rival = read_code(code), read_code(against) if against else None
    name = die_code(pips) + " with the wild die" * wild
    chances: dict[str, tuple[str, Fraction]] = {}
    if at_least is not None:
        chances["chance"] = f"rolls {at_least} or more", chance_at_least(pips, at_least, wild)
    elif rival is not None:
        as_high, higher = (chance_against(pips, rival, wild, lead) for lead in (0, 1))
        chances = {
            "chance": (f"rolls at least as high as {die_code(rival)}", as_high),
            "higher": ("higher", higher),
            "tie": ("the same", as_high - higher),
            "lower": ("lower", 1 - as_high),
            "at_most": ("the same or lower", 1 - higher),
        }
    distribution = code_distribution(pips, wild)
    if format_name == "json":
        console.print_json(
            {key: str(chance) for key, (_, chance) in chances.items()}
            | {"distribution": {total: str(chance) for total, chance in distribution.items()}}
        )
    else:
        console.print_lines(_lines(console.page(), name, list(chances.values()), distribution))


def _lines(
    page: Page, name: str, chances: list[tuple[str, Fraction]], distribution: Distribution
) -> Iterator[str]:
    for words, chance in chances[:1]:
        yield page.styled(f"{name} {words}: {_exactly(chance)}", "bold")
    yield from (f"  {words}: {_exactly(chance)}" for words, chance in chances[1:])
    drawn = {total: chance for total, chance in distribution.items() if chance >= _FAINTEST_DRAWN}
    rare = " (the rarest are not drawn)" if sum(drawn.values()) < 1 else ""
    yield from page.heading(f"Totals of {name}{rare}")
    yield from bar_chart(page, list(map(str, drawn)), [list(drawn.values())])


def _exactly(chance: Fraction) -> str:
    return fine_percent(chance) + f" ({chance})" * (len(str(chance)) <= _LONGEST_FRACTION)
