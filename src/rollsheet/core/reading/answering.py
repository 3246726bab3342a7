"""Turns labelled values into an existing character's answers. Nothing is guessed or dropped.

>>> from rollsheet import load_rules
>>> from rollsheet.core.reading.lexicon import lexicon_for
>>> pairs = [Pair("Name", "Ila"), Pair("UPP", "789A87"), Pair("Pilot", "2"), Pair("Pet", "Cat")]
>>> reading = answers_from(lexicon_for(load_rules("traveller")), Record(pairs))
>>> reading.answers["existing.characteristics"]["intelligence"], reading.answers["existing.skills"]
(10, {'pilot': 2})
>>> reading.remarks
['not understood, and kept in the notes: Pet: Cat']
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain

from rollsheet.core import limits
from rollsheet.core.character import NAME, Answer, Entry
from rollsheet.core.dice import die_code, read_die_code
from rollsheet.core.errors import BadInput
from rollsheet.core.evaluate import NOTES, REFEREE_NOTES, evaluate
from rollsheet.core.existing import NO_HISTORY
from rollsheet.core.game import Reading
from rollsheet.core.names import find, fold, is_name, near_miss, tidy
from rollsheet.core.questions import Question
from rollsheet.core.reading.gear import sort_equipment
from rollsheet.core.reading.lexicon import ATTRIBUTES, EQUIPMENT, SKILLS, Lexicon
from rollsheet.core.reading.lines import split_outside_brackets
from rollsheet.core.reading.marking import marked_lines, marked_values, with_line_numbers
from rollsheet.core.reading.plausibility import could_be_an_item, looks_badly_split, needs_no_remark
from rollsheet.core.reading.play_state import FATE, in_play, read_play_state
from rollsheet.core.reading.privacy import is_private, split_private, with_privacy_switched
from rollsheet.core.reading.ratings import ratings_in
from rollsheet.core.reading.statistics import tidy_list, with_statistics
from rollsheet.core.sheet import LEFT_OUT, PIPS, Item, Sheet
from rollsheet.core.state import PlayState
from rollsheet.core.vocabulary import NOTHING, TOO_MUCH, Found, Kind, Pair, Record
from rollsheet.core.words import (
    counted,
    listed,
    lower_words,
    one_line,
    plain,
    whole_number,
    words_in,
)

_VALUE_AND_ASIDE = re.compile(r"(.{1,40}?) ?\((.+)\)")
_THOUSANDS_GAP = re.compile(r"(?<=[0-9])[ '](?=[0-9]{3}\b)")
"""The space in `10 000`, or the apostrophe in `10'000`."""
_BETWEEN_RATINGS = r"[;•·\n]|(?<![0-9]),|,(?![0-9]{3}(?![0-9]))"
_NOT_AN_ITEM = re.compile(
    r"(?i)^(?:[-+]|cr ?)[0-9]"  # +1 Edu, Cr500
    r"|^[0-9d/+ -]++$"  # Only numbers or dice
    r"|\b(?:pension|retirement pay)\b"
)
_DEAD = re.compile(r"(?i)status ?: ?(?:dead|deceased|died|killed|kia)\b")
_STRAY_CHARACTER = re.compile(r"[^\w ()&/.,'’-]")
_ZERO_DECIMALS = re.compile(r"(?<=[0-9])[.,]00?$")


def answers_from(lexicon: Lexicon, record: Record) -> Reading:
    """The character in a record, or `BadInput` if it is not one or is past the limits."""
    builder = _AnswerBuilder(lexicon)
    try:
        return builder.read(record)
    except BadInput as error:
        line = builder.found.line if record.lines else 0
        place = f"line {line}" if line else record.place
        raise (error.at(place) if place else error) from None


def _ratings(pair: Pair, kind: Kind) -> Iterator[Pair]:
    """Splits a list such as `Pilot 2, Admin 1` into pairs. Any other words get no label."""
    for _, cell in split_outside_brackets(pair.value, _BETWEEN_RATINGS):
        ratings, rest = ratings_in(cell)
        yield from (
            Pair(each.name, each.value, kind, each.note, typed=each.typed) for each in ratings
        )
        yield Pair("", "" if rest.lower() in NOTHING else rest)


def _was_guessed(pair: Pair) -> bool:
    return bool(pair.label) and pair.kind == "loose"


def _whole_number(typed: str) -> int:
    """A whole number as people and spreadsheets write it: `10 000`, `10'000` or `7.00`."""
    return whole_number(_ZERO_DECIMALS.sub("", _THOUSANDS_GAP.sub(",", plain(typed).strip())))


def _added_pips(typed: str) -> int:
    """The pips in `+1D+2`, or in `+2`."""
    added = typed.removeprefix("+")
    return read_die_code(f"0D+{added}" if added.isdecimal() else added)


def _as_text(pair: Pair) -> str:
    """A pair as it was typed, or else written out, for the notes."""
    if pair.typed:
        return pair.typed
    value = pair.value or "; ".join(map(_item_as_text, pair.items))
    if pair.note:
        value += f" ({pair.note})"
    return f"{pair.label}: {value}" if pair.label else value


def _item_as_text(item: Item) -> str:
    return f"{item.shown}: {item.note}" if item.note else item.shown


class _AnswerBuilder:
    """Gathers one character's answers, a pair at a time. The first value for anything stands."""

    def __init__(self, lexicon: Lexicon) -> None:
        self.lexicon, self.vocabulary, self.found = lexicon, lexicon.vocabulary, Found()
        self.answers = self.found.answers
        self.answers |= lexicon.blank.answers
        self.titles: dict[str, str] = {}
        """Each list's title as it was typed, by its folded form."""
        self.history: list[str] = []
        """The labels of the passages of life story that went to the notes."""
        self.unreadable_attributes: list[tuple[int, str]] = []
        """The line and the reason, for each attribute whose rating could not be read."""
        self.ledger: list[Entry] = []
        self.unread_gear: list[str] = []
        self.listed_as_arms: set[str] = set()
        """The names of the equipment that is listed as weapons or armour."""
        self.in_play: list[Pair] = []
        self.is_a_creature = False
        self.is_our_export = False
        """Whether the file names its game, as Rollsheet's do, so that its text is trusted."""
        self.items_with_notes: list[Item] = []
        """Equipment that came with statistics or a note, which its catalogue entry may repeat."""

    def read(self, record: Record) -> Reading:
        found, vocabulary = self.found, self.vocabulary
        if record.fault:
            raise BadInput(record.fault)
        self.is_our_export, self.is_a_creature = bool(record.game), record.is_a_creature
        if not record.lines:
            found.is_typed = False
            record = with_line_numbers(record)
        # A value with a label of its own goes before one that was only guessed at.
        for pair in sorted(record.pairs, key=_was_guessed):
            found.line = pair.line
            if pair.remark and not (pair.kind == "loose" and looks_badly_split(pair.value)):
                found.remark(pair.remark)
            self._take(self._public_part(pair._replace(value=pair.value.strip())))
        found.line = 0
        self._check_attributes()
        self.answers.update(vocabulary.answers(found))
        self._take_gear()
        self._answer_lists()
        state, fate = self._compare_with_the_sheet()
        if self.history:
            found.remark(f"kept in the notes, since it has no history: {listed(self.history)}")
        notes, remarks = found.gathered()
        for key, lines in ((NOTES, notes), (REFEREE_NOTES, found.private)):
            if text := "\n".join([str(self.answers.get(key, "")), *lines]).strip():
                self.answers[key] = text
        if len(str(self.answers.get(NAME, ""))) > limits.NAME_LENGTH:
            raise BadInput(f"a name is at most {limits.NAME_LENGTH} characters")
        if any(isinstance(a, str) and len(a) > limits.TEXT_LENGTH for a in self.answers.values()):
            raise BadInput(TOO_MUCH)
        remarks = [*record.remarks, *remarks]
        if NAME not in self.answers:
            remarks.append("no name was found")
        if record.may_be_private:
            remarks += self._keep_passages_private()
        if record.lines:
            source = marked_lines(record, self.lexicon, found, self.unread_gear)
        else:
            source = marked_values(record, self.lexicon, found, self.unread_gear)
        return Reading(self.answers, remarks, [*self.ledger, *fate], state, source)

    def _check_attributes(self) -> None:
        """Raises `BadInput` if an attribute is missing, unless the game has a stand-in for it."""
        found, vocabulary = self.found, self.vocabulary
        given = {*found.attributes, *vocabulary.optional}
        lacking = [key for key in vocabulary.attributes if key not in given]
        missing = [vocabulary.attributes[key] for key in lacking]
        if missing and (
            culprit := next(
                chain(self.unreadable_attributes, self._misspelt_attributes(missing)), None
            )
        ):
            found.line, cause = culprit
            raise BadInput(cause)
        if not found.attributes:
            wanted = listed([*vocabulary.codes, listed(missing)], "or")
            cause = f"a character has {wanted}" if missing else "there is no attribute"
            raise BadInput(f"no character found: {cause}")
        if not vocabulary.stand_ins.keys() >= set(lacking):
            raise BadInput(f"the attributes lack {listed(missing)}")
        for key, name in zip(lacking, missing, strict=True):
            found.attributes[key] = rating = vocabulary.stand_ins[key]
            shown = die_code(rating) if vocabulary.unit == PIPS else rating
            found.remark(f"{name} is not given, so {shown} stands in for it")

    def _compare_with_the_sheet(self) -> tuple[PlayState, list[Entry]]:
        """Works out the sheet, to note what it lacks. Returns the state of play, and any fate."""
        found = self.found
        if not (found.facts or found.lists or self.items_with_notes or self.in_play):
            return PlayState(), []
        character = replace(self.lexicon.blank, answers=self.answers, ledger=tuple(self.ledger))
        made = evaluate(self.lexicon.rules, character)
        self._keep_what_the_sheet_lacks(made.sheet)
        return read_play_state(made, self.in_play, found)

    def _public_part(self, pair: Pair) -> Pair:
        """The pair without any text that is marked as private. That goes to the referee's notes."""
        question = self.lexicon.question(pair.label)
        is_prose = bool(question and question.key in self.lexicon.public_passages)
        if pair.private or (question and question.private) or self._has_a_private_label(pair):
            return pair
        if self.found.is_typed and (is_prose or not pair.label):
            # A private part may go on below, so typed passages are split once they are whole.
            return pair

        def public(text: str, subject: str) -> str:
            rest, private, remarks = split_private(text, self.lexicon.is_label, is_prose=is_prose)
            if private:
                self.found.private.append(f"{subject}: {private}" if subject else private)
                self.found.remarks += [(pair.line, remark) for remark in remarks]
            return rest

        value = public(pair.value, "" if is_prose else pair.label)
        note = public(pair.note, pair.label)
        items = []
        for item in pair.items:
            if name := public(item.name, pair.label):
                items.append(item._replace(name=name, note=public(item.note, name)))
            else:
                statistics = (f"{stat.key}: {stat.value}" for stat in item.stats)
                self.found.private += filter(None, [item.note, *statistics])
        typed = pair.typed if (value, note) == (pair.value, pair.note) else ""
        return pair._replace(value=value, note=note, items=items, typed=typed)

    def _has_a_private_label(self, pair: Pair) -> bool:
        return not self.found.is_typed and is_private(pair.label, pair.value)

    def _misspelt_attributes(self, missing: Sequence[str]) -> Iterator[tuple[int, str]]:
        """A line and a message for each unknown word that is nearly a missing attribute."""
        found = self.found
        lack = f"the attributes lack {listed(missing)}"
        labels = [(p.line, p.label) for p in (*found.facts.values(), *found.sources.values())]
        unread = [(line, text) for line, texts in found.unread.items() for text in texts]
        for line, text in sorted([*labels, *unread])[:100]:
            for word in words_in(text[:200]):
                if near := near_miss(word, missing):
                    yield line, f"{lack}; is {word} meant for {near}?"

    def _keep_passages_private(self) -> list[str]:
        """Moves every passage to the referee's notes, and returns a remark for each."""
        asked = [each for each in self.lexicon.asked if each.key in self.lexicon.public_passages]
        titles = {q.key: q.label or q.prompt for q in asked if q.key in self.answers}
        self.answers = with_privacy_switched(self.answers, titles)
        why = "may be more of the private text above, so it is in the referee's notes"
        return [f"“{title}” {why}" for title in titles.values()]

    def _take(self, pair: Pair) -> None:
        """Sends one pair to wherever it belongs."""
        lexicon, found = self.lexicon, self.found
        if not (pair.value or pair.items) or one_line(pair.value) == NO_HISTORY.text:
            return
        question, title = lexicon.question(pair.label), lexicon.folded(pair.label)
        expand = self.vocabulary.expand
        is_secret = pair.private or self._has_a_private_label(pair)
        if pair.value == LEFT_OUT:
            found.remark(f"{pair.label} was left out of the file as private")
        elif pair.kind == "play" and self.is_a_creature:
            found.keep(_as_text(pair))
        elif pair.kind == "play":
            self.in_play.append(pair)
        elif is_secret and not (question and question.private):
            found.private.append(_as_text(pair._replace(typed="")))
            length = counted(len(pair.value.split("\n")), "line")
            found.remark(f"{length} kept private")
        elif pair.kind == "history":
            found.notes.append((0, f"{pair.label}:\n{pair.value}"))
            self.history.append(pair.label)
        elif _DEAD.match(text := _as_text(pair)) and not self.is_a_creature:
            self.in_play.append(in_play(FATE, "dead"))
            found.notes.append((pair.line, text))
            found.remark(f"taken as dead: {text}")
        elif not pair.label:
            found.keep(pair.value)
        elif pair.kind == "list" or (pair.kind in ("", "text") and lexicon.is_list(pair.label)):
            self._take_list(pair)
        elif pair.kind in ("text", "loose") and question:
            self._answer(question, pair)
        elif expand and (parts := expand(pair)) is not None:
            for part in parts:
                self._take(part)
        elif title in (SKILLS, ATTRIBUTES) and not pair.kind:
            for part in _ratings(pair, "skill" if title == SKILLS else "attribute"):
                self._take(part._replace(line=pair.line))
        elif self._take_rating(pair):
            return
        elif question:
            self._answer(question, pair)
        elif pair.value.lower() not in NOTHING:
            found.facts.setdefault(title, pair)
            if found.facts[title] != pair:
                found.keep(_as_text(pair))

    def _take_rating(self, pair: Pair) -> bool:
        """Takes the pair if it is an attribute or a skill with a rating, and says whether it is."""
        found = self.found
        attribute, path = self._listed_trait(pair)
        is_new = not (attribute or path)
        if is_new:
            attribute, path = self._unlisted_trait(pair)
        if not (attribute or path):
            return False
        try:
            rating = self._rating(pair.value, is_a_skill=bool(path))
        except BadInput as error:
            if attribute:
                self.unreadable_attributes.append((found.line, f"{pair.label}: {error.cause}"))
            return False
        if abs(rating) > limits.LEVEL:
            raise BadInput(f"{pair.label}: a rating is at most {limits.LEVEL:,}")

        ratings = found.attributes if attribute else found.skills
        key = attribute or path
        if is_new and path:
            key = find(path, ratings) or path  # It may have come before, in another spelling.
        if key not in ratings:
            ratings[key], found.sources[key] = rating, pair
            if path and pair.rolled:
                found.rolled.add(key)
        if ratings[key] != rating:
            found.keep(_as_text(pair))
            found.remark(f"{pair.label} is given twice; the first rating is used")
        elif pair.note and attribute:
            self._take(Pair(pair.label, pair.note, "text", line=pair.line))
        elif pair.note:
            found.facts[fold(key)] = pair._replace(label=key, value=pair.note, note="", typed="")

        if is_new and (found.is_typed or not self.is_our_export) and not self._is_familiar(key):
            found.remark(f"{key} is not on the game's lists, and is added as typed")
        if len(ratings) > limits.ROWS:
            raise BadInput(f"a character has at most {limits.ROWS:,} skills")
        return True

    def _listed_trait(self, pair: Pair) -> tuple[str, str]:
        """The id of the pack's attribute that the pair names, or else the path of its skill."""
        lexicon = self.lexicon
        if pair.kind not in ("skill", "text") and (attribute := lexicon.attribute(pair.label)):
            return attribute, ""
        path = lexicon.skill(pair.label, pair.under)
        if not path and pair.kind == "skill" and pair.typed:
            path = lexicon.skill_in_bracket(pair.label)
            if path:
                self.found.remark(f"{pair.label} is taken as {path}")
        return "", path

    def _unlisted_trait(self, pair: Pair) -> tuple[str, str]:
        """The name of a new attribute, or else the path of a new skill, if the pair is one."""
        may_be_an_attribute = self.vocabulary.open_attributes and is_name(pair.label)
        if may_be_an_attribute and pair.kind in ("attribute", "rating"):
            return tidy(pair.label), ""
        if pair.kind in ("skill", "rating") or "/" in pair.label:
            return "", self._path_for_unlisted_skill(pair)
        return "", ""

    def _rating(self, typed: str, is_a_skill: bool) -> int:
        if self.vocabulary.unit != PIPS:
            return _whole_number(typed)
        if is_a_skill and typed.startswith("+"):
            return _added_pips(typed)
        return read_die_code(typed)

    def _is_familiar(self, skill: str) -> bool:
        """Whether an unlisted skill is another edition's, and so is no surprise to the user."""
        is_known = self.vocabulary.depth == 1 and self.lexicon.is_skill(skill)
        return is_known and not _STRAY_CHARACTER.search(skill)

    def _path_for_unlisted_skill(self, pair: Pair) -> str:
        """The path of a skill that the pack lacks, if the file says what it hangs from."""
        vocabulary, label = self.vocabulary, tidy(pair.label)
        if vocabulary.depth == 1:
            return self._name_from_key(label).replace("/", "-") if pair.kind else ""
        if pair.under and not self.lexicon.is_skill(label.partition("/")[0]):
            # Beneath an attribute, `Climbing/Jumping` is one skill.
            label = label.replace("/", "-")
        steps = re.split("/|: " if vocabulary.depth > 2 else "/", label)
        head, *rest = [pair.under, *steps] if pair.under else steps
        name = vocabulary.attributes.get(self.lexicon.attribute(head))
        if not name and vocabulary.open_attributes and pair.kind:
            name = head
        return "/".join([name, *rest]) if name and rest and all(map(is_name, rest)) else ""

    def _name_from_key(self, label: str) -> str:
        """Turns a program's key, such as `Gun_Combat_Slug`, into `Gun Combat (Slug)`."""
        if self.is_our_export or len(parts := label.split("_")) == 1:
            return label
        for count in range(min(len(parts) - 1, 3), 0, -1):
            if broad := self.lexicon.skill(" ".join(parts[:count])):
                return f"{broad} ({' '.join(parts[count:])})"
        return " ".join(parts)

    def _answer(self, question: Question, pair: Pair) -> None:
        """Answers a question for a text or a number. A second long text is added to the first."""
        answer: Answer | None
        if question.kind == "number":
            answer = self._number(question, pair)
        elif question.long:
            answer = pair.value
        else:
            answer = one_line(pair.value) if self._accepts_text(question, pair) else None
        if answer is None:
            return
        if question.key not in self.answers:
            self.answers[question.key] = answer
        elif question.long:
            self.answers[question.key] = f"{self.answers[question.key]}\n{answer}"
        elif self.answers[question.key] != answer:
            self.found.keep(_as_text(pair))

    def _number(self, question: Question, pair: Pair) -> int | None:
        """The pair's number, if the question can take it. Anything else goes to the notes."""
        split = _VALUE_AND_ASIDE.fullmatch(pair.value)
        typed, aside = split.groups() if split else (pair.value, pair.note)
        if unit := self.vocabulary.units.get(question.key):
            typed = re.sub(rf"(?i)^(-?)(?:{unit}) ?| ?(?:{unit})$", r"\1", typed)
        try:
            number = _whole_number(typed)
        except BadInput:
            number = None
        if number is None or not question.low <= number <= question.high:
            if pair.value.lower() not in NOTHING:
                self.found.keep(_as_text(pair))
            return None
        if aside:
            self.found.keep(f"{pair.label}: {aside}")
        return number

    def _accepts_text(self, question: Question, pair: Pair) -> bool:
        """Whether a short text can be the answer. One that is in doubt is reported."""
        text = one_line(pair.value)
        is_a_sentence = question.key in self.vocabulary.sentences
        if self.is_our_export or question.key in self.answers:
            return True
        if is_a_sentence and pair.kind != "loose":
            return True
        if looks_badly_split(text) and not is_a_sentence:
            self.found.keep(_as_text(pair))
            return False
        if not (pair.remark or needs_no_remark(self.lexicon, pair)):
            self.found.remark(f"{text} is taken as the {self.lexicon.meaning(pair).lower()}")
        return True

    def _take_list(self, pair: Pair) -> None:
        if pair.value.lower().rstrip(".") in NOTHING:
            return
        title = self.lexicon.folded(pair.label)
        self.titles.setdefault(title, pair.label)
        is_armour = fold(pair.label) in ("armour", "armor")
        # Among armour, `Cloth (5)` stops 5, and is not five suits.
        typed = re.sub(r"\(([0-9]+)\)", r"(protection \1)", pair.value) if is_armour else pair.value
        items = pair.items or self.lexicon.items(pair.label, typed, annotated=pair.kind == "list")
        pack = self.lexicon.rules.pack
        if title == EQUIPMENT and not pair.items:
            items = [item for item in tidy_list(items, pack) if self._is_an_item(item)]
        if is_armour and not self.is_a_creature:
            items = [with_statistics(item, pack, is_armour=True) for item in items]
        if is_armour or fold(pair.label) in ("weapon", "weapons"):
            self.listed_as_arms.update(item.name for item in items)
        self.found.lists.setdefault(title, []).extend(items)

    def _is_an_item(self, item: Item) -> bool:
        """Whether an entry of the equipment is an item. Money, say, is taken as what it is."""
        text = _item_as_text(item)
        for found, shorthand in self.lexicon.shorthand_in(text):
            label = shorthand.label
            is_asked = self.lexicon.question(label) and not self.lexicon.attribute(label)
            if is_asked and found[0] == text and (value := shorthand.value(text)):
                self._take(Pair(shorthand.label, value, typed=text))
                return False
        if _NOT_AN_ITEM.search(item.name) or not could_be_an_item(item.name):
            self.found.keep(text)
            return False
        return True

    def _take_gear(self) -> None:
        """Moves gear with statistics of its own from the list of equipment to the ledger."""
        if (items := self.found.lists.get(EQUIPMENT)) and not self.is_a_creature:
            character = replace(self.lexicon.blank, answers=self.answers)
            equipment = sort_equipment(
                items, self.lexicon.rules, character, self.found, self.listed_as_arms
            )
            self.found.lists[EQUIPMENT], self.ledger = equipment.listed, equipment.entries
            self.unread_gear = equipment.unread

    def _answer_lists(self) -> None:
        """Turns each list that the game asks for into its answer. Others stay in `found.lists`."""
        for title, items in list(self.found.lists.items()):
            if question := self.lexicon.pack_list(title):
                names = {row.id: row.label for row in question.rows}
                quantities, unknown = {}, []
                for item in items:
                    row_id = find(item.name, names)
                    if not row_id and question.add:
                        row_id = item.name
                    if row_id:
                        quantities[row_id] = item.quantity
                    else:
                        unknown.append(item)
                self.answers[question.key], self.found.lists[title] = quantities, unknown
            elif question := self.lexicon.question(title):
                if title == EQUIPMENT:
                    self.items_with_notes = [item for item in items if item.note]
                    items = [item._replace(note="") for item in items]
                self.answers[question.key] = "\n".join(one_line(_item_as_text(i)) for i in items)
                del self.found.lists[title]

    def _keep_what_the_sheet_lacks(self, sheet: Sheet) -> None:
        """Notes each value that answered no question, unless the sheet shows the same anyway.

        A file often gives derived values, such as a speed. They need no remark if they come out the
        same.
        """
        found = self.found
        shown = set(_spellings(sheet))
        for title, pair in found.facts.items():
            if (title, fold(pair.value)) not in shown:
                found.keep(_as_text(pair), pair.line)
        held = {fold(item.name): item for _, items in sheet.listings for item in items}
        for item in self.items_with_notes:
            same = held.get(fold(item.name), item._replace(note=""))
            statistics = [f"{stat.key} {stat.name} {stat.shown}" for stat in same.stats]
            known = lower_words(" ".join(["accuracy", same.note, *statistics]))
            if not set(lower_words(item.note)) <= set(known):
                found.keep(_item_as_text(item))
        for title, items in found.lists.items():
            if lacking := [item for item in items if fold(item.name) not in held]:
                found.keep(_as_text(Pair(self.titles.get(title, title), items=lacking)))


def _spellings(sheet: Sheet) -> Iterator[tuple[str, str]]:
    """Each folded label and value by which a file could repeat what this sheet shows."""
    for fact in sheet.facts:
        values = (str(fact.value), fact.shown, f"{fact.shown} {fact.note}")
        yield from ((fold(label), fold(v)) for label in (fact.key, fact.name) for v in values)
    yield from ((fold(skill.key), fold(skill.note)) for skill in sheet.skills if skill.note)
    for title, items in sheet.listings:
        yield from ((fold(title), fold(mark.join(i.shown for i in items))) for mark in ",;")
