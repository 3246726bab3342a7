import io
import zipfile

import pytest

import rollsheet
from rollsheet.campaign.backup import backup, restore
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.roster import Roster
from rollsheet.core.errors import BadInput
from rollsheet.editor.building import Write
from rollsheet.editor.editor import Editor


def campaign_with_kim(folder, seed=1):
    campaign = Campaign(folder)
    campaign.add(rollsheet.roll("stargate", seed=seed, settings={"name": "Kim"}))
    return campaign


def files_in(folder):
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def test_everything_goes_but_locks_and_seats(tmp_path):
    campaign = campaign_with_kim(tmp_path / "a")
    for name in ("table/seats.toml", "table/encounter.toml", "kim.jpg", "npcs/notes.md"):
        (campaign.folder / name).parent.mkdir(exist_ok=True)
        (campaign.folder / name).write_text("# " + name)
    data = backup(campaign)
    wanted = files_in(campaign.folder)
    del wanted["table/seats.toml"]
    assert sorted(zipfile.ZipFile(io.BytesIO(data)).namelist()) == sorted(wanted)
    restore(Campaign(tmp_path / "b"), data, "it")
    assert files_in(tmp_path / "b") == wanted


def test_taking_one_back_loses_nothing_and_does_it_once(tmp_path):
    campaign = campaign_with_kim(tmp_path)
    (tmp_path / "campaign.toml").write_text("# old\n")
    data = backup(campaign)
    Editor().do(campaign.open(tmp_path / "kim.toml"), Write("notes", "Newer"))
    (tmp_path / "campaign.toml").write_text("# new\n")
    before = files_in(tmp_path)
    restore(campaign, data, "it")
    after = files_in(tmp_path)
    assert after["kim.toml"] == before["kim.toml"]
    assert after["campaign.toml"] == b"# old\n"
    assert list(files_in(campaign.bin).values()) == [b"# new\n"]
    copies = [(row.path.name, row.copy_of.name) for row in Roster(campaign).rows() if row.copy_of]
    assert copies == [("kim-conflict-copy.toml", "kim.toml")]
    assert restore(campaign, data, "it") == ([], [], [])


def test_a_namesake_from_a_zipped_folder_comes_in_beside(tmp_path):
    ours, theirs = campaign_with_kim(tmp_path / "a"), campaign_with_kim(tmp_path / "b", seed=2)
    data = zipped({f"Tuesday/{name}": data for name, data in files_in(theirs.folder).items()})
    restore(ours, data, "it")
    assert sorted(files_in(ours.folder)) == ["kim-2.toml", "kim.toml"]


@pytest.mark.parametrize(
    ("data", "said"),
    [
        (b"not a zip", "is not a zip file"),
        (zipped({"../kim.toml": ""}), "leads outside"),
        (zipped({"photo.jpg": ""}), "no characters and no rules"),
    ],
)
def test_what_is_no_backup_is_refused(tmp_path, data, said):
    with pytest.raises(BadInput, match=f"it: .*{said}"):
        restore(Campaign(tmp_path / "a"), data, "it")
    assert files_in(tmp_path) == {}


def test_a_file_named_in_capitals_is_known_to_be_here(tmp_path):
    campaign = campaign_with_kim(tmp_path)
    (tmp_path / "kim.toml").rename(tmp_path / "KIM.TOML")
    assert restore(campaign, backup(campaign), "it") == ([], [], [])
    Editor().do(campaign.open(tmp_path / "KIM.TOML"), Write("notes", "Newer"))
    data = backup(campaign)
    Editor().do(campaign.open(tmp_path / "KIM.TOML"), Write("notes", "Newest"))
    assert len(restore(campaign, data, "it").copies) == 1
    assert restore(campaign, data, "it") == ([], [], [])
