"""Every mistake that `check` finds: those that stop a pack from loading, and those that wait for play."""

from duelkit.engine.base.errors import PackError
from duelkit.packs import Pack
from duelkit.packs.loader import build
from duelkit.packs.read.documents import Documents
from duelkit.workshop.lint.formula_cycles import self_feeding
from duelkit.workshop.lint.random_walks import failures_in_scenes
from duelkit.workshop.lint.smoke_test import failures_in_play


def checked(documents: Documents, allow_code: bool = False) -> Pack:
    """Raises `PackError`."""
    pack = build(documents, allow_code)
    if problems := [*self_feeding(pack.rules), *(failures_in_play(pack) or failures_in_scenes(pack.world))]:
        raise PackError(map(documents.located, problems))
    return pack
