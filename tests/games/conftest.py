import pytest


@pytest.fixture
def homebrew(request, tmp_path):
    """Writes a pack that extends the game whose folder the test is in, and gives it as `packs`."""
    game = request.path.parent.name.replace("_", "-")

    def write(text):
        path = tmp_path / "homebrew.toml"
        path.write_text(f'extends = "{game}"\n{text}', encoding="utf-8")
        return [path]

    return write
