"""Each game's colours on screen: those of its printed sheet, and readable in light and dark."""

import re

import pytest

from rollsheet.games import SHIPPED, find_game
from rollsheet.web.templating import look

LEAST_CONTRAST = 4.5
"""What WCAG AA asks of text."""
TEXT_ON_GROUND = [
    *(
        (text, ground)
        for text in ("ink", "muted", "accent")
        for ground in ("desk", "paper", "well")
    ),
    ("on-band", "band"),
    ("band-accent", "band"),
]


def colours(game):
    """The light and the dark colour of each variable."""
    style = str(look(game).style())
    if printed := re.search(r"--printed: (#\w+)", style):
        style = style.replace("var(--printed)", printed[1])
    found = {name: (one, one) for name, one in re.findall(r"--([\w-]+): (#\w+);", style)}
    for name, light, dark in re.findall(r"--([\w-]+): light-dark\((#\w+), (#\w+)\)", style):
        found[name] = light, dark
    return found


def luminance(colour):
    digits = colour[1:] if len(colour) == 7 else "".join(digit * 2 for digit in colour[1:])
    shares = [byte / 255 for byte in bytes.fromhex(digits)]
    red, green, blue = (x / 12.92 if x <= 0.04045 else ((x + 0.055) / 1.055) ** 2.4 for x in shares)
    return 0.2126 * red + 0.7152 * green + 0.0722 * blue


@pytest.mark.parametrize("game", SHIPPED)
def test_text_stands_out_from_its_ground(game):
    palette = colours(game)
    for text, ground in TEXT_ON_GROUND:
        for pair in zip(palette[text], palette[ground], strict=True):
            darker, lighter = sorted(map(luminance, pair))
            assert (lighter + 0.05) / (darker + 0.05) >= LEAST_CONTRAST, (text, ground, pair)


@pytest.mark.parametrize("game", [game for game in SHIPPED if game != "dark-conspiracy"])
def test_a_game_that_prints_in_colour_has_that_colour_on_screen(game):
    design = (find_game(game).folder / "sheet.typ").read_text("utf-8")
    accent = re.search(r"accent: (\w+),", design)[1]
    assert f'#let {accent} = rgb("{colours(game)["printed"][0]}")' in design
