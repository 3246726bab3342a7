from dataclasses import replace

import pytest

from rollsheet import evaluate, load_rules
from rollsheet.games.traveller.tables import read_upp


def faces(total):
    return (total // 2, total - total // 2)


class Life:
    """Plays a traveller a question at a time, as a player would."""

    def __init__(self, career, upp, packs=(), **options):
        named = {name.replace("_", "-"): value for name, value in options.items()}
        self.rules = load_rules("traveller", named, packs)
        answers = {"origin": "given", "given.characteristics": read_upp(upp), "career": career}
        self.character = replace(self.rules.blank(), answers=answers)

    @property
    def now(self):
        return evaluate(self.rules, self.character, advise=True)

    @property
    def sheet(self):
        return self.now.sheet

    @property
    def asked(self):
        """The key of the question that is waiting, or nothing."""
        return pending.key if (pending := self._unadvised().pending) else ""

    def _unadvised(self):
        """Advice works out the odds of every choice, which takes far longer than the life."""
        return evaluate(self.rules, self.character)

    def __getitem__(self, key):
        return stat.value if (stat := self.sheet.stat(key)) else None

    def give(self, *answers):
        """Answers the next questions in turn. A number is the total of the dice."""
        for answer in answers:
            question = self._unadvised().pending
            if isinstance(answer, int):
                answer = faces(answer) if question.dice.number == 2 else (answer,)
            self.character = self.character.with_answer(question.key, answer)
            assert not self._unadvised().question(question.key).stale
        return self

    def term(self, roll, effect="own", *then, pick=("basic", 1), ageing=12):
        """Serves a term, and counts its picks. `then` answers what the effect asks."""
        if self.asked.endswith(".next"):
            self.give("stay")
        self.give(roll, effect, *then)
        self.picks, self.on_duty = 0, False
        while self.asked.endswith(".table"):
            tables = self._unadvised().pending.choices
            self.on_duty = "special-duty" in [choice.id for choice in tables]
            self.give(*pick)
            self.picks += 1
        while ".ageing." in self.asked:
            self.give(ageing)
        return self

    def muster(self, reward="benefits", roll=1):
        """Retires if need be, takes every mustering-out roll alike, and counts them."""
        if self.asked.endswith(".next"):
            self.give("retire")
        self.rolls = 0
        while self.asked.startswith("muster."):
            self.give(reward, roll)
            self.rolls += 1
        return self


@pytest.fixture
def life():
    return Life
