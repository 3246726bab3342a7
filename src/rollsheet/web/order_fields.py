"""The settings of an order, which `--set` takes in the terminal, as the fields of a form."""

from collections.abc import Mapping
from typing import NamedTuple

from rollsheet.core.order import Setting
from rollsheet.core.sheet import show
from rollsheet.web.visit import Visit


class SettingField(NamedTuple):
    """One setting, and what the form last sent for it."""

    name: str
    setting: Setting
    value: str

    @property
    def key(self) -> str:
        """The field's name in the form."""
        return f"set.{self.name}"

    @property
    def label(self) -> str:
        """Its name in words."""
        return self.name.replace("-", " ").capitalize()

    @property
    def is_menu(self) -> bool:
        """Whether it is picked from a list, and not typed."""
        return isinstance(self.setting.values, Mapping)

    @property
    def bounds(self) -> str | None:
        """The range of a number, to show in its empty box."""
        values = self.setting.values
        if isinstance(values, range) and values:
            return f"{values[0]} to {show(values[-1])}"
        return None


def setting_fields(visit: Visit, settings: Mapping[str, Setting]) -> list[SettingField]:
    """A field for each of these settings."""
    return [SettingField(name, each, visit.text(f"set.{name}")) for name, each in settings.items()]
