import io
import shutil
import zipfile
from pathlib import Path

import pytest

import rollsheet
from rollsheet.campaign.backup import backup
from rollsheet.campaign.folder import Campaign
from rollsheet.campaign.purse import read_purse
from rollsheet.campaign.roster import Roster
from rollsheet.campaign.seats import Seats
from rollsheet.core.character import new_id
from rollsheet.core.errors import BadInput
from rollsheet.editor.building import Write
from rollsheet.editor.editor import Editor
from rollsheet.editor.purse import pay_purse
from rollsheet.editor.restoring import plan_to_restore
from rollsheet.editor.trading import Cash
from tests.killing import each_interruption

RELEASED = Path(__file__).parents[1] / "corpus/format-2"


def campaign_with(folder, *names, seed=1):
    campaign = Campaign(folder)
    for name in names:
        campaign.add(rollsheet.roll("stargate", seed=seed, settings={"name": name}))
    return campaign


def do(campaign, file, *commands):
    return Editor().do(campaign.open(campaign.folder / file), *commands)


def use_purse(campaign, file, amount, out=False):
    opened = campaign.open(campaign.folder / file)
    pay_purse(Editor(), campaign.folder, opened, amount, out=out, entry_id=new_id())


def gained(campaign):
    """What each character has gained in play, and what the purse holds."""
    everyone = Roster(campaign, deep=True).characters()
    sums = {each.path.stem: sum(e.money for e in each.character.ledger) for each in everyone}
    return sums, read_purse(campaign.folder).contents.balance("stargate")


def restore(campaign, data, *replacing, **more):
    plan = plan_to_restore(campaign, data, "it", [campaign.folder / n for n in replacing], **more)
    plan.carry_out()
    again = plan_to_restore(campaign, data, "it")
    assert (again.files, again.edited) == ({}, {})
    return plan


def files_in(folder):
    found = (path for path in folder.rglob("[!.]*") if path.is_file())
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in found}


def zipped(files):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w") as archive:
        for name, data in files.items():
            archive.writestr(name, data)
    return buffer.getvalue()


def test_everything_goes_but_locks_and_seats(tmp_path):
    campaign = campaign_with(tmp_path / "a", "Kim")
    Seats(campaign.folder).invite("Ann")
    for name in ("table/encounter.toml", "kim.jpg", "npcs/notes.md"):
        (campaign.folder / name).parent.mkdir(exist_ok=True)
        (campaign.folder / name).write_text("# " + name)
    data = backup(campaign)
    wanted = files_in(campaign.folder)
    del wanted["table/seats.toml"]
    assert sorted(zipfile.ZipFile(io.BytesIO(data)).namelist()) == sorted(wanted)
    restore(Campaign(tmp_path / "b"), data)
    assert files_in(tmp_path / "b") == wanted


def test_a_backup_from_the_last_release_comes_back_whole(tmp_path):
    wanted = files_in(RELEASED)
    del wanted["table/seats.toml"]
    restore(campaign := Campaign(tmp_path), zipped(wanted))
    assert files_in(tmp_path) == wanted
    do(campaign, "stargate-played.toml", Cash("5"), Write("notes", "Since"))
    assert restore(campaign, zipped(wanted)).files == {}


@pytest.mark.parametrize("name", ["Ila", "Ila Voss"])
def test_someone_moved_renamed_and_paid_since_stays_as_she_is(tmp_path, name):
    campaign = campaign_with(tmp_path, "Ila", "Bo")
    data = backup(campaign)
    campaign.move(tmp_path / "ila.toml", campaign.make_folder(tmp_path, "crew"))
    campaign.rename_after_character(
        do(campaign, "crew/ila.toml", Write("name", name), Cash("100")).after
    )
    before = files_in(tmp_path)
    assert restore(campaign, data).unchanged == 2
    assert files_in(tmp_path) == before


def test_what_only_the_backup_has_is_merged_wherever_she_is_now(tmp_path):
    desk = campaign_with(tmp_path / "desk", "Ila")
    restore(laptop := Campaign(tmp_path / "laptop"), backup(desk))
    do(laptop, "ila.toml", Cash("7"))
    desk.move(desk.folder / "ila.toml", desk.make_folder(desk.folder, "crew"))
    before = do(desk, "crew/ila.toml", Cash("100")).after.data
    plan_to_restore(desk, backup(laptop), "it")
    assert gained(desk)[0] == {"ila": 100}
    restore(desk, backup(laptop))
    assert gained(desk)[0] == {"ila": 107}
    assert files_in(desk.folder / "crew/bin") == {"ila.toml": before}


def test_a_clash_is_left_for_a_merge_and_the_rest_is_taken(tmp_path):
    desk = campaign_with(tmp_path / "desk", "Ila")
    restore(laptop := Campaign(tmp_path / "laptop"), backup(desk))
    do(laptop, "ila.toml", Cash("7"), Write("notes", "There"))
    do(desk, "ila.toml", Write("notes", "Here"))
    (updated,) = restore(desk, backup(laptop)).updated
    assert updated.why == "it clashes over Notes"
    rows = {row.character.answers["notes"]: row for row in Roster(desk).characters()}
    assert (rows["There"].copy_of, gained(desk)[0]["ila"]) == (rows["Here"].path, 7)


def test_money_that_was_in_the_purse_does_not_exist_twice(tmp_path):
    campaign = campaign_with(tmp_path, "Ila", "Bo")
    do(campaign, "ila.toml", Cash("1000"))
    use_purse(campaign, "ila.toml", "1000")
    data = backup(campaign)
    use_purse(campaign, "bo.toml", "1000", out=True)
    restore(campaign, data)
    assert gained(campaign) == ({"bo": 1000, "ila": 0}, 0)


def test_payments_made_in_two_places_all_stay(tmp_path):
    desk = campaign_with(tmp_path / "desk", "Ila", "Bo")
    do(desk, "ila.toml", Cash("1000"))
    use_purse(desk, "ila.toml", "500")
    restore(laptop := Campaign(tmp_path / "laptop"), backup(desk))
    use_purse(laptop, "ila.toml", "200")
    use_purse(desk, "bo.toml", "100", out=True)
    assert [each.amount for each in restore(desk, backup(laptop)).payments] == [200]
    assert gained(desk) == ({"bo": 100, "ila": 300}, 600)
    use_purse(laptop, "bo.toml", "700", out=True)
    assert plan_to_restore(desk, backup(laptop), "it").overdraws


def test_someone_deleted_since_comes_back_with_what_they_paid_in_between(tmp_path):
    campaign = campaign_with(tmp_path, "Ila")
    do(campaign, "ila.toml", Cash("1000"))
    data = backup(campaign)
    use_purse(campaign, "ila.toml", "1000")
    campaign.delete(tmp_path / "ila.toml")
    assert restore(campaign, data).added[0].was_binned
    assert gained(campaign) == ({"ila": 0}, 1000)
    assert files_in(campaign.bin) == {}


def test_trades_that_someone_who_comes_back_has_missed_are_listed(tmp_path):
    campaign = campaign_with(tmp_path, "Ila")
    do(campaign, "ila.toml", Cash("1000"))
    use_purse(campaign, "ila.toml", "300")
    data = backup(campaign)
    use_purse(campaign, "ila.toml", "700")
    (tmp_path / "ila.toml").unlink()
    assert restore(campaign, data).added[0].trades_missed == [
        "The party purse: Was given 700 by Ila"
    ]


def test_a_payment_written_and_then_mended_by_hand_is_not_doubled(tmp_path):
    campaign = campaign_with(tmp_path, "Ila")
    (purse := tmp_path / "table/purse.toml").parent.mkdir()
    purse.write_text('[[ledger]]\ngame = "stargate"\namount = 500\n')
    data = backup(campaign)
    purse.write_text(purse.read_text().replace("500", "50"))
    restore(campaign, data)
    assert gained(campaign)[1] == 50


def test_revealed_npcs_are_kept_but_one_hidden_since_stays_hidden(tmp_path):
    campaign = campaign_with(tmp_path / "a", "Spy")
    seats, spy = Seats(campaign.folder), campaign.open(campaign.folder / "spy.toml").character.id
    seats.invite("Ann")
    seats.reveal(spy, True)
    data = backup(campaign)
    restore(Campaign(tmp_path / "b"), data)
    elsewhere = Seats(tmp_path / "b").read()
    assert (elsewhere.revealed, elsewhere.seats) == ((spy,), ())
    seats.reveal(spy, False)
    restore(campaign, data)
    assert (seats.read().revealed, len(seats.read().seats)) == ((), 1)


def test_house_rules_stay_unless_chosen_and_a_sites_always_do(tmp_path):
    campaign = campaign_with(tmp_path, "Kim")
    (rules := tmp_path / "campaign.toml").write_text("# old\n")
    data = backup(campaign)
    rules.write_text("# new\n")
    assert restore(campaign, data).differing == [rules]
    assert restore(campaign, data, "campaign.toml", keep_rules=True).published == [rules]
    assert rules.read_text() == "# new\n"
    restore(campaign, data, "campaign.toml")
    assert (rules.read_text(), list(files_in(campaign.bin).values())) == ("# old\n", [b"# new\n"])


def test_a_folder_that_holds_every_character_is_kept(tmp_path):
    campaign = campaign_with(tmp_path / "a", "Kim")
    campaign.move(campaign.folder / "kim.toml", campaign.make_folder(campaign.folder, "crew"))
    restore(Campaign(tmp_path / "b"), backup(campaign))
    assert list(files_in(tmp_path / "b")) == ["crew/kim.toml"]


def test_a_namesake_from_a_zipped_folder_comes_in_beside(tmp_path):
    ours = campaign_with(tmp_path / "a", "Kim")
    campaign_with(tmp_path / "Tuesday", "Kim", seed=2)
    archive = shutil.make_archive(tmp_path / "it", "zip", tmp_path, "Tuesday")
    restore(ours, Path(archive).read_bytes())
    assert sorted(files_in(ours.folder)) == ["kim-2.toml", "kim.toml"]


def test_two_files_with_one_id_and_two_names_stay_two(tmp_path):
    campaign = campaign_with(tmp_path, "Kim")
    shutil.copy(tmp_path / "kim.toml", tmp_path / "twin.toml")
    do(campaign, "twin.toml", Write("name", "Twin"), Cash("9"))
    data = backup(campaign)
    (tmp_path / "twin.toml").unlink()
    restore(campaign, data)
    assert gained(campaign)[0] == {"kim": 0, "twin": 9}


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
        restore(Campaign(tmp_path / "a"), data)
    assert files_in(tmp_path) == {}


def test_a_file_named_in_capitals_is_known_to_be_here(tmp_path):
    campaign = campaign_with(tmp_path, "Kim")
    (tmp_path / "kim.toml").rename(tmp_path / "KIM.TOML")
    data = backup(campaign)
    do(campaign, "KIM.TOML", Write("notes", "Newer"))
    assert restore(campaign, data).files == {}


def test_a_backup_made_after_a_kill_holds_all_of_a_payment_or_none(tmp_path):
    do(campaign := campaign_with(tmp_path / "a", "Ila"), "ila.toml", Cash("1000"))
    use_purse(campaign, "ila.toml", "1")
    found = []
    for killed in each_interruption(
        campaign.folder, lambda f: use_purse(Campaign(f), "ila.toml", "9")
    ):
        restore(fresh := Campaign(tmp_path / f"fresh-{len(found)}"), backup(Campaign(killed)))
        found.append(gained(fresh))
    assert {(sums["ila"], purse) for sums, purse in found} - {(990, 10)} == {(999, 1)}


def test_taking_one_back_is_all_or_none(tmp_path):
    do(desk := campaign_with(tmp_path / "desk", "Ila"), "ila.toml", Cash("1000"))
    restore(laptop := campaign_with(tmp_path / "laptop", "Bo"), backup(desk))
    use_purse(laptop, "ila.toml", "200")
    data = backup(laptop)
    before, after = ({"ila": 1000}, 0), ({"bo": 0, "ila": 800}, 200)

    def take_back(folder):
        plan_to_restore(Campaign(folder), data, "it").carry_out()

    found = [gained(Campaign(each)) for each in each_interruption(desk.folder, take_back)]
    assert before in found
    assert all(each in (before, after) for each in found)
