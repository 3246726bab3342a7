"""The pages are plain functions, which any host can serve at any path."""

import html
import re
from urllib.parse import parse_qsl, urljoin, urlsplit

from rollsheet.web.app import respond
from rollsheet.web.http import Request
from rollsheet.web.workshop import Workshop

BASE = "/games/tuesday"


def test_every_link_stays_beneath_the_base_and_leads_to_a_page(table):
    table.rolled("stargate")
    workshop, waiting, seen = Workshop(table.campaign), [f"{BASE}/"], set()
    while waiting:
        address = urlsplit(here := waiting.pop())
        assert address.path.startswith(f"{BASE}/"), here
        if address.path in seen:
            continue
        seen.add(address.path)
        request = Request(
            "GET", address.path.removeprefix(BASE), parse_qsl(address.query), base=BASE
        )
        response = respond(workshop, request)
        assert response.status == 200 or address.path == f"{BASE}/export", here
        links = re.findall(
            r'\b(?:href|src|action|formaction)="([^"]+)"', response.body.decode("latin-1")
        )
        waiting += [urljoin(here, html.unescape(link)) for link in links]
    assert len(seen) > 18
    sent = respond(workshop, Request("POST", "/", form=[("do", "new")], base=BASE))
    assert sent.headers["Location"].startswith(f"{BASE}/c/")


def test_media_types_are_ours_whatever_the_system_says(table, monkeypatch):
    monkeypatch.setattr("mimetypes.guess_type", lambda *_, **__: ("text/plain", None))
    for name, kind in (("workshop.js", "text/javascript"), ("base.css", "text/css")):
        assert table.get(f"/static/{name}").headers["content-type"].startswith(kind)


def test_a_browser_may_keep_this_runs_styles_and_scripts_but_no_page(table):
    page = table.get("/")
    assets = re.findall(r'<(?:link|script)[^>]* (?:href|src)="([^"]+)"', page.text)
    assert len(assets) > 10
    for address in assets:
        assert "max-age" in table.get(address).headers["cache-control"], address
    query = urlsplit(assets[0]).query
    for address in (f"/?{query}", f"/static/gone.css?{query}", "/static/base.css?started=1"):
        assert table.get(address).headers["cache-control"] == "no-store", address
