"""The format of the templates. djLint holds the rest of it, in `scripts/check`."""

from pathlib import Path

import rollsheet
from rollsheet.web.templating import TEMPLATES


def test_no_line_of_a_template_is_over_120_characters():
    """djLint leaves a long line alone where a break could add a space to the page."""
    templates = sorted(Path(rollsheet.__file__).parent.rglob("*.html"))
    too_long = [
        f"{path}:{number}"
        for path in templates
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if len(line) > 120
    ]
    assert templates
    assert too_long == []


def test_indentation_is_left_out_of_a_page_but_a_users_text_is_whole():
    template = TEMPLATES.from_string("<p>\n    Notes\n    on {{ text }}\n</p>")
    assert template.render(text="one\n\n  two") == "<p> Notes on one\n\n  two </p>"
