"""The examples in the source's docstrings run, and everything public has one."""

import doctest
import inspect
from importlib import import_module
from pathlib import Path
from pkgutil import resolve_name

import pytest

import rollsheet

PACKAGE = Path(rollsheet.__file__).parent
MODULES_WITH_EXAMPLES = [
    ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(".__init__")
    for path in sorted(PACKAGE.rglob("*.py"))
    if ">>> " in path.read_text("utf-8")
]
PUBLIC_FUNCTIONS = [
    f"rollsheet:{name}"
    for name in rollsheet.__all__
    if inspect.isfunction(getattr(rollsheet, name))
]
ASK_METHODS = ("roll", "choose", "allocate", "number", "text", "chapter", "note")
FOR_A_GAMES_AUTHOR = [
    *(f"rollsheet.core.ask:Ask.{method}" for method in ASK_METHODS),
    *(f"rollsheet.core.sheet:{name}" for name in ("Budget", "Item", "Sheet", "Stat", "total")),
    *(f"rollsheet.core.pack:{name}" for name in ("Hint", "ref", "suggests")),
    "rollsheet.core.pack",
    "rollsheet.core.attack_rules:AttackRules",
    "rollsheet.core.dice:Dice",
    "rollsheet.core.existing:is_existing",
    "rollsheet.core.game:Game",
    "rollsheet.core.life:note_on_draft",
    "rollsheet.core.play:Play",
    "rollsheet.core.questions:Row",
    "rollsheet.conformance:Conformance",
]


@pytest.mark.parametrize("module", MODULES_WITH_EXAMPLES)
def test_the_examples_in_docstrings_hold(module, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    results = doctest.testmod(import_module(module), optionflags=doctest.NORMALIZE_WHITESPACE)
    assert results.attempted > 0
    assert results.failed == 0


@pytest.mark.parametrize("name", PUBLIC_FUNCTIONS + FOR_A_GAMES_AUTHOR)
def test_what_is_public_has_an_example(name):
    assert doctest.DocTestParser().get_examples(resolve_name(name).__doc__)
