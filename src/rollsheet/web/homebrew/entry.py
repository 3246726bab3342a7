"""One entry's form: checking it as it is filled in, saving it, and removing the entry."""

from contextlib import suppress
from functools import cached_property
from typing import Any

from rollsheet.core.errors import BadInput, Conflict, Missing
from rollsheet.core.names import slug
from rollsheet.core.words import counted
from rollsheet.editor.command import mark
from rollsheet.editor.homebrew.choices import name_of
from rollsheet.editor.homebrew.drafts import Draft
from rollsheet.editor.homebrew.entries import find_entry
from rollsheet.editor.homebrew.forms import EntryBoxes, EntryForm
from rollsheet.editor.homebrew.previews import Preview, preview
from rollsheet.editor.homebrew.references import (
    creatures_fighting,
    entries_naming,
    following_a_rename,
    plans_naming,
)
from rollsheet.editor.homebrew.starting_values import as_creature, as_gear, blank_creature
from rollsheet.editor.homebrew.typed import from_fields
from rollsheet.web.homebrew.frame import Confirmation, Frame
from rollsheet.web.http import Response
from rollsheet.web.visit import Action, Visit

_STALE = "this entry was changed elsewhere after you opened it, so nothing was overwritten"
_MOST_USERS = 12


class FormPage(Frame):
    """The form of the entry `id`, or of a new one: blank, a `copy`, or `from` a character."""

    def __init__(self, visit: Visit) -> None:
        super().__init__(visit)
        self.is_posted = visit.request.method == "POST"
        self.entry = find_entry(self.pack, self.section, visit.text("id"))
        # What was typed for an entry that has gone meanwhile can still be saved, as a new one.
        if visit.text("id") and not self.entry and not self.is_posted:
            raise Missing(f"there is no {visit.text('id')[:60]!r} in {self.section.title}")
        self.now = mark(repr(self.entry.value if self.entry else None))
        """The mark of the entry as it is saved. `was` is its mark when the form was opened."""
        self.was = visit.text("was", self.now)
        self.is_stale = self.now not in (self.was, visit.text("over"))
        self.was_tried = bool(visit.text("tried")) or visit.text("do") == "save"
        self.seed = visit.number("seed", 1, 10**9, 1)
        self.form = EntryForm(
            EntryBoxes(self.pack, self.section, self.entry, self._starting_value()),
            from_fields(visit.request.form) if self.is_posted else None,
            visit.text("drop"),
            visit.text("add"),
        )

    def _starting_value(self) -> Any:
        """What the boxes start from, if not from the entry. A posted form can do without it."""
        if self.entry:
            return self.entry.shipped if self.entry.standing == "removed" else None
        if not self.is_posted:
            return self._source_of_new_entry()
        with suppress(BadInput):
            return self._source_of_new_entry()
        return None

    def _source_of_new_entry(self) -> Any:
        visit = self.visit
        if visit.text("from"):
            opened = visit.open(visit.text("from"))
            if not visit.text("item"):
                return as_creature(self.pack, opened)
            return as_gear(opened, opened.play().equipment.find(visit.text("item")))
        if not visit.text("copy"):
            rules = self.verdict.rules if self.section.id == "creatures" else None
            return blank_creature(rules) if rules else None
        if not (original := find_entry(self.pack, self.section, visit.text("copy"))):
            raise Missing(f"there is no {visit.text('copy')[:60]!r} to copy")
        value = original.shipped if original.value is None else original.value
        if isinstance(value, dict) and "name" in value:
            return value | {"name": f"{original.name} (copy)"}
        return value

    @cached_property
    def draft(self) -> Draft | None:
        """What saving would write, if the form has no mistake."""
        return self.form.checked()

    @cached_property
    def preview(self) -> Preview | None:
        """A trial of the entry, such as a character rolled with it, unless it has a mistake."""
        if self.draft and self.draft.verdict.rules and self.form.path:
            return preview(self.draft.verdict.rules, self.form.path, self.seed)
        return None

    @property
    def title(self) -> str:
        """The page's heading."""
        return self.entry.name if self.entry else f"New {self.section.noun}"

    @property
    def is_fighting(self) -> bool:
        """Whether the entry is a creature in the running fight."""
        if not self.entry or self.section.id != "creatures":
            return False
        return slug(self.entry.id) in creatures_fighting(self.visit.campaign.folder, self.game.id)

    def shown(self, confirmation: Confirmation | None = None) -> Response:
        """Draws the page. Until Save is tried, an empty box is not marked as a mistake."""
        # Working out the preview checks the form, which must come before hiding any mistake.
        trial = self.preview
        if not self.was_tried and (self.is_posted or not self.entry):
            self.form.hide_what_is_only_missing()
        users = entries_naming(self.pack, self.entry) if self.entry else []
        return self.page(
            "entry.html",
            confirmation,
            form=self.form,
            preview=trial,
            users=users[:_MOST_USERS],
            more_users=len(users[_MOST_USERS:]),
        )

    def refused(self, error: BadInput) -> Response:
        """The page with all that was typed, and why it was not saved."""
        self.visit.error = error
        return self.shown()

    def saved(self, draft: Draft, said: str) -> Response:
        """Saves a draft, and goes back to the table."""
        try:
            self.save(draft, said)
        except BadInput as error:
            return self.refused(error)
        return self.visit.go(self.url(table=self.section.id))


def show(visit: Visit) -> Response:
    """The form, with a preview of what it says."""
    return FormPage(visit).shown()


def _save(visit: Visit) -> Response:
    page = FormPage(visit)
    if page.is_stale:
        return page.refused(Conflict(_STALE))
    if page.draft is None:
        mistakes = counted(page.form.mistake_count, "mistake")
        return page.refused(BadInput(f"not saved yet: see the {mistakes} marked in red"))
    followers = len(page.form.followers)
    confirmation = page.confirmation(page.draft, "Save it")._replace(followers=followers)
    if page.preview and page.draft.does_anything:
        confirmation = confirmation._replace(trouble=page.preview.trouble)
    if page.must_ask(confirmation):
        return page.shown(confirmation)
    said = f"Saved {page.form.main.name}."
    if followers:
        said += f" {counted(followers, 'other entry', 'other entries')} took up the new name."
    return page.saved(page.draft, said)


def _remove_or_put_back(visit: Visit) -> Response:
    page, is_removal = FormPage(visit), visit.text("do") == "remove"
    if page.is_stale or not (entry := page.entry):
        return page.refused(Conflict(_STALE))
    if is_removal:
        draft = Draft.of_entries(page.pack, f"Remove {entry.name}", {entry.path: None})
        users, plans = entries_naming(page.pack, entry), plans_naming(page.pack, entry)
        confirmation = page.confirmation(draft, "Remove it")._replace(users=users, plans=plans)
    else:
        what = f"Put back {entry.name} as shipped"
        name = name_of(entry.id, entry.shipped) if entry.shipped else ""
        followers = following_a_rename(page.pack, entry, name)
        draft = Draft.of_entries(page.pack, what, {entry.path: entry.shipped} | followers)
        confirmation = page.confirmation(draft, "Put it back")._replace(followers=len(followers))
    if page.must_ask(confirmation):
        return page.shown(confirmation)
    return page.saved(draft, f"{entry.name} is {'removed' if is_removal else 'as shipped again'}.")


ACTIONS: dict[str, Action] = {
    "check": show,
    "save": _save,
    "remove": _remove_or_put_back,
    "put-back": _remove_or_put_back,
}
