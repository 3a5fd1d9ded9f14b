"""Libraries that only some commands need."""

from importlib.util import find_spec

from duelkit.engine.base.errors import DuelkitError

_MODULES = {
    "report": ("jinja2", "matplotlib"),
    "sheets": ("openpyxl",),
    "cluster": ("distributed",),
    "rl": ("pettingzoo", "gymnasium"),
}


class MissingExtra(DuelkitError, ImportError):
    pass


def require(extra: str, purpose: str) -> None:
    if any(find_spec(module) is None for module in _MODULES[extra]):
        raise MissingExtra(f'{purpose} needs the {extra} extra: pip install "duelkit[{extra}]"')
