"""The keys of creation's questions, which are part of the file format."""

from functools import cache

from rollsheet.games.traveller.model import EFFECT_LISTS, NAMES

KEYS = (
    *("origin", "characteristic.*", "given.characteristics", "homeworld", "career"),
    "beginning.*",
    *("term.#.outcome", "term.#.wound", "term.#.ageing.*", "term.#.draft", "term.#.next"),
    *[f"term.#.{k}{own}" for k in EFFECT_LISTS for own in ("", ".own")],
    *("term.#.*.pick.#.table", "term.#.*.pick.#.roll", "term.#.*.pick.#.skill"),
    *("muster.#.reward", "muster.#.roll", "term.#.repair", "kit"),
    *("species", "term.#.*.pick.#.speciality", "term.#.*.grant.#.speciality"),
    *(
        "muster.#.benefit",
        "muster.#.count",
        "existing.species",
        "existing.loose-ends",
        "existing.characteristic.*",
    ),
    *[f"existing.{key}" for key in ("characteristics", "psionics", "career", "title", "age")],
    *[f"existing.{k}" for k in ("terms", "credits", "pension", "skills", "level-0", "equipment")],
)


class TermKeys:
    """The keys of one term's questions, and the ways in which that term is named."""

    def __init__(self, number: int) -> None:
        self.start = start = f"term.{number}"
        self.outcome, self.next = f"{start}.outcome", f"{start}.next"
        self.wound, self.draft, self.repair = f"{start}.wound", f"{start}.draft", f"{start}.repair"
        self.effect = {kind: f"{start}.{kind}" for kind in EFFECT_LISTS}
        self.ageing = {trait: f"{start}.ageing.{trait}" for trait in NAMES}
        self.name, self.title = f"term {number}", f"Term {number}"


keys_of_term = cache(TermKeys)
"""They are the same for every traveller, so they are written once."""
