from duelkit.cli import common
from duelkit.packs import load


def command(
    pack: common.PackArgument,
    text: common.TextOption = False,
    seed: common.SeedOption = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Play a whole game, from its title screen."""
    from duelkit.ui.flows.game import game_for

    game = load(pack, allow_code)
    common.present(lambda session: game_for(game, seed, session), text)
