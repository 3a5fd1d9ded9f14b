"""Loads a pack more strictly than `load` does, by also looking for the mistakes that would only show in play."""

from duelkit.engine.base.errors import PackError
from duelkit.packs import Pack
from duelkit.packs.loader import build_pack
from duelkit.packs.read.documents import Documents
from duelkit.workshop.lint.runner import find_errors


def build_and_check(documents: Documents, allow_code: bool = False) -> Pack:
    """Build a pack and play a little of it. Raises `PackError` if it does not load, or a rule of it fails."""
    pack = build_pack(documents, allow_code=allow_code)
    if errors := find_errors(pack, documents):
        raise PackError(errors)
    return pack
