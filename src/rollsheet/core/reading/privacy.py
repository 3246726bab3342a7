"""Finds the text in an imported file that only the referee should see. In doubt, it is private.

>>> text = split_private("Runs the bar. GM only: she is a spy.", is_prose=True)
>>> text.public, text.private
('Runs the bar.', 'GM only: she is a spy.')
>>> is_private("Referee's notes", "Owes money"), is_private("Hidden Blade", "2")
(True, False)
"""

import re
from collections.abc import Callable, Collection, Iterable, Mapping, Sequence
from itertools import takewhile
from typing import NamedTuple

from rollsheet.core.character import Answer
from rollsheet.core.evaluate import NOTES, REFEREE_NOTES, REFEREE_TITLE
from rollsheet.core.tokens import PrivatePassage
from rollsheet.core.words import counted

_REFEREE = (
    r"(?:referee|ref|gm|dm|mc|game ?master|dungeon ?master"
    r"|keeper|judge|storyteller|narrator|warden)(?:'?s)?"
)
_SECRECY = r"(?:private|secrets?|hidden|confidential|spoilers?)"
_NOTES = r"(?:notes?|info|information|comments?)"

PRIVATE_LABEL = (
    rf"\b(?:{_REFEREE}[ _-]?(?:{_NOTES}|(?:eyes )?only|secrets?)"  # GM notes, Referee only
    rf"|{_SECRECY}[ _-]?{_NOTES}"  # Secret info
    rf"|{_NOTES} (?:for (?:the )?{_REFEREE}|\({_REFEREE}(?: only)?\))"  # Notes for the GM
    r"|not for (?:the )?players)"
)
"""A pattern for the labels that end a stat block's public part, wherever they stand in a line."""

_HINT_OF_PRIVACY = re.compile(
    rf"\b(?:{_REFEREE}|{_SECRECY})(?:{_NOTES}|only)?\b"
    # Unknown to the party, Don't share
    r"|(?:\b(?:not?|never|unknown)|n't)\b.{0,20}\b(?:players?|pcs?|party|share|show|tell)\b"
    # The players don't know
    r"|\b(?:players?|pcs?)\b.{0,20}(?:\bnot\b|n't)"
    r"|\b(?:eyes only|behind the screen|(?:true|real) (?:identity|name|motive|nature))\b",
    re.IGNORECASE,
)
_BETWEEN_JOINED_WORDS = re.compile(r"_|(?<=[a-z])(?=[A-Z])")
_RATING = re.compile(r"(?i)[-+]?[0-9]+(?:d6?(?: ?\+ ?[0-9])?)?")
_LABEL_STARTING_A_CLAUSE = re.compile(
    r"(?:^|(?<=[.!?;,:(\[])|(?<= - ))"  # The start of a line or of a clause
    r"(?P<label>[^.!?;,:(\[]{0,60}+(?:[(\[][^:()\[\]]{1,60}+[)\]][ *]*+)?)"  # With any bracket
    r":(?=(?P<start_of_value>[^,;)]{0,20}+))"
)
_PRIVATE_LABEL_ANYWHERE = re.compile(rf"(?i)(?:{PRIVATE_LABEL}|\b{_SECRECY}):")
_SPOILER = re.compile(r"\|\|((?:[^|\s]+ ){2,}[^|\s]+)\|\|")
_PRIVATE_MARK = re.compile(
    rf"(?i){PRIVATE_LABEL}"
    rf"|[(\[](?:{_SECRECY}|{_REFEREE})[)\]]"  # (secret), [GM]
    r"|^secrets? [-–—] "
    rf"|{_SPOILER.pattern}"
    r"|%%|<!--"  # A comment in Markdown
)
"""These make a line private wherever they stand in it."""
_EVERYDAY_MARKS = ("(private)", "(hidden)")
"""Outside prose these hide nothing: `Army (Private)`, `Knife (hidden)`."""
_HARMLESS_JOB = re.compile(
    r"(?i)(?:private|secret) (?:eye|investigator|detective|agent|first class)"
)
_MOST_WORDS_IN_A_HEADING = 3
_STARTS_A_PASSAGE = re.compile(
    r"(?i)(?:^[> ]*+[*_]{0,2}(?P<title>[^\W\d][^:=/\"0-9]{0,200}?) \(private\)"  # Past (private)
    rf"|{PRIVATE_LABEL}(?: \(private\))?)"  # GM notes
    r"[*_]{0,2}(?::[*_]{0,2} ?|\s*+$)"  # Then a colon, or the end of the line
)


def without_private_passages(
    typed: Sequence[str],
    starts_a_block: Callable[[int], bool],
    has_a_private_label: Callable[[str], bool] = lambda line: False,
    is_known: Callable[[str], bool] = lambda line: False,
) -> tuple[list[str], dict[int, PrivatePassage]]:
    """The lines with each private passage blanked, and the passages by their first line's index.

    `starts_a_block` says whether the line at an index starts another character. A game with its
    own notation can start further passages with `has_a_private_label`. Those end above the first
    line that `is_known`.
    """
    public, passages, index = list(typed), {}, 0
    while index < len(typed):
        label = _STARTS_A_PASSAGE.search(typed[index])
        if not (label or has_a_private_label(typed[index])):
            index += 1
            continue
        passage = _passage(typed, index, label, starts_a_block)
        end = index + len(passage.typed.split("\n"))
        if not label:
            for place in range(index + 1, end):
                if is_known(typed[place]):
                    passage, end = _passage(typed[:place], index, None, starts_a_block), place
                    break
        passages[index] = passage
        public[index:end] = [""] * (end - index)
        if label:
            public[index] = typed[index][: label.start()].rstrip("*_( \t")
        index = end
    return public, passages


def _passage(
    typed: Sequence[str],
    index: int,
    label: re.Match[str] | None,
    starts_a_block: Callable[[int], bool],
) -> PrivatePassage:
    """The private passage that starts on this line.

    Our own exports write `Title (private)` and quote the lines below it, so the end is certain.
    Any other passage runs on until a gap is followed by another character.
    """
    margin = re.split(r"[^> ]", typed[index])[0]

    def text_at(place: int) -> str:
        return "" if typed[place] == margin.rstrip() else typed[place].removeprefix(margin)

    def goes_on_at(place: int) -> bool:
        follows_a_gap = not text_at(place - 1).strip(" -=*_")
        return not (follows_a_gap and starts_a_block(place))

    title = label["title"] if label else None
    later = range(index + 1, len(typed))
    places, is_closed = list[int](), False
    if title:
        places = list(takewhile(lambda place: text_at(place).startswith(">"), later))
        following = next((place for place in later if text_at(place).strip()), None)
        is_closed = (
            bool(places)
            or following is None
            or "(private)" in typed[following]
            or (following > index + 1 and starts_a_block(following))
        )
    if is_closed:
        lines = [text_at(place).removeprefix(">").removeprefix(" ") for place in places]
    else:
        places = list(takewhile(goes_on_at, later))
        lines = [text_at(place) for place in places]

    if label:
        first_typed, first_text = typed[index][label.start() :], typed[index][label.end() :]
    else:
        first_typed, first_text = typed[index], text_at(index)
    text = "\n".join([first_text, *lines]).strip()
    remark = ""
    if not is_closed:
        length = counted(len(text.split("\n")), "line")
        remark = f"{length} kept private, as the referee's notes"
        if within := [place + 1 for place in places if starts_a_block(place)]:
            remark += f"; if line {within[0]} starts another character, put a blank line before it"
    as_typed = "\n".join([first_typed, *lines])
    return PrivatePassage(title or REFEREE_TITLE, text, as_typed, is_closed, remark)


def is_private(label: str, value: str) -> bool:
    """Whether a label hints at privacy. One with only a rating does not: `Hidden Blade: 2`."""
    words = _BETWEEN_JOINED_WORDS.sub(" ", label[:200].replace("’", "'"))
    return bool(_HINT_OF_PRIVACY.search(words)) and not _RATING.fullmatch(value.strip())


def with_spoilers_labelled(text: str) -> str:
    """Labels what a chat program hides between `||` bars, which would be read as a table's."""
    return _SPOILER.sub(r"[Spoiler] \1", text)


def with_private_parts_moved(
    answers: Mapping[str, Answer],
    passages: Iterable[str],
    is_known: Callable[[str], bool] = lambda label: False,
) -> tuple[dict[str, Answer], list[str]]:
    """Moves what is private in these passages to the referee's notes, and gives remarks on it."""
    moved, remarks = dict(answers), list[str]()
    for key in passages:
        text = split_private(str(answers.get(key, "")), is_known, is_prose=True)
        if text.private:
            del moved[key]
            moved = _with_added(moved, key, [text.public])
            moved = _with_added(moved, REFEREE_NOTES, [text.private])
            remarks += text.remarks
    return moved, remarks


class SplitText(NamedTuple):
    """A text's public and private parts, and a remark on each label that made some private."""

    public: str
    private: str
    remarks: list[str]


def split_private(
    text: str, is_known: Callable[[str], bool] = lambda label: False, *, is_prose: bool = False
) -> SplitText:
    """Splits a text into what players may see and what they may not.

    A private part runs from its label to the next line with a label that `is_known`. One that
    starts in a bracket ends with the bracket. In prose, a heading can start one too.
    """
    public, private, remarks = list[str](), list[str](), list[str]()
    is_in_a_private_part = False
    for line in text.split("\n"):
        if is_in_a_private_part:
            line_label, colon, _ = line.partition(":")
            if not (colon and is_known(line_label.strip("-*# "))):
                private.append(line)
                continue
        is_in_a_private_part = False
        while line and (found := _private_start(line, is_prose)):
            start, label = found
            remarks.append(private_remark(label))
            before, after = line[:start], line[start:].strip()
            secret, bracket, rest = after.partition(")")
            is_in_a_bracket = before.count("(") > before.count(")") and "(" not in secret
            # In `(secret): she spies`, the bracket is only the end of the label.
            if is_in_a_bracket and bracket and not rest.lstrip("* ").startswith(":"):
                line = f"{before.rstrip(' ,;.')})".removesuffix("()").rstrip() + rest
                private.append(secret)
            else:
                line = before.rstrip(" ,;([-" if is_prose else " ,;([-.")
                private.append(after)
                is_in_a_private_part = True
        if line or not is_in_a_private_part:
            public.append(line)
    return SplitText("\n".join(public), "\n".join(private), remarks)


def private_remark(label: str) -> str:
    """What the user is told of the text under a private label."""
    return f"“{label}” is private, so it is in the referee's notes"


def _private_start(line: str, is_prose: bool) -> tuple[int, str] | None:
    """Where a line's private part starts, and the words that make it so."""
    if ":" in line:
        for label in _LABEL_STARTING_A_CLAUSE.finditer(line):
            if is_private(label["label"], label["start_of_value"].rstrip(". ")):
                return label.start(), label["label"].strip("-*# ")
        for last in _PRIVATE_LABEL_ANYWHERE.finditer(line):
            if not _RATING.match(line[last.end() : last.end() + 20].strip()):
                return last.start(), last[0].rstrip(":")
    for mark in _PRIVATE_MARK.finditer(line):
        if is_prose or mark[0].lower() not in _EVERYDAY_MARKS:
            return 0, "||" if mark[0].startswith("||") else mark[0].rstrip(" -–—")
    if is_prose:
        heading = re.split(" [-–—] ", line.strip("-–—=*#_ "))[0]
        is_short = 0 < len(heading.split()) <= _MOST_WORDS_IN_A_HEADING and ":" not in heading
        if is_short and is_private(_HARMLESS_JOB.sub("", heading), ""):
            return 0, heading
    return None


def with_privacy_switched(
    answers: Mapping[str, Answer], titles: Mapping[str, str]
) -> dict[str, Answer]:
    """Moves some texts: the referee's notes to the notes, and any other to the referee's.

    `titles` has the title of each text that is to move, by its key.
    """
    staying = {key: answer for key, answer in answers.items() if key not in titles}
    for key, title in titles.items():
        text = str(answers[key])
        if key == REFEREE_NOTES:
            staying = _with_added(staying, NOTES, [text])
        else:
            staying = _with_added(staying, REFEREE_NOTES, [f"{title}: {text}"])
    return staying


def _with_added(
    answers: Mapping[str, Answer], key: str, lines: Collection[str]
) -> dict[str, Answer]:
    """The answers with these lines added to one text. Empty texts are left out."""
    text = "\n".join([str(answers.get(key, "")), *lines]).strip()
    return {each: answer for each, answer in {**answers, key: text}.items() if answer != ""}
