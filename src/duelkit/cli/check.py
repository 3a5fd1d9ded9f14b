import typer

from duelkit.cli import common
from duelkit.engine.errors import PackError, RuleError
from duelkit.packs import load
from duelkit.packs.finding import NoSuchPack


def command(pack: common.PackArgument, allow_code: common.CodeOption = False) -> None:
    """Find every mistake in a pack. Exit 1 if there is one."""
    try:
        game = load(pack, allow_code)
        for scenario in game.scenarios:
            game.battle(scenario)
    except NoSuchPack:
        raise
    except PackError as error:
        common.complain(f"{error}\n{len(error.problems)} problem{'s' * (len(error.problems) != 1)} found.")
        raise typer.Exit(1) from None
    except RuleError as error:
        common.complain(str(error))
        raise typer.Exit(1) from None
    counts = (f"{len(getattr(game, table))} {table}" for table in ("units", "actions", "traits", "scenarios"))
    print(f"{game.name}: no problems in {', '.join(counts)}.")
