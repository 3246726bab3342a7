import html
import re
import shutil
from pathlib import Path

OLD = Path(__file__).parents[1] / "corpus/format-1/stargate-veteran.toml"


def hidden(page):
    found = re.findall(r'<input type="hidden" name="(\w+)" value="([^"]*)"', page.text)
    return {name: html.unescape(value) for name, value in found if name not in ("do", "once")}


def award(table, amount, file="hero.toml"):
    table.edit("grant", "/advance", file=file, kind="award", amount=amount)


def returning(table):
    """The file of a hero who claims 50 points, while the referee's copy has gained 3."""
    table.rolled("stargate")
    (table.folder / "home.toml").write_bytes(table.get("/c/hero.toml/send").content)
    award(table, 50, "home.toml")
    data = (table.folder / "home.toml").read_bytes()
    (table.folder / "home.toml").unlink()
    award(table, 3)
    return data


def amounts(table, file="hero.toml"):
    return [entry.amount for entry in table.open(file).character.ledger]


def test_a_returning_file_is_previewed_then_merged_once(table):
    preview = table.post("/import", "inspect", files={"upload": ("x.toml", returning(table))})
    assert "their own claim" in preview.text
    assert amounts(table) == [3]
    for _ in range(2):
        assert table.post("/import", "merge", **hidden(preview)).status_code == 200
    assert (table.files(), table.files("bin"), amounts(table)) == (
        ["hero.toml"],
        ["hero.toml"],
        [3, 50],
    )


def test_a_claim_can_be_left_out(table):
    preview = table.post("/import", "inspect", files={"upload": ("x.toml", returning(table))})
    choice = re.search(r'name="(take\.entry\.\w+)"', preview.text)[1]
    table.post("/import", "merge", **hidden(preview), **{choice: "ours"})
    assert amounts(table) == [3]


def test_a_preview_that_is_out_of_date_is_shown_again(table):
    preview = table.post("/import", "inspect", files={"upload": ("x.toml", returning(table))})
    award(table, 4)
    again = table.post("/import", "merge", **hidden(preview))
    assert (again.status_code, amounts(table)) == (409, [3, 4])
    table.post("/import", "merge", **hidden(again))
    assert amounts(table) == [3, 4, 50]


def test_a_conflict_copy_is_merged_from_the_roster(table):
    (table.folder / "hero (conflicted copy).toml").write_bytes(returning(table))
    roster = hidden(table.get("/"))
    preview = table.post("/import", "compare", copy=roster["copy"], into=roster["into"])
    table.post("/import", "merge", **hidden(preview))
    assert (table.files(), len(table.files("bin")), amounts(table)) == (["hero.toml"], 2, [3, 50])


def test_a_file_with_no_id_is_asked_about(table):
    shutil.copy(OLD, table.folder / "hero.toml")
    before = amounts(table)
    award(table, 3)
    asked = table.post("/import", "inspect", files={"upload": ("x.toml", OLD.read_bytes())})
    assert '<option value="hero.toml">' in asked.text
    preview = table.post("/import", "compare", **hidden(asked), into="hero.toml")
    table.post("/import", "merge", **hidden(preview))
    assert (table.files(), amounts(table)) == (["hero.toml"], [*before, 3])


def test_a_link_opens_and_a_cut_one_is_refused(table):
    table.rolled("dcs")
    page = table.get("/c/hero.toml/link?site=https://example.org/t/")
    link = re.search(r'readonly value="(https://example.org/t/#character=[^"]+)"', page.text)[1]
    assert "Nothing that hero.toml lacks" in table.post("/import", "follow", link=link).text
    assert "cut short" in table.post("/import", "follow", link=link[:-20]).text


def test_pasting_a_post_twice_warns_and_unticks(table, cli):
    text = "Ana Bell 777777 Age 22\nPilot-1"
    saving = f'import traveller - --save "{table.folder}"'
    assert "duplicate" not in cli(saving, stdin=text).stderr
    page = table.post("/import", "preview", text=text + "\n\nBo Cole 888888 Age 26").text
    assert page.count("on the roster already, in ana-bell.toml") == 1
    assert ["checked" in box for box in re.findall(r'<input[^>]*name="add"[^>]*>', page)] == [0, 1]
    assert "Ana Bell: seems to be a duplicate" in cli(saving, stdin=text).stderr
