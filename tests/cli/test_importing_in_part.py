"""`import` with a block that fails, an encoding or a column's meaning."""

import json
from pathlib import Path


def names(result):
    return [json.loads(line)["name"] for line in result.stdout.splitlines()]


def test_a_bad_row_is_reported_and_the_rest_are_saved(cli):
    Path("crew.csv").write_text("Name,UPP\nAl,777777\nBo,77\nCy,888888")
    result = cli("import crew.csv --save crew", status=1)
    assert sorted(each.name for each in Path("crew").glob("*.toml")) == ["al.toml", "cy.toml"]
    assert "Not imported: crew.csv: row 3: a UPP is six digits" in result.stderr
    assert "Imported 2 of 3 characters." in result.stderr


def test_with_no_good_row_nothing_is_saved(cli):
    Path("crew.csv").write_text("Name,UPP\nBo,77")
    assert "row 2" in cli("import traveller crew.csv --save crew", status=2).stderr
    assert not Path("crew").exists()


def test_a_guessed_encoding_is_told_and_another_can_be_named(cli):
    Path("crew.csv").write_bytes("Name,UPP\nŁucja,777777".encode("cp1250"))
    assert "crew.csv was read as Windows-1252" in cli("import crew.csv").stderr
    named = cli("import crew.csv --encoding windows-1250 --format json")
    assert (names(named), named.stderr) == (["Łucja"], "")


def test_a_column_is_given_a_meaning(cli):
    Path("crew.csv").write_text("Nom;Profil\nAl;777777")
    given = "import crew.csv --column Nom=Name --format json --column"
    assert names(cli(f"{given} profil=UPP")) == ["Al"]
    assert "did you mean 'Profil'" in cli(f"{given} Profile=UPP", status=2).stderr


def test_a_semicolon_in_a_reason_costs_an_explained_sheet_no_skill(cli, cli_json):
    cli("roll dark-conspiracy --seed 1 --set name=Ila --save .")
    cli('advance ila.toml --adjust Strength/Archery=+1 --reason "tutor; paid by Oss"')
    cli("show ila.toml --explain -o ila.txt")
    [saved], [imported] = cli_json("show ila.toml"), cli_json("import dark-conspiracy ila.txt")
    assert imported["skills"] == saved["skills"]
