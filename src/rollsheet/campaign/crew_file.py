"""A crew in a small file of its own."""

from pathlib import Path

from pydantic import ValidationError

from rollsheet.campaign.toml_files import bad_input, read_toml
from rollsheet.core.pack import Crew


def read_crew(path: Path) -> Crew:
    """The crew in a file that has `[[roles]]`. It is named after the file unless it says."""
    try:
        return Crew.model_validate({"name": path.stem, **read_toml(path)})
    except ValidationError as error:
        raise bad_input(error, Crew).at(path) from None
