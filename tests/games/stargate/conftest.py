from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules

# The text's examples use ratings such as Flex 1D, which no human has.
ANY_RATING = """
[species.example]
name = "Example"
range = ["1D", "5D"]
"""


@pytest.fixture
def build(homebrew):
    """Evaluates a character from its answers. Three die codes make a custom template."""

    def make(*attributes, options=None, packs=(), ledger=(), **answers):
        if attributes:
            packs = homebrew(ANY_RATING)
            ratings = dict(zip(("muscle", "flex", "savvy"), attributes, strict=True))
            answers = {"template": "custom", "species": "example", "attributes": ratings} | answers
        rules = load_rules("stargate", options, packs)
        answers = {key.replace("_", "-"): answer for key, answer in answers.items()}
        character = replace(rules.blank(), answers=answers, ledger=tuple(ledger))
        return evaluate(rules, character, advise=True)

    return make
