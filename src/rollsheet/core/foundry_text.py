"""Users' text in the HTML fields of a Foundry VTT actor."""

from html import escape


def inert(text: str) -> str:
    """HTML that shows as typed.

    Foundry turns `[[1d6]]` into a roll and `@UUID[...]` into a link, but only within one run of
    text, so an invisible element before each bracket keeps them as they are.
    """
    return escape(text).replace("[", "<wbr>[")
