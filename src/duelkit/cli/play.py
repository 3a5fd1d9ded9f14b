from duelkit.cli import common
from duelkit.packs import load


def command(
    pack: common.PackArgument,
    text: common.TextOption = False,
    seed: common.SeedOption = None,
    allow_code: common.CodeOption = False,
    language: common.LanguageOption = "",
) -> None:
    """Play a whole game, from its title screen."""
    from duelkit.ui.flows.game import game_for

    game = load(pack, allow_code)
    language = language and common.checked_language(language, game)
    common.warn_of_files(game)
    common.present(lambda session: game_for(game, seed, session), text, language=language)
