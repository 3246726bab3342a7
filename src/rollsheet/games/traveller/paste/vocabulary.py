"""Traveller's names in a file or a typed block, and how its values become answers.

>>> [(pair.label, pair.value) for pair in _expand(Pair("UPP", "789A87"))][2:4]
[('Endurance', '9'), ('Intelligence', '10')]
"""

import re
from functools import partial

from rollsheet.core.character import Answer
from rollsheet.core.errors import BadInput
from rollsheet.core.game import Rules
from rollsheet.core.names import fold, names_of
from rollsheet.core.reading.lexicon import EQUIPMENT
from rollsheet.core.reading.synonyms import JOINING_WORDS, words_of
from rollsheet.core.vocabulary import Found, Pair, Vocabulary
from rollsheet.core.words import lower_words
from rollsheet.games.traveller.existing import can_name_a_skill
from rollsheet.games.traveller.model import DIGITS, NAMES, TOP_DIGIT, TravellerPack
from rollsheet.games.traveller.paste import shorthand
from rollsheet.games.traveller.paste.service import with_service
from rollsheet.games.traveller.tables import Book, book

_COMBAT = "combat"
_ALIASES = {
    **{name: key for key, names in shorthand.CHARACTERISTICS.items() for name in names.split("|")},
    **dict.fromkeys(("psi", "psr"), "psionics"),
    "retirement pay": "pension",
    "also": "attributes",
}
_OTHER_SKILLS = """
advocate, air raft, animals, art, astrogation, athletics, atv, blade, carouse, comms, computers,
cutlass, dagger, deception, diplomat, drive, engineer, explosives, flyer, gambler, gunner,
investigate, jack o t, joat, jot, language, leadership, mechanic, medic, medicine, melee,
melee combat, persuade, piloting, profession, science, seafarer, sensors, vehicle
"""
_OTHER_CAREERS = "agent citizen drifter entertainer other psion scholar enforcement naval"
_POSTS = "astrogator baron baroness cook count countess dame duchess duke knight marquis navigator"
_GEAR = """armor armour autopistol blade carbine cloth comm dagger kit knife laser medkit mesh
passage pistol revolver rifle rope shotgun smg suit sword tas tools torch weapon"""
_UPP = re.compile(rf"([{DIGITS}]{{6}})(?:-([{DIGITS}]))?")
_LINE_WITH_A_UPP = r"(?m)^.{0,200}?(?<![Cc][Rr] )(?<![\w,.])(?!...000)[0-9A-F]{6}\b"
"""Six hexadecimal digits that are not a sum of money."""
_SCORE = re.compile(rf"(?P<letter>[{DIGITS[10:]}])|(?P<number>[0-9]+) ?\([-+]?[0-9]\)")
"""A characteristic as a letter, or with its modifier: `B`, `11 (+1)`."""


def vocabulary(rules: Rules[TravellerPack]) -> Vocabulary:
    """A UPP stands for the six characteristics."""
    pack, tables = rules.pack, book(rules.pack)
    psionics = tables.characteristics.get(tables.psionics or "")
    careers = lower_words(" ".join([*names_of(pack.careers).values(), _OTHER_CAREERS]))
    career_words = frozenset(word.removesuffix("s") for word in careers) - JOINING_WORDS
    rows = [row for career in pack.careers.values() for row in career.benefits]
    benefits = [thing for row in rows for thing in row.things if not thing.startswith("+")]
    benefit_words = [word for benefit in benefits for word in lower_words(benefit)[-1:]]
    aliases = dict(_ALIASES)
    if psionics:
        aliases |= dict.fromkeys(("psi", "psr", "psionics"), psionics)
    return Vocabulary(
        attributes=tables.characteristics,
        skills=[name.replace("/", "-") for name in tables.skills.values()],
        answers=partial(_answers, tables),
        depth=1,
        optional=list(tables.dice),
        aliases=aliases,
        units=dict.fromkeys(("existing.credits", "existing.pension"), r"credits|cr\.?"),
        lists=[_COMBAT],
        codes=[shorthand.UPP],
        expand=_expand,
        mark=_LINE_WITH_A_UPP,
        shorthand=shorthand.SHORTHAND,
        label_code=shorthand.with_upp_labelled,
        why_none=shorthand.why_none,
        refine=partial(with_service, career_words),
        other_skills=_OTHER_SKILLS.split(","),
        career_words=career_words,
        posts=words_of(_POSTS),
        gear_words=words_of(_GEAR) | set(benefit_words),
    )


def _expand(pair: Pair) -> list[Pair] | None:
    """Rewrites a value that is in Traveller's own notation. For any other, it returns None."""
    label, typed = fold(pair.label), pair.value.upper()
    if label == "upp":
        return _scores_in_upp(pair)
    if pair.kind == "skill" and pair.note and not re.search("[0-9]", pair.note) and pair.typed:
        # `Melee-2 (Axe)`
        return [pair._replace(label=f"{pair.label} ({pair.note})", note="")]
    if pair.kind == "skill" and typed.startswith("-") and pair.typed and ":" not in pair.typed:
        # The hyphen of `Steward -2` is no minus.
        return [pair._replace(value=typed[1:])]
    score = _SCORE.fullmatch(typed)
    if score and pair.label.lower() in "|".join(shorthand.CHARACTERISTICS.values()).split("|"):
        return [pair._replace(value=score["number"] or str(DIGITS.index(score["letter"])))]
    return None


def _scores_in_upp(pair: Pair) -> list[Pair] | None:
    typed = pair.value.upper()
    # `7-8-9-A-8-7` and `789-A87` lose their hyphens, but the one before a psionic strength stays.
    compact = re.sub(
        r"^(.)-(.)-(.)-(.)-(.)-|^(...)-(?=...)",
        lambda m: m[0].replace("-", ""),
        typed.replace(" ", ""),
    )
    if not (upp := _UPP.fullmatch(compact)):
        if "?" in typed:
            return None
        wanted = "a UPP is six digits from 0-9 and A-Z, with no I or O"
        advice = "; a spreadsheet took it for a number" if re.search(r"E\+|0{5}", typed) else ""
        raise BadInput(f"{wanted}, not {pair.value[:30]!r}{advice}")
    scores = zip((*NAMES.values(), "psionics"), upp[1] + (upp[2] or ""), strict=False)
    return [Pair(name, str(DIGITS.index(digit))) for name, digit in scores]


def _add_statistics(found: Found) -> None:
    """Our own block gives the statistics of weapons and armour on a line after the equipment."""
    equipment, unknown = found.lists.get(EQUIPMENT, []), []
    for item in found.lists.pop(_COMBAT, []):
        places = [n for n, each in enumerate(equipment) if each.name == item.name and not each.note]
        if places:
            equipment[places[0]] = equipment[places[0]]._replace(note=item.note)
        else:
            unknown.append(item)
    if unknown:
        found.lists[_COMBAT] = unknown


def _answers(tables: Book, found: Found) -> dict[str, Answer]:
    for key, score in found.attributes.items():
        if not 0 <= score <= TOP_DIGIT:
            found.line = found.sources[key].line
            raise BadInput(f"{tables.characteristics[key]} is 0 to {TOP_DIGIT}, not {score:,}")
    ids = {name.replace("/", "-"): key for key, name in tables.skills.items()}
    skills = {}
    for name, level in found.skills.items():
        if level >= 0 and can_name_a_skill(name) and not tables.find_characteristic(name):
            skills[ids.get(name, name)] = level
        else:
            found.keep_skill(name)
    _add_statistics(found)
    other_characteristics = {
        tables.entered_key(k): n for k, n in found.attributes.items() if k not in NAMES
    }
    six = {key: found.attributes[key] for key in NAMES}
    return {"existing.characteristics": six, **other_characteristics, "existing.skills": skills}
