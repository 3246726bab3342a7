"""A form acts once however often it is sent, and the next page's form is another request."""

import re

from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.workshop import Workshop

PLAY = "/c/hero.toml/play"


def page_id(page):
    return re.search(r'name="once" value="([^"]*)"', page.text)[1]


def test_every_form_that_posts_has_its_pages_id(table):
    table.rolled("dark-conspiracy")
    tabs = [f"/c/hero.toml/{tab}" for tab in ("play?trait=stealth", "build", "advance", "export")]
    for address in ("/", "/party", "/encounter", "/settings", "/import", "/backup", *tabs):
        page = table.get(address)
        forms = [each for each in page.text.split("<form")[1:] if 'method="post"' in each]
        assert forms
        for form in forms:
            assert form.partition("</form>")[0].count(f'"once" value="{page_id(page)}"') == 1


def test_a_step_counts_once_from_one_page_and_again_from_the_next(table):
    table.begun("exemplar")
    for _ in range(2):
        once = page_id(table.get("/c/hero.toml/build"))
        for _ in range(2):
            sent = table.edit("allocate", key="ratings", row="will", step=1, once=once)
            assert sent.is_success
    assert table.open().sheet.stat("Will").value == 2


def test_a_payment_is_made_once_through_a_restart(table):
    money = table.rolled("traveller").sheet.stat("credits").value
    form = [("do", "pay-in"), ("count", "5"), ("once", page_id(table.get(PLAY)))]
    for _ in range(2):
        answer = respond(Workshop(table.campaign), Request("POST", PLAY, form=form, in_place=True))
    assert b"That was done already." in answer.body
    assert table.open().sheet.stat("credits").value == money - 5


def test_a_download_is_made_afresh_each_time(table):
    table.rolled("dcs")
    form = {"file": "hero.toml", "format": "text", "once": page_id(table.get("/"))}
    table.post("/export", "download", **form)
    table.edit("write", key="name", text="Renamed")
    assert "Renamed" in table.post("/export", "download", **form).text


def test_a_preview_whose_answer_was_lost_is_shown_again_and_not_called_done(table):
    table.rolled("stargate")
    table.post("/party", "end-night", file="hero.toml", points="4")
    table.rolled("traveller", "pilot.toml", career="navy")
    for path, form, shown in (
        ("/party", {"do": "end-night", "file": "hero.toml", "points": "5"}, "A second night"),
        ("/import", {"do": "preview", "text": "Ana Bell 777777 Pilot-1"}, "Add Ana Bell"),
        ("/c/pilot.toml/build", {"do": "rebuild"}, "<dialog"),
    ):
        request = Request("POST", path, form=[*form.items(), ("once", "a")], in_place=True)
        for _ in range(2):
            page = respond(table.workshop, request).body.decode()
            assert shown in page
            assert "done already" not in page
