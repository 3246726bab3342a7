"""Finds careers, the terms in each and a rank among the unlabelled words of a stat block.

>>> pairs = [Pair("", "Navy Commander", "loose", line=1), Pair("terms", "4", line=1)]
>>> {pair.label: pair.value for pair in with_service(frozenset(["navy"]), pairs) if pair.value}
{'rank': 'Commander', 'terms': '4', 'career': 'Navy'}
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from rollsheet.core.character import NAME
from rollsheet.core.reading.synonyms import JOINING_WORDS, is_rank, is_service
from rollsheet.core.vocabulary import Pair
from rollsheet.core.words import counted, lower_words

CAREER, TERMS, RANK = "career", "terms", "rank"
_LEAD_IN = re.compile(r"(?i)(?:(?:and|then|in|as|with|the|an?) )*+")
_BRACKETED_TERMS = re.compile(r"(.{1,200}?) ?\(([0-9]{1,2})\)")
_WRITTEN_RANK = re.compile(r"(?i)rank \w.*")


@dataclass(slots=True)
class _Career:
    name: str
    line: int
    is_stated: bool
    """Whether it had a label, or its terms in a bracket after it."""
    terms: int | None = None


def with_service(career_words: frozenset[str], pairs: Sequence[Pair]) -> list[Pair]:
    """The same pairs, but with one value for all the careers and one for all the terms."""
    reader = _ServiceReader(career_words, {pair.label for pair in pairs if pair.value})
    for place, pair in enumerate(pairs):
        following = [each for each in pairs[place + 1 : place + 3] if each.label != RANK]
        has_terms_next = (
            following and following[0].label == TERMS and following[0].line == pair.line
        )
        reader.take(pair, following[0] if has_terms_next else None)
    return reader.finished()


class _ServiceReader:
    """Gathers the careers from a block's pairs, one pair at a time.

    A pair that is used stays in `pairs` with an empty value, so that its words are still marked as
    understood.
    """

    def __init__(self, career_words: frozenset[str], labels: set[str]) -> None:
        self.career_words = career_words
        self.has_rank, self.has_a_labelled_career = bool(labels & {RANK, "title"}), CAREER in labels
        self.pairs: list[Pair] = []
        self.careers: list[_Career] = []
        self.unassigned_terms: list[int] = []
        """The index in `pairs` of each number of terms that belongs to no career yet."""

    def take(self, pair: Pair, terms_after: Pair | None) -> None:
        """Takes the next pair. `terms_after` is the number of terms that follows it, if
        one does."""
        same_line = [each for each in self.pairs[-2:] if each.line == pair.line]
        last = next((each for each in reversed(same_line) if each.label != RANK), Pair(""))
        if pair.label == TERMS and re.fullmatch("[0-9]{1,4}", pair.value):
            if last.label == CAREER and self.careers and self.careers[-1].terms is None:
                self.careers[-1].terms = int(pair.value)
                pair = pair._replace(value="")
            else:
                self.unassigned_terms.append(len(self.pairs))
        elif pair.value and (pair.label == CAREER or (pair.kind == "loose" and not pair.label)):
            unassigned = self.unassigned_terms
            follows_terms = bool(unassigned) and last is self.pairs[unassigned[-1]]
            if self._take_as_service(pair, terms_after, follows_terms):
                return
            pair = pair._replace(label="", kind="")
        self.pairs.append(pair)

    def _take_as_service(self, pair: Pair, terms_after: Pair | None, follows_terms: bool) -> bool:
        """Takes a career, a rank or both, if that is what these words are."""
        text = _LEAD_IN.sub("", pair.value + " ", count=1).strip()
        has_terms = bool(terms_after) or follows_terms
        taken = pair._replace(label=CAREER, value="", kind="", typed=pair.value)
        if _WRITTEN_RANK.fullmatch(text) or (has_terms and not text):
            rank = re.sub(r"(?i)^rank (?=\D)", "", text)
            self.pairs.append(taken._replace(label=RANK, value=rank))
            return True
        last_has_its_terms = bool(self.careers) and self.careers[-1].terms is not None
        is_bracketed = bool(terms_after and terms_after.typed.startswith("("))
        is_stated = is_bracketed or (
            pair.label == CAREER and bool(terms_after or not last_has_its_terms)
        )
        head = text.partition("(")[0]
        is_known = self._is_career(head) and (has_terms or is_service(head, self.career_words))
        is_a_guess = pair.label != CAREER and not has_terms
        if not (text and (is_stated or is_known)) or (is_a_guess and self.has_a_labelled_career):
            return False
        career, rank = self._career_and_rank(text, is_stated)
        if rank:
            self.pairs.append(Pair(RANK, rank, "loose", line=pair.line, typed=rank))
            self.has_rank = True
        self.careers.append(_Career(career, pair.line, is_stated))
        if with_terms := _BRACKETED_TERMS.fullmatch(career):
            self.careers[-1].name, self.careers[-1].terms = with_terms[1], int(with_terms[2])
        elif follows_terms and not is_bracketed:
            place = self.unassigned_terms.pop()
            self.careers[-1].terms = int(self.pairs[place].value)
            self.pairs[place] = self.pairs[place]._replace(value="")
        self.pairs.append(taken._replace(typed=pair.value.removesuffix(rank)))
        return True

    def _is_career(self, typed: str) -> bool:
        return any(each.removesuffix("s") in self.career_words for each in lower_words(typed))

    def _career_and_rank(self, text: str, is_stated: bool) -> tuple[str, str]:
        """Splits `Navy Commander` in two. If there is no rank, all of it is the career."""
        words = text.split(" ")
        is_career = [self._is_career(word) or word.lower() in JOINING_WORDS for word in words]
        length = is_career.index(False) if False in is_career else 0
        career, rank = " ".join(words[:length]), " ".join(words[length:])
        is_a_branch = is_stated or "(" in rank or rank.lower() == "service"
        could_be_a_rank = is_rank(rank) or not is_a_branch
        return (career, rank) if length and could_be_a_rank and not self.has_rank else (text, "")

    def finished(self) -> list[Pair]:
        """The pairs, with the careers and any total of their terms."""
        self._reread_the_name_as_a_career()
        careers, pairs = self.careers, self.pairs
        each_has_terms = bool(careers) and all(each.terms is not None for each in careers)
        in_careers = sum(each.terms or 0 for each in careers)
        total = int(pairs[self.unassigned_terms[0]].value) if self.unassigned_terms else in_careers
        if each_has_terms:
            differs = f"the careers add up to {counted(in_careers, 'term')}, not {total}"
            pairs.append(Pair(TERMS, str(total), remark="" if total == in_careers else differs))
        if not careers:
            return pairs
        descriptions = []
        for each in careers:
            is_the_whole_life = len(careers) == 1 and each.terms == total
            if each.terms is None or is_the_whole_life:
                descriptions.append(each.name)
            else:
                descriptions.append(f"{each.name} ({counted(each.terms, 'term')})")
        is_stated = all(each.is_stated for each in careers)
        career = Pair(CAREER, ", ".join(descriptions), "text" if is_stated else "loose")
        return [*pairs, career._replace(line=careers[0].line)]

    def _reread_the_name_as_a_career(self) -> None:
        """In `Navy Captain 777777`, the words are a career and no name, unless another is given."""
        for place, pair in enumerate(self.pairs):
            if pair.label == NAME and pair.value and not self.careers:
                is_alone = sum(each.line == pair.line for each in self.pairs) == 1
                is_a_career = not is_alone and is_service(pair.value, self.career_words)
                if is_a_career and self._take_as_service(pair._replace(remark=""), None, False):
                    self.pairs[place] = Pair(NAME, line=pair.line)
                return
