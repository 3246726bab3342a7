"""Safe by default: other sites, other folders, large bodies, players' text and bad values."""

import html
import re
import socket
from random import Random

import pytest

from rollsheet.core.errors import BadInput
from rollsheet.games import SHIPPED
from rollsheet.web import character, export, imports, npcs, party, roster, server, settings
from rollsheet.web.http import BODY_BYTES

MARKUP = '"><script>alert(1)</script>{{7*7}}'


def test_a_foreign_host_is_refused(table):
    assert table.get("/", headers={"Host": "other.example"}).status_code == 400
    assert table.get("/", headers={"Host": "127.0.0.1:8266"}).status_code == 200


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "http://other.example"},
        {"Origin": "http://localhost:9"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Dest": "document"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_a_post_from_another_site_is_refused(table, headers):
    assert table.client.post("/", data={"do": "new"}, headers=headers).status_code == 403
    assert table.files() == []


def test_another_site_may_link_to_a_page_but_not_embed_one(table):
    foreign = {"Sec-Fetch-Site": "cross-site"}
    assert table.get("/", headers={**foreign, "Sec-Fetch-Dest": "document"}).status_code == 200
    assert table.get("/", headers={**foreign, "Sec-Fetch-Dest": "script"}).status_code == 403
    policy = table.get("/").headers["Content-Security-Policy"]
    assert "default-src 'none'" in policy
    assert "frame-ancestors 'none'" in policy
    assert "unsafe" not in policy


def test_a_body_past_the_limit_is_refused(table):
    assert table.post("/import", "preview", text="x" * BODY_BYTES).status_code == 413


@pytest.mark.parametrize(
    "name", ["../secret.toml", "..\\secret.toml", "link.toml", "campaign.toml"]
)
def test_no_request_reaches_outside_the_folder(table, name):
    table.rolled("traveller", name="Top Secret")
    secret = (table.folder / "hero.toml").rename(table.folder.parent / "secret.toml")
    (table.folder / "link.toml").symlink_to(secret)
    table.house_rules("")
    quoted = name.replace("/", "%2F").replace("\\", "%5C")
    answers = [table.get(f"/c/{quoted}{tab}") for tab in ("", "/file")]
    answers += [
        table.post("/", do, file=name, text="x") for do in ("delete", "duplicate", "rename")
    ]
    answers += [
        table.post("/bin", "restore", file=name),
        table.post("/export", "download", file=name),
    ]
    answers += [table.get("/odds/sample", params={"of": "age", "change.a": name})]
    for answer in answers:
        assert answer.status_code in (400, 404)
        assert "Top Secret" not in answer.text
    assert secret.exists()
    assert table.files() == ["campaign.toml", "link.toml"]


def test_rules_above_the_folder_are_read_but_never_written(table, tmp_path):
    above = tmp_path / "campaign.toml"
    above.write_text("[traveller]\nmax-terms = 4\n", encoding="utf-8")
    inner = type(table)(table.folder)
    version = re.search(r'name="version" value="(\w+)"', inner.get("/settings").text)[1]
    answer = inner.post("/settings", "save", version=version, **{"option.max-terms": "5"})
    assert "open the workshop there" in answer.text
    assert "max-terms = 4" in above.read_text(encoding="utf-8")


@pytest.mark.parametrize("game", SHIPPED)
def test_players_text_stays_text(table, game):
    table.rolled(game, name=MARKUP, player=MARKUP, tags=MARKUP)
    for question in table.open().now.questions:
        if question.kind == "text" and not question.key.startswith(("term", "period")):
            table.edit("write", key=question.key, text=MARKUP)
    table.edit("adjust", kind="gear", trait=MARKUP, amount=1, reason=MARKUP)
    for address in (
        "/",
        "/party",
        "/c/hero.toml",
        "/c/hero.toml/build",
        "/c/hero.toml/advance",
        "/export?file=hero.toml",
    ):
        page = table.get(address).text
        assert MARKUP in html.unescape(page)
        assert "<script>" not in page
    named = table.post("/export", "download", file="hero.toml", format="text")
    assert re.fullmatch(
        r"attachment; filename\*=UTF-8''[\w.%-]+", named.headers["Content-Disposition"]
    )


FIELDS = """
at open find all quote row step own remove value choice dice text role player tags kind target
amount quality date reason trait price entry problem new keep game file format paper layout
shown add cards once again on
carried seed crew require set.age card points tag code of change.b pack option.budget
"""
VALUES = ["", "0", "1", "-1", "3 4", "9999", "1" * 5000, "2D", "a/b", "\x00", "²", "x.toml", "🎲\n"]


@pytest.mark.parametrize("game", SHIPPED)
def test_bad_values_get_a_message_and_never_a_fault(table, game):
    rng = Random(game)
    table.rolled(game)
    start = table.open()
    posts = [("/c/hero.toml", do) for do in character.ACTIONS]
    for address, module in {"/export": export, "/import": imports, "/npcs": npcs}.items():
        posts += [(address, do) for do in module.ACTIONS]
    posts += [("/party", do) for do in party.ACTIONS] + [
        ("/settings", do) for do in settings.ACTIONS
    ]
    posts += [("/", do) for do in roster.ACTIONS] + [("/odds", ""), ("/odds/sample", "")]
    for address, do in posts:
        start.path.write_bytes(start.data)
        fields = {name: rng.choice(VALUES) for name in FIELDS.split() if rng.random() < 0.4}
        fields |= {"key": rng.choice(start.now.questions).key}
        fields |= {"samples": "2", "count": "1"}
        tab = rng.choice(["", "/advance"]) if address.startswith("/c/") else ""
        answer = (
            table.post(address + tab, do, **fields) if do else table.get(address, params=fields)
        )
        assert answer.status_code in (200, 400, 404, 409)
        assert answer.status_code == 200 or re.search(r'role="alert">\s*<p>\s*[^\s<]', answer.text)


def test_a_busy_port_is_named_or_passed_over(monkeypatch, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as busy:
        port = busy.getsockname()[1]
        with pytest.raises(BadInput, match=f"port {port}: is busy"):
            server.serve(tmp_path, port, open_browser=False)
        monkeypatch.setattr(server, "FIRST_PORT", port)
        with server.listen(None) as listener:
            host, taken = listener.getsockname()
    assert host == "127.0.0.1"
    assert taken > port
