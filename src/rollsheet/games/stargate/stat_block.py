"""The customary D6 stat block: each attribute in capitals, followed by its skills."""

from rollsheet.core.sheet import EQUIPMENT, Sheet, Stat, show
from rollsheet.core.words import one_line


def stat_block(sheet: Sheet) -> str:
    """Plain text for a forum post. It holds no written part but the quote."""
    facts = {fact.key: fact for fact in sheet.facts if fact.value is not None}
    lines = [sheet.title]
    if kind := facts.get("type") or facts.get("template"):
        lines.append(f"Type: {kind.shown}")
    if "species" in facts:
        lines.append(f"Species: {facts['species'].shown}")
    for attribute in (each for each in sheet.attributes if each.value is not None):
        skills = [_entry(s) for s in sheet.skills if s.key.startswith(f"{attribute.key}/")]
        heading = f"{attribute.name.upper()} {attribute.shown}"
        lines.append(f"{heading}: {', '.join(skills)}" if skills else heading)
    lines += [
        f"{facts[key].name}: {facts[key].value}"
        for key in ("move", "character_points", "money")
        if key in facts
    ]
    for listing in sheet.listings:
        if listing.title == EQUIPMENT:
            lines.append(f"Equipment: {', '.join(item.shown for item in listing.items)}")
    for passage in sheet.passages:
        if passage.title == "Quote" and not passage.private:
            lines.append(f"Quote: {one_line(passage.text)}")
    return "\n".join(lines)


def _entry(skill: Stat) -> str:
    """`Dodge 5D (roll 6D)`, `+Acrobatics 1D`, `Swim: SCUBA Diving 4D`."""
    name = skill.name if skill.name.startswith("+") else ": ".join(skill.key.split("/")[1:])
    if skill.bought is None:
        return f"{name} {skill.shown}"
    return f"{name} {show(skill.bought, skill.unit)} (roll {skill.shown})"
