"""A character in a few plain lines, for a forum post."""

from rollsheet.core.sheet import EQUIPMENT, Sheet
from rollsheet.games.dcs.sheet import ASPECTS


def stat_block(sheet: Sheet) -> str:
    """Who it is, then a line for each aptitude with its abilities, then any aspects."""
    facts = {fact.key: fact.value for fact in sheet.facts}
    who = [sheet.title, facts.get("concept"), f"age {facts.get('age')}"]
    lines = [", ".join(str(part) for part in who if part)]
    for aptitude in sheet.attributes:
        abilities = [
            f"{skill.name} {skill.shown}" + " (native)" * (skill.note == "native")
            for skill in sheet.skills
            if skill.key.startswith(f"{aptitude.key}/")
        ]
        lines.append(f"{aptitude.name} {aptitude.shown}: {', '.join(abilities) or 'nothing'}")
    for listing in sheet.listings:
        if listing.title == ASPECTS:
            aspects = [f"{a.name} ({a.note})" if a.note else a.name for a in listing.items]
            lines.append(f"{ASPECTS}: {'; '.join(aspects)}")
        elif listing.title == EQUIPMENT:
            lines.append(f"{EQUIPMENT}: {', '.join(item.shown for item in listing.items)}")
    return "\n".join(lines)
