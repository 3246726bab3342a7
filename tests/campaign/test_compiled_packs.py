"""A shipped pack that is kept ready is the pack that its files give, and is never stale."""

import pickle

import pytest

from rollsheet.campaign import packs
from rollsheet.campaign.compiled_packs import kept_at
from rollsheet.core.pack import Pack
from rollsheet.games import SHIPPED, find_game


@pytest.fixture
def kept(tmp_path):
    """Gives the title of a pack that is built from `title.txt`, and counts the builds."""
    (tmp_path / "pack").mkdir()
    (source := tmp_path / "pack" / "title.txt").write_text("First")

    def build():
        title.builds += 1
        return Pack(title=source.read_text())

    def title(path=tmp_path / "__pycache__" / "pack.pickle"):
        return kept_at(path, [tmp_path], build).title

    title.builds, title.source = 0, source
    return title


def test_it_is_built_once_and_again_when_a_source_changes_or_is_added(kept):
    assert (kept(), kept(), kept.builds) == ("First", "First", 1)
    kept.source.write_text("Second")
    assert (kept(), kept(), kept.builds) == ("Second", "Second", 2)
    kept.source.with_name("more.toml").touch()
    assert (kept(), kept.builds) == ("Second", 3)


def test_a_damaged_copy_is_built_again(kept, tmp_path):
    kept()
    copy = tmp_path / "__pycache__" / "pack.pickle"
    copy.write_bytes(copy.read_bytes()[:-20])
    assert (kept(), kept(), kept.builds) == ("First", "First", 2)


def test_a_folder_that_cannot_be_written_is_no_error(kept):
    assert kept(kept.source / "pack.pickle") == "First"


@pytest.mark.parametrize("game", SHIPPED)
def test_a_copy_has_all_that_the_files_give(game):
    built = packs._build.__wrapped__(find_game(game), (), ())
    copy = pickle.loads(pickle.dumps(built))
    assert copy.model_dump() == built.model_dump()
    assert copy.model_fields_set == built.model_fields_set
