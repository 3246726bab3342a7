"""The names in a Dark Conspiracy stat block, and how its levels become answers.

>>> import re
>>> re.fullmatch(_HEADLINE, "Ann Bell (Captain, 33; Army)").groupdict()
{'name': 'Ann Bell', 'rank': 'Captain', 'age': '33', 'rest': 'Army'}
"""

from functools import partial

from rollsheet.core.character import Answer
from rollsheet.core.game import Rules
from rollsheet.core.vocabulary import Found, Vocabulary
from rollsheet.games.dark_conspiracy.model import DarkPack

_HEADLINE = (
    r"(?P<name>.+?) \((?:Aged |(?P<rank>[^;]+?), )(?P<age>[0-9]{1,4})"
    r"(?:, with no career yet|; (?P<rest>.*))?\)"
)


def vocabulary(rules: Rules[DarkPack]) -> Vocabulary:
    """Attributes go by three letters too, and `AGL` and `CHR` are the rulebook's."""
    pack = rules.pack
    return Vocabulary(
        attributes={key: pack.trait_names[key] for key in pack.attribute_ids},
        skills=[pack.paths[key] for key in pack.skills],
        answers=partial(_answers, pack),
        aliases={"agl": "agility", "chr": "charisma", "init": "initiative"},
        units={
            "existing.load-kg": "kg",
            "existing.weight-kg": "kg",
            "existing.throw-m": "m",
            "existing.money": r"\$",
        },
        headline=_HEADLINE,
    )


def _answers(pack: DarkPack, found: Found) -> dict[str, Answer]:
    ids = {path: key for key, path in pack.paths.items()}
    skills = {ids.get(path, path): level for path, level in found.skills.items()}
    return {"existing.attributes": found.attributes, "existing.skills": skills}
