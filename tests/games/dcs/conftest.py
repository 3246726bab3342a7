from dataclasses import replace

import pytest

import rollsheet

SCHOLAR = {
    "language": "english",
    "aptitudes": {"physical": 9, "mental": 12, "social": 9},
    "background": "own",
    "age": 15,
    "period.own.1.months": {"mental/school": 10, "mental/work": 2},
}


@pytest.fixture
def build():
    """Evaluates a 15-year-old with Mental 12, 120 months of school and 24 of work, as changed."""

    def build(changes=None, options=None, packs=()):
        rules = rollsheet.load_rules("dcs", options, packs)
        answers = {k: v for k, v in (SCHOLAR | (changes or {})).items() if v is not None}
        return rollsheet.evaluate(rules, replace(rules.blank(), answers=answers), advise=True)

    return build
