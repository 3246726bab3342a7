"""A character that is remembered from its last save is the one that its file would give."""

import pytest

import rollsheet
from rollsheet.campaign.folder import Campaign
from rollsheet.editor import playing, trading
from rollsheet.editor.building import Describe, Write
from rollsheet.editor.editor import Editor, Undo
from rollsheet.games import SHIPPED

COMMANDS = (
    Write("notes", " Owes\r\nthe Duke {{name}} "),
    playing.SetCondition("Prone"),
    playing.SetCounter("Luck", "0"),
    Describe("pc", "Ann", "crew, Crew"),
    trading.Gain("Rope", "2", "0", {"kg": "400", "ranges": "1/2/3"}),
    playing.PutDown("rope"),
    Undo(),
    playing.LifeEvent("contact", "The Duke", reason="A creditor"),
    playing.SetCondition("Prone", on=False),
)


@pytest.mark.parametrize("game", SHIPPED)
def test_after_each_save(tmp_path, game):
    campaign = Campaign(tmp_path)
    path, editor = campaign.add(rollsheet.roll(game, seed=2)), Editor(on_saving=campaign.remember)
    hurts = campaign.open(path).play().hurt_by
    for command in (*COMMANDS, *[playing.Hurt("4"), playing.Heal("all")] * bool(hurts)):
        saved = editor.do(campaign.open(path, showing=True), command).after
        remembered, read = campaign.open(path, showing=True), Campaign(tmp_path).open(path)
        assert remembered is saved
        assert (remembered.character, remembered.version) == (read.character, read.version)
        assert rollsheet.as_dict(remembered.sheet) == rollsheet.as_dict(read.sheet)


def test_a_change_of_pack_is_noticed(tmp_path):
    (tmp_path / "packs").mkdir()
    (pack := tmp_path / "packs" / "ours.toml").write_text('extends = "dcs"\n', "utf-8")
    (tmp_path / "campaign.toml").write_text('[dcs]\npacks = ["ours.toml"]\n', "utf-8")
    campaign = Campaign(tmp_path)
    path = campaign.add(rollsheet.roll(campaign.table.for_new("dcs"), seed=2))
    assert not campaign.open(path, showing=True).changes
    pack.write_text('extends = "dcs"\n[derived.guard]\nname = "Guard"\nplus = 3\n', "utf-8")
    assert campaign.open(path, showing=True).changes
    pack.unlink()
    assert campaign.open(path, showing=True).trouble
