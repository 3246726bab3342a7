"""Two caches of the rules' answers: one by key, and one by how the dice fell."""

from collections.abc import Callable
from typing import Generic, TypeVar

from rollsheet.core.dice import Dice, Faces
from rollsheet.core.throws import Throw

Key = TypeVar("Key")
Value = TypeVar("Value")


class Memo(dict[Key, Value]):
    """A dictionary that works out each value when it is first asked for.

    It does what `functools.cache` does, in half the time for each use.
    """

    def __init__(self, work: Callable[[Key], Value]) -> None:
        self._work = work

    def __missing__(self, key: Key) -> Value:
        value = self[key] = self._work(key)
        return value


class _NeedsDice(Exception):
    def __init__(self, dice: Dice) -> None:
        self.dice = dice


class RememberedRoll(Generic[Value]):
    """Caches a step of the rules that throws dice and depends only on each throw's total.

    The cache is a tree, and this is the node reached after the faces in `thrown`. Either the step
    has finished and has its `value`, or it needs more `dice`, whose total picks a node in `_next`.
    So the step itself runs only once for each sequence of totals.
    """

    __slots__ = ("_next", "_step", "_thrown", "dice", "value")

    def __init__(self, step: Callable[[Throw], Value], thrown: tuple[Faces, ...] = ()) -> None:
        self._step, self._thrown = step, thrown
        self.dice: Dice | None = None
        self._next: dict[int, RememberedRoll[Value]] = {}
        left = list(thrown)

        def throw(dice: Dice) -> Faces:
            if not left:
                raise _NeedsDice(dice)
            return left.pop(0)

        try:
            self.value = step(throw)
        except _NeedsDice as needs:
            self.dice = needs.dice

    def roll(self, throw: Throw) -> Value:
        """What the step gives with these dice."""
        node = self
        while node.dice is not None:
            faces = throw(node.dice)
            total = sum(faces)
            if total not in node._next:
                node._next[total] = RememberedRoll(node._step, (*node._thrown, faces))
            node = node._next[total]
        return node.value
