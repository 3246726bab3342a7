"""The docs' lists of a pack's keys, made from the schema that the homebrew forms are made from."""

import json

from rollsheet.core.pack import Pack

SAID_ONCE = ("name", "blurb", "keywords", "group", "source")
"""homebrew.md says what these mean, so a list only names those that its entries have."""


def shared_keys():
    """The keys that a pack for any game can have."""
    return "\n".join(line for lines in _lines_by_table(Pack).values() for line in lines)


def game_keys(model):
    """A game's own keys, and any of the shared ones that mean something else in it."""
    shared, lines = _lines_by_table(Pack), []
    for table, (heading, *inner) in _lines_by_table(model).items():
        if table not in shared:
            lines += [heading, *inner]
        elif own := [line for line in inner if line not in shared[table]]:
            lines += [f"{heading} Its other keys are as in any game.", *own]
    return "\n".join(lines)


def _lines_by_table(model):
    schema = model.model_json_schema()
    records, seen, found = schema["$defs"], {}, {}
    # A record's keys are listed under its top-level table, or else at its first place.
    for key, field in schema["properties"].items():
        name, steps = _record_in(field)
        seen.setdefault(name, key + steps)
    for key, field in schema["properties"].items():
        name, steps = _record_in(field)
        shown = f"`[{key}{steps}]`" if name or field.get("type") == "object" else f"`{key}`"
        found[key] = list(_lines(shown, field, key, "", records, seen))
    return found


def _lines(shown, field, path, indent, records, seen):
    """The line of a key, and then those of the keys inside it."""
    name, steps = _record_in(field)
    words = [field["description"], *_values(field)]
    if field["title"].lower() != path.rpartition(".")[2].replace("-", " "):
        words.insert(0, f"{field['title']}.")
    inner = {}
    if name and seen.setdefault(name, path + steps) != path + steps:
        words.append(f"Same keys as `{seen[name]}`.")
    elif name:
        inner = dict(records[name]["properties"])
        if usual := [key for key in SAID_ONCE if key in inner and _is_usual(key, inner[key])]:
            words.append(f"Has {', '.join(_key(key, records[name]) for key in usual)}.")
            inner = {key: each for key, each in inner.items() if key not in usual}
        if inner and indent and steps == "[]":
            words.append("It is a list, and each item has:")
        elif inner and indent and steps:
            words.append("Each, under its own id, has:")
    yield f"{indent}- {shown}: {' '.join(words)}"
    for key, each in inner.items():
        its_key = _key(key, records[name])
        yield from _lines(its_key, each, f"{path}{steps}.{key}", indent + "  ", records, seen)


def _is_usual(key, field):
    """DCS has a `group` that is no heading, and some names have more to be said of them."""
    if key == "name":
        return field["description"] == "What players see it called."
    return key != "group" or field["title"] == "Heading"


def _key(key, record):
    return f"**`{key}`**" if key in record.get("required", ()) else f"`{key}`"


def _record_in(field):
    """The name of the record that a key holds, if any, and the steps that lead to it."""
    if "$ref" in field:
        return field["$ref"].rpartition("/")[2], ""
    ways = [(each, "") for each in field.get("anyOf", ())]
    ways += [(field.get("additionalProperties"), ".ID"), (field.get("items"), "[]")]
    for inner, step in ways:
        if isinstance(inner, dict) and (found := _record_in(inner))[0]:
            return found[0], step + found[1]
    return "", ""


def _values(field):
    """Sentences on its choices and its default."""
    for each in (field, field.get("propertyNames", {}), *field.get("anyOf", ())):
        if "enum" in each:
            yield f"Takes {', '.join(f'`{value}`' for value in each['enum'] if value)}."
    default = field.get("default")
    if default is False:
        yield "Default `false`."
    elif default and len(written := json.dumps(default)) < 40:
        yield f"Default `{written}`."
