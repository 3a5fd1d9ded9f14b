"""Checks for the optional libraries that only some commands need."""

from importlib.util import find_spec

from duelkit.engine.base.errors import DuelkitError

# The modules that each extra in pyproject.toml installs.
_MODULES_BY_EXTRA = {
    "report": ("jinja2", "matplotlib"),
    "sheets": ("openpyxl",),
    "cluster": ("distributed",),
    "rl": ("pettingzoo", "gymnasium"),
}


class MissingExtra(DuelkitError, ImportError):
    """An optional library is not installed. The message says how to install it."""


def require_extra(extra: str, purpose: str) -> None:
    """Raise `MissingExtra` unless the extra is installed. `purpose` names what needs it, and opens the message."""
    if any(find_spec(module) is None for module in _MODULES_BY_EXTRA[extra]):
        raise MissingExtra(f'{purpose} needs the {extra} extra: pip install "duelkit[{extra}]"')
