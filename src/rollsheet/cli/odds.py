"""`rollsheet odds`: exact odds of dice and careers, and sampled odds of anything."""

import click

from rollsheet.cli.odds_career import career
from rollsheet.cli.odds_dice import dice
from rollsheet.cli.odds_sample import sample_command


@click.group("odds", commands=[dice, career, sample_command])
def odds_command() -> None:
    """Work out the odds of dice, a career, or anything on a sheet."""
