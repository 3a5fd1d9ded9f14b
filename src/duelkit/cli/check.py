from pathlib import Path

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import PackError, RuleError
from duelkit.packs.finding import NoSuchPack, open_pack
from duelkit.packs.loader import build
from duelkit.wording import counted


def command(pack: common.PackArgument, allow_code: common.CodeOption = False) -> None:
    """Find every mistake in a pack, and warn of what looks unmeant. Exit 1 if there is a mistake."""
    from duelkit.workshop.advice import warnings_for

    try:
        game = build(documents := open_pack(pack), allow_code)
        for scenario in game.scenarios:
            game.battle(scenario)
    except NoSuchPack:
        raise
    except PackError as error:
        common.complain(f"{error}\n{counted(len(error.problems), 'problem')} found.")
        raise typer.Exit(1) from None
    except RuleError as error:
        common.complain(str(error))
        raise typer.Exit(1) from None
    if not game.bundled and not Path(pack).exists():
        common.say(f"Checking {game.source.location}")
    if (base := documents.base) and not base.bundled:
        common.say(f"It extends {base.source.location}")
    warnings = warnings_for(game, documents)
    for warning in warnings:
        common.say(f"warning: {warning}")
    counts = (counted(len(getattr(game, f"{kind}s")), kind) for kind in ("unit", "action", "trait", "scenario"))
    common.say(
        f"{game.name}: no problems in {', '.join(counts)}"
        + (f"; {counted(len(warnings), 'warning')}." if warnings else ".")
    )
