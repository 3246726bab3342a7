from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.core.evaluate import CLOSING_KEYS, FACE, GENDER

ATTRIBUTES = ("strength", "constitution", "agility", "intelligence", "education", "charisma")
BACKGROUND = {"unarmed-combat": 2, "rifle": 2, "stealth": 2, "driving": 2}
LAST_OF_CREATION = -1 - len((GENDER, *FACE, *CLOSING_KEYS))


class Life:
    """A character played by hand. Whatever a test leaves open gets the dullest answer."""

    def __init__(
        self, levels=(7, 9, 5, 5, 5, 5), empathy=0, packs=(), length="choose", edition="first"
    ):
        self.rules = load_rules(
            "dark-conspiracy",
            {"attributes": "allocate", "career-length": length, "edition": edition},
            packs,
        )
        points = dict(zip(ATTRIBUTES, levels, strict=True)) | {"empathy": empathy}
        self.answers = {
            "attributes.points": points,
            "build": "large",
            "background": BACKGROUND,
            "shadow": "door",
        }
        self.terms = 0

    def now(self, advise=True, **changes):
        character = replace(self.rules.blank(), answers=self.answers, **changes)
        return evaluate(self.rules, character, advise=advise)

    def serve(self, career, promotion=1, ageing=10, **spent):
        self.terms += 1
        term = f"term.{self.terms}"
        self.answers |= {f"{term}.serve": "serve", f"{term}.career": career}
        self.answers |= {f"{term}.{career}.{k.replace('_', '-')}": v for k, v in spent.items()}
        while (asked := self.now(advise=False).questions[LAST_OF_CREATION]).key.startswith(
            f"{term}."
        ) and not asked.stale:
            if asked.key.endswith(".another"):
                break
            if asked.kind == "choose":
                self.answers[asked.key] = asked.choices[0].id
            else:
                face = ageing if ".ageing." in asked.key else promotion
                self.answers[asked.key] = (1 if asked.key.endswith(".event") else face,)
        return self

    def choices(self):
        """The next term's careers."""
        self.answers[f"term.{self.terms + 1}.serve"] = "serve"
        return self.now().question(f"term.{self.terms + 1}.career")

    def stop(self):
        self.answers[f"term.{self.terms + 1}.serve"] = "stop"
        return self

    def value(self, key):
        stat = self.now().sheet.stat(key)
        return stat and stat.value

    def listing(self, title, **changes):
        return dict(self.now(**changes).sheet.listings).get(title, [])


@pytest.fixture
def life():
    return Life
