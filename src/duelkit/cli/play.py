"""`duelkit play`: plays a whole game."""

from duelkit.cli import options
from duelkit.cli.front_end import run_interactively
from duelkit.cli.media import warn_of_unusable_files
from duelkit.packs import load


def command(
    pack_name: options.PackArgument,
    text_only: options.TextOption = False,
    seed: options.SeedOption = None,
    allow_code: options.CodeOption = False,
    language: options.LanguageOption = "",
) -> None:
    """Play a whole game, from its title screen."""
    from duelkit.ui.flows.game import game_for

    pack = load(pack_name, allow_code=allow_code)
    if language:
        language = options.parse_available_language(language, pack)
    warn_of_unusable_files(pack)
    run_interactively(lambda session: game_for(pack, seed, session), text_only=text_only, language=language)
