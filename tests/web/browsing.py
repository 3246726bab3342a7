"""What the browser tests share."""

UNHURRIED = """for (const name of ["mousedown", "keydown"]) {
    addEventListener(name, (event) => {
        if (event.detail < 2 && !event.repeat) lastPress = null;
    }, { capture: true });
}"""
"""Makes each new press a gesture of its own. A test's pace would pass for double clicks."""


def settle(page):
    """Waits until the page has had every answer.

    `expect` would describe the whole page each time that it looked, which costs more than an edit.
    """
    page.locator("html:not([aria-busy])").wait_for(state="attached")
