from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import PackError, Problem
from duelkit.packs.read.lookup import NoSuchPack, open_pack
from duelkit.support.wording import counted

MOST_OF_A_KIND, EXAMPLES = 10, 5


def _warn(warnings: dict[str, list[Problem]], every_one: bool) -> None:
    shown = {
        kind: found if every_one or len(found) <= MOST_OF_A_KIND else found[:EXAMPLES]
        for kind, found in warnings.items()
    }
    for warning in sorted(chain(*shown.values()), key=lambda problem: (problem.file, problem.line)):
        common.say(f"warning: {warning}")
    for kind, found in warnings.items():
        if left_out := len(found) - len(shown[kind]):
            common.say(f"warning: and {left_out:,} more {kind}; --all lists them")


def command(
    pack: common.PackArgument,
    every_one: Annotated[bool, typer.Option("--all", help="List every warning, however many are alike.")] = False,
    allow_code: common.CodeOption = False,
) -> None:
    """Find every mistake in a pack, and warn of what looks unmeant. Exit 1 if there is a mistake."""
    from duelkit.workshop.checking import checked
    from duelkit.workshop.lint.definitions import warnings_for

    documents = None
    try:
        game = checked(documents := open_pack(pack), allow_code)
    except NoSuchPack:
        raise
    except PackError as error:
        _warn({"": documents.doubts if documents else []}, every_one=True)
        common.complain(f"{error}\n{counted(len(error.problems), 'problem')} found.")
        raise typer.Exit(1) from None
    if not game.bundled and not Path(pack).exists():
        common.say(f"Checking {game.source.location}")
    if (base := documents.base) and not base.bundled:
        common.say(f"It extends {base.source.location}")
    warnings = warnings_for(game, documents, common.decode)
    _warn(warnings, every_one)
    total = sum(map(len, warnings.values()))
    counts = (counted(len(getattr(game, f"{kind}s")), kind) for kind in ("unit", "action", "trait", "scenario"))
    common.say(
        f"{game.name}: no problems in {', '.join(counts)}" + (f"; {counted(total, 'warning')}." if total else ".")
    )
