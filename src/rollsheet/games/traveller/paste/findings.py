"""What pasted words are known to mean, and what they have told of one character so far."""

import re

from rollsheet.core import limits
from rollsheet.core.character import Answer
from rollsheet.core.errors import BadInput
from rollsheet.core.game import AnyRules, Reading
from rollsheet.core.names import fold, names_of
from rollsheet.core.reading.lexicon import lexicon
from rollsheet.core.reading.lines import bounded, counted_item, looks_like_a_name
from rollsheet.core.vocabulary import TOO_MUCH, Leftovers
from rollsheet.core.words import counted, listed, one_line, words_in
from rollsheet.games.traveller.existing import can_name_a_skill
from rollsheet.games.traveller.model import NAMES
from rollsheet.games.traveller.paste.lines import Piece, TypedSkill
from rollsheet.games.traveller.stat_block import ALSO, COMBAT, in_combat
from rollsheet.games.traveller.tables import book


def _words(typed: str) -> list[str]:
    return words_in(typed.casefold())


def _set(typed: str) -> frozenset[str]:
    return frozenset(typed.split())


# Skills of other editions and everyday short forms. They only help to tell a list of skills from
# a list of anything else: each is still imported under the name that was typed.
_OTHER_SKILLS = """
admin, advocate, air raft, animals, art, astrogation, athletics, atv, battle dress, blade,
blade combat, brawling, bribery, broker, carouse, carousing, communications, comms, computer,
computers, cutlass, dagger, deception, diplomat, drive, electronics, engineer, engineering,
explosives, flyer, forgery, forward observer, gambler, gambling, gun combat, gunner, gunnery,
heavy weapons, investigate, jack of all trades, jack o t, joat, jot, language, leader, leadership,
liaison, mechanic, mechanical, medic, medical, melee, navigation, persuade, pilot, profession,
recon, science, seafarer, sensors, ship's boat, stealth, steward, streetwise, survival, tactics,
vacc suit, zero g
"""
_OTHER_CAREERS = "agent citizen drifter entertainer other psion scholar enforcement"
_ROLES = "astrogator baron baroness cook count countess dame duchess duke knight marquis navigator"
_GEAR = """armor armour autopistol blade carbine cloth comm dagger kit knife laser medkit mesh
passage pistol revolver rifle rope shotgun smg suit sword tas tools torch weapon"""
_RANKS = _set("""admiral brigadier cadet captain capt colonel col commander cmdr cdr commodore
corporal cpl ensign general lieutenant lt major maj midshipman private pvt sergeant sgt
sublieutenant""")
_RANK_WORDS = _RANKS | _set("""1st 2nd 3rd 4th first second third fourth chief fleet force grand
gunnery lance master officer petty rear senior staff vice""")
_SERVICES = _set("army flight marine merchant naval navy")
_FILLERS = _set("a an and as ex former imperial in of ret retired served the then with")
_LEAD_IN = re.compile(r"(?i)(?:(?:and|then|in|as|with|the|an?) )*+")
_WRITTEN_RANK = re.compile(r"(?i)rank (\w.*)")
_BRACKETED_TERMS = re.compile(r"(.{1,200}?) ?\(([0-9]{1,2})\)")
_OWN_TEXTS = ("name", "notes", "referee-notes", "existing.equipment")
_AFTER_A_NAME = re.compile(r"(.{1,200}?) ?[(\[]((?=.*\b[0-9]{2}\b)[^()]*?|[^)\]]*(?=$))[)\]]?")


def trimmed(typed: str) -> str:
    """Text without the punctuation that joined it to its neighbours."""
    typed = one_line(typed).strip(" ,;:/&-").rstrip("([ ").lstrip(")]. ,;/&")
    if typed.endswith(".") and not re.search(r"\b(?:\w|Jr|Sr|ret|Ret)\.$", typed):
        typed = typed[:-1]
    unopened = typed.count(")") > typed.count("(")
    return typed.rstrip(") ") if unopened else typed


def split_rank(name: str) -> tuple[str, str]:
    """The rank that a full name starts with, and the rest. `Major Tom` is all name."""
    words = name.split()
    length = 0
    for count, word in enumerate(_words(word) for word in words[:-2]):
        if not word or not set(word) <= _RANK_WORDS | _SERVICES:
            break
        length = count + 1 if word[-1] in (*_RANKS, "officer") else length
    return " ".join(words[:length]), " ".join(words[length:])


class Words:
    """The words for skills, careers, ranks and gear: the pack's, and others of the game."""

    def __init__(self, rules: AnyRules) -> None:
        pack, self.lexicon = rules.pack, lexicon(rules)
        self.book = book(pack)
        skills = names_of(pack.skills).items()
        self._ids = {_folded(text): key for key, name in skills for text in (key, name)}
        self._skills = {*self._ids, *map(_folded, _OTHER_SKILLS.split(","))}
        names = " ".join([*names_of(pack.careers).values(), _OTHER_CAREERS])
        self._careers = {word.removesuffix("s") for word in _words(names)} - _FILLERS
        benefits = [
            each
            for career in pack.careers.values()
            for row in career.benefits
            for each in row.things
        ]
        self._gear = {*_GEAR.split(), *(w for b in benefits if b[0] != "+" for w in _words(b)[-1:])}

    def pack_id(self, name: str) -> str:
        """The id of the pack's skill of this name, or nothing."""
        return self._ids.get(_folded(name), "")

    def familiar(self, name: str) -> bool:
        """Whether this is a skill's name, with or without a speciality."""
        return _folded(name.partition("(")[0]) in self._skills or _folded(name) in self._skills

    def is_role(self, typed: str) -> bool:
        """Whether the text is a post, a title or a career, and so less likely to be a name."""
        return fold(typed) in _ROLES.split() or self.familiar(typed) or not self.unexplained(typed)

    def mentions_gear(self, typed: str) -> bool:
        """Whether any word of the text names a piece of equipment."""
        return any({word, word.removesuffix("s")} & self._gear for word in _words(typed))

    def is_career(self, typed: str) -> bool:
        """Whether the text is a career, perhaps with a rank or a branch in brackets."""
        head = typed.partition("(")[0]
        return self.mentions_career(head) and all(map(self._known, _words(head)))

    def mentions_career(self, typed: str) -> bool:
        """Whether any word of the text names a career."""
        return any(word.removesuffix("s") in self._careers for word in _words(typed))

    def is_rank(self, typed: str) -> bool:
        """Whether the text is a rank and nothing else."""
        words = set(_words(typed)) - _FILLERS
        return bool(words & {*_RANKS, "officer"}) and words <= _RANK_WORDS

    def unexplained(self, typed: str) -> bool:
        """Whether the text has a word that is no part of a career or a rank."""
        return not all(map(self._known, _words(typed))) and not _WRITTEN_RANK.match(typed.strip())

    def _known(self, word: str) -> bool:
        return word.removesuffix("s") in self._careers or word in _RANK_WORDS or word in _FILLERS


class Service:
    """Gathers careers, the terms in each, the terms in all, and the rank."""

    def __init__(self, words: Words) -> None:
        self.title = ""
        self._words = words
        self._careers: list[tuple[str, int | None]] = []
        self.loose_terms: list[Piece] = []
        self._label = ""
        self._last = ""
        """What was taken just before, on this line: `career`, `terms` or nothing."""

    def start_line(self, label: str) -> None:
        """Forgets what was beside what. `label` is the kind of label that the text follows."""
        self._label, self._last = label, ""

    def take_terms(self, piece: Piece) -> None:
        """Takes a number of terms, as the last career's if it stands right after it."""
        if self._last == "career" and piece.typed[0].casefold() != "t":
            self._careers[-1] = (self._careers[-1][0], piece.values[0])
            self._last = ""
        else:
            self.loose_terms.append(piece)
            self._last = "terms"

    def take_text(self, typed: str, following: Piece | None) -> str:
        """Takes a career or a rank, or else gives the text back."""
        before_terms = following is not None and following.kind == "terms"
        bracketed = before_terms and "(" in typed
        text = trimmed(typed)
        if not text or (following and _LEAD_IN.fullmatch(text + " ")):
            return ""
        lead_in = _LEAD_IN.match(text)
        text = text[lead_in.end() if lead_in else 0 :]
        if text.count("(") > text.count(")"):
            text += ")"
        last, self._last = self._last, ""
        written = _WRITTEN_RANK.match(text)
        if not self.title and (self._label == "title" or written or self._words.is_rank(text)):
            self.title = written[1] if written and not written[1].isdigit() else text
            self._last = last if last == "career" else ""
            return ""
        labelled = self._label == "career" and (before_terms or self.terms_in_careers() is None)
        named = self._words.is_career(text) or labelled or bracketed
        beside_terms = before_terms or last == "terms"
        if not named and not (beside_terms and self._words.mentions_career(text)):
            return trimmed(typed) if lead_in and lead_in[0] else text
        if short := _BRACKETED_TERMS.fullmatch(text):
            self._careers.append((short[1], int(short[2])))
        elif last == "terms" and not before_terms:
            self._careers.append((text, self.loose_terms.pop().values[0]))
        else:
            career, _, rank = text.partition(" ")
            if not self.title and self._words.is_career(career) and self._words.is_rank(rank):
                text, self.title = career, rank
            self._careers.append((text, None))
            self._last = "career"
        return ""

    def careers(self) -> str:
        """`Merchant`, or `Scout (2 terms), Rogue (3 terms)`."""
        if len(self._careers) == 1 and self._careers[0][1] in (None, self.terms()):
            return self._careers[0][0]
        return ", ".join(
            name if terms is None else f"{name} ({counted(terms, 'term')})"
            for name, terms in self._careers
        )

    def terms_in_careers(self) -> int | None:
        """The sum of the careers' terms, if each has a number."""
        terms = [terms for _, terms in self._careers if terms is not None]
        return sum(terms) if terms and len(terms) == len(self._careers) else None

    def terms(self) -> int | None:
        """The terms in all: as typed, or else the careers' sum."""
        return self.loose_terms[0].values[0] if self.loose_terms else self.terms_in_careers()


class Findings(Leftovers):
    """The first value given for anything stands. `line` is the number of the line being read."""

    def __init__(self, upp: Piece | None, words: Words) -> None:
        super().__init__()
        self.words = words
        self.name = ""
        digits = upp.values if upp else ()
        self.numbers = dict(zip((*NAMES, "psionics"), digits, strict=False))
        self.service = Service(words)
        self.skills: dict[str, int] = {}
        self.skill_rows: dict[str, str] = {}
        self.equipment: list[str] = []
        self.further: dict[str, int | str] = {}
        """The answers that stand under labels of their own."""

    def take_skill(self, skill: TypedSkill) -> None:
        """Takes a skill, as the pack's if it has one of that name."""
        name, level = one_line(skill.name), bounded(skill.level, limits.LEVEL, "a skill level")
        row = self.words.pack_id(name) or name.replace("/", "-")
        row = self.skill_rows.setdefault(fold(row), row)
        if not can_name_a_skill(row):
            self.keep(f"{name}-{skill.level}")
        elif self.skills.setdefault(row, level) != level:
            self.keep(f"{name}-{skill.level}")
            self.remark(f"{name} is given twice; the first level, {self.skills[row]}, is used")
        elif "/" in name and not self.words.pack_id(name):
            self.remark(f"{name} is named {row}, because a skill's name cannot hold a slash")
        if len(self.skills) > limits.ROWS:
            raise BadInput(f"a character has at most {limits.ROWS:,} skills")

    def take_item(self, typed: str) -> None:
        """Takes a piece of equipment, with any quantity."""
        name, number = counted_item(typed.removesuffix("."))
        self.equipment.append(name if number == 1 else f"{name} x{number}")

    def take_labelled(self, label: str, text: str) -> bool:
        """Takes the likes of `Homeworld: Fallow`, if the game asks for it and has no answer."""
        question = self.words.lexicon.question(label)
        if not (text and question and question.kind == "text") or question.key in _OWN_TEXTS:
            return False
        return self.further.setdefault(question.key, text) == text

    def take_own_line(self, line: str) -> bool:
        """Takes a line that our stat block adds to the customary ones, if the pack explains it."""
        its_book = self.words.book
        label, _, body = line.partition(" ")
        label, parts = label + " ", body.split("; ")
        if label == COMBAT:
            return set(parts) <= set(map(in_combat, its_book.pack.equipment.values()))
        title, _, passage = line.partition(": ")
        if (question := self.words.lexicon.question(title)) and question.long:
            return self.take_labelled(title, passage)
        if label != ALSO:
            return False
        scores = {}
        for name, _, score in (part.rpartition(" ") for part in parts):
            trait = its_book.find_characteristic(name) or ""
            if trait not in its_book.dice or not re.fullmatch("[0-9]{1,2}", score):
                return False
            scores[its_book.entered_key(trait)] = int(score)
        self.further |= scores
        return True

    def take_name(self, typed: str, gap: str, following: Piece | None) -> bool:
        """Takes the name, or more of it, and says whether yet more may follow."""
        if not self.name:
            head, bracket, inside = typed.partition("(")
            if bracket and trimmed(head) and trimmed(inside) and not self.words.unexplained(inside):
                self.name = trimmed(head)
                self.service.take_text(inside, following)
                return False
            self.name = trimmed(typed)
            return True
        whole = looks_like_a_name(typed) and (gap != "," or " " in trimmed(typed))
        if whole and self.words.is_role(self.name) and not self.words.is_role(typed):
            # `Gunner - Ulf Marr`
            self.name, typed, gap = trimmed(typed), self.name, ""
        joined = gap in (",", " ") and not (following and following.kind == "terms")
        if joined and self.words.unexplained(typed) and looks_like_a_name(typed):
            self.name += f"{gap.strip()} {trimmed(typed)}"
            return True
        if left := self.service.take_text(typed, following):
            self.keep(left)
        return False

    def name_after_the_upp(self) -> None:
        """Takes for the name what was not understood on this line, if it could be one."""
        unread = self.unread.get(self.line, [])
        first = unread[0] if unread else ""
        if looks_like_a_name(first) and first[0].isalpha() and not self.words.is_role(first):
            self.name = unread.pop(0)

    def part_name(self, line: int) -> None:
        """Takes an age, or a bracket that holds one, off the end of the name."""
        if found := _AFTER_A_NAME.fullmatch(self.name):
            self.name, aside = found.groups()
            if re.fullmatch("[0-9]{2}", aside) and "age" not in self.numbers:
                self.numbers["age"] = int(aside)
                self.remarks.append((line, f"{aside} is taken as the age"))
            else:
                self.keep(aside, line)

    def take(self, piece: Piece) -> bool:
        """Takes a number, unless another was given first."""
        taken = piece.kind not in ("upp", "code", "unclear") and (
            self.numbers.setdefault(piece.kind, piece.values[0]) == piece.values[0]
        )
        if not taken:
            self.keep(piece.typed)
        return taken

    def reading(self, place: str) -> Reading:
        """The answers and remarks, or `BadInput` if they are incomplete or past the limits."""
        numbers, service = self.numbers, self.service
        notes, remarks = self.gathered()
        for typed in [p.typed for p in service.loose_terms if p.values[0] != service.terms()]:
            notes.append(typed)
            remarks.append(f"{typed!r} fits no career or total, and is kept in the notes")
        if missing := [name for row, name in NAMES.items() if row not in numbers]:
            raise BadInput(f"the characteristics lack {listed(missing)}", place)
        rank, name = ("", self.name) if service.title else split_rank(self.name)
        career, _, after = rank.partition(" ")
        if not service.careers() and self.words.is_career(career) and self.words.is_rank(after):
            service.start_line("")
            service.take_text(career, None)
            rank = after
        if rank:
            remarks.append(f"{rank} is taken as a rank, and not as part of the name")
        if not name:
            remarks.append("no name was found")
        if len(name) > limits.NAME_LENGTH:
            raise BadInput(f"a name is at most {limits.NAME_LENGTH} characters", place)
        if (terms := service.terms()) is not None:
            numbers["terms"] = terms
            if (in_careers := service.terms_in_careers()) is not None and in_careers != terms:
                remarks.append(f"the careers add up to {counted(in_careers, 'term')}, not {terms}")
        texts = {
            "name": name,
            "existing.career": service.careers(),
            "existing.title": rank or service.title,
            "existing.equipment": "\n".join(self.equipment),
            "notes": "\n".join(notes).strip(),
            "referee-notes": "\n".join(self.private),
        }
        if max(map(len, texts.values())) > limits.TEXT_LENGTH:
            raise BadInput(TOO_MUCH, place)
        answers: dict[str, Answer] = {
            "origin": "existing",
            "existing.characteristics": {row: numbers.pop(row) for row in NAMES},
            **{f"existing.{key}": number for key, number in numbers.items()},
            **self.further,
            "existing.skills": self.skills,
            **{key: text for key, text in texts.items() if text},
        }
        return Reading(answers, remarks)


def _folded(name: str) -> str:
    return fold(name).replace("/", "")
