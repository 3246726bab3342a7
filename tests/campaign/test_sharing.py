"""`join` takes a table's rules however they were passed on."""

import stat
import zipfile
from pathlib import Path

import pytest

PACK = b'extends = "traveller"\n[skills.tea]\nname = "Tea"\n'
RULES = {"campaign.toml": b'[traveller]\npacks = ["ours.toml"]\n', "packs/ours.toml": PACK}
CLUTTER = {
    "packs/unused.toml": b"not even TOML",
    "packs/._ours.toml": b"\0\5",
    "lee.toml": b'game = "traveller"',
    "old/campaign.toml": b"",
    ".DS_Store": b"\0",
}


def zipped(files, method=zipfile.ZIP_DEFLATED):
    with zipfile.ZipFile("rules.zip", "w") as archive:
        for name, data in files.items():
            archive.writestr(zipfile.ZipInfo(name), data, method)


def unpacked(folder, files):
    for name, data in files.items():
        Path(folder, name).parent.mkdir(parents=True, exist_ok=True)
        Path(folder, name).write_bytes(data)


def held(folder):
    paths = (p for p in Path(folder).rglob("*") if p.is_file() and p.suffix != ".lock")
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in paths}


@pytest.mark.parametrize("outer", ["", "table/", "games/table/", "table\\"])
def test_a_zip_gives_only_what_its_campaign_uses(cli, outer):
    files = {outer + name: data for name, data in (RULES | CLUTTER).items()}
    zipped(files | {"__MACOSX/._campaign.toml": b"\0", "__MACOSX/campaign.toml": b"\0"})
    cli("join rules.zip mine")
    assert held("mine") == RULES


@pytest.mark.parametrize("source", ["sent", "sent/table"])
def test_so_does_an_unpacked_folder(cli, source):
    unpacked("sent/table", RULES | CLUTTER)
    cli(f"join {source} mine")
    assert held("mine") == RULES


def test_a_folder_without_rules_does_not_give_those_of_the_folder_above(cli):
    unpacked("sent", RULES)
    assert "has no campaign.toml" in cli("join sent/packs mine", 2).stderr


def test_two_campaigns_are_not_guessed_between(cli):
    zipped({f"{outer}/{name}": data for outer in "ab" for name, data in RULES.items()})
    assert "several campaigns: a and b" in cli("join rules.zip mine", 2).stderr


def test_a_member_with_no_name_is_passed_over(cli):
    zipped(RULES | {"x": b""})
    with zipfile.ZipFile("rules.zip", "a") as archive:
        archive.getinfo("x").filename = ""
        archive.comment = b"rewrites the directory"
    cli("join rules.zip mine")
    assert held("mine") == RULES


@pytest.mark.parametrize("method", [zipfile.ZIP_LZMA, zipfile.ZIP_BZIP2, zipfile.ZIP_DEFLATED])
def test_a_damaged_member_is_refused(cli, method):
    zipped(RULES, method)
    data = bytearray(Path("rules.zip").read_bytes())
    data[47:60] = b"\xff" * 13
    Path("rules.zip").write_bytes(data)
    assert "is damaged" in cli("join rules.zip mine", 2).stderr
    assert not Path("mine").exists()


def test_a_copy_saved_on_windows_is_the_same_pack(cli):
    saved = {name: b"\xef\xbb\xbf" + data.replace(b"\n", b"\r\n") for name, data in RULES.items()}
    unpacked("mine", saved)
    zipped(RULES)
    assert "already here" in cli("join rules.zip mine").stderr
    assert held("mine") == saved
    Path("ours.toml").write_bytes(PACK)
    cli("roll traveller --pack ours.toml --save mine")


def test_a_replaced_file_goes_to_the_bin_with_its_permissions(cli):
    unpacked("mine", RULES | {"packs/ours.toml": PACK + b"# mine"})
    Path("mine/packs/ours.toml").chmod(0o600)
    mode = stat.S_IMODE(Path("mine/packs/ours.toml").stat().st_mode)
    zipped(RULES)
    cli("join rules.zip mine", 2)
    cli("join rules.zip mine --force")
    (copy,) = Path("mine/bin").iterdir()
    assert (copy.read_bytes(), stat.S_IMODE(copy.stat().st_mode)) == (PACK + b"# mine", mode)
