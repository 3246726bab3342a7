"""What the builder's first step offers."""

from rollsheet.core.ideas import IDEA, Idea
from rollsheet.editor.command import mark
from rollsheet.editor.starting import StartFrom, can_start
from rollsheet.web.builder import Builder

_MOST_IN_SIGHT = 24


class IdeaCards:
    """The game's cards by group. If there are too many for a few screens, the groups are folded."""

    def __init__(self, builder: Builder) -> None:
        opened = builder.opened
        now = opened.now
        self.on_offer = not builder.permissions.only_text and can_start(now)
        self.seen = mark(StartFrom().target(opened))
        self.groups: dict[str, list[Idea]] = {}
        for idea in now.rules.ideas.values():
            self.groups.setdefault(idea.group, []).append(idea)
        self.folded = len(now.rules.ideas) > _MOST_IN_SIGHT

        words = str(now.character.answers.get(IDEA, ""))
        self.taken = now.idea if words else None
        self.words = "" if words in now.rules.ideas else words
        """What the player typed, if they did not press a card."""
        has_rolled = any(question.dice and question.answer for question in now.questions)
        self.can_surprise = not has_rolled
