"""Text as HTML for a Foundry VTT actor's biography or an item's description."""

import html


def paragraphs(text: str, heading: str = "") -> str:
    """HTML with a paragraph for each line, under the heading if there is one."""
    lines = [f"<p>{_escaped(line)}</p>" for line in text.splitlines() if line.strip()]
    if heading:
        lines.insert(0, f"<h3>{_escaped(heading)}</h3>")
    return "".join(lines)


def _escaped(text: str) -> str:
    """HTML that shows as typed.

    Foundry turns `[[1d6]]` into a roll and `@UUID[...]` into a link, but only within one run of
    text, so an invisible element before each bracket keeps them as they are.
    """
    return html.escape(text).replace("[", "<wbr>[")
