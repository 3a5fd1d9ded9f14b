"""The arguments and options that several commands share, and the parsing of their values."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from duelkit.engine.base.errors import DuelkitError, unknown_name_message
from duelkit.packs import Pack
from duelkit.packs.assets.locales import available_languages, base_language
from duelkit.packs.presentation import language_code

PackArgument = Annotated[str, typer.Argument(metavar="PACK", help="A pack's name, its folder, or a bundle.")]
ScenarioArgument = Annotated[
    str | None, typer.Argument(metavar="[SCENARIO]", help="Or a place of the campaign. Default: the pack's own.")
]
TeamOption = Annotated[str, typer.Option(metavar="UNIT,..", help="Put these in the first side's first places.")]
FoesOption = Annotated[
    str, typer.Option(metavar="UNIT,..", help="And these in the second's. With --team and no scenario: a plain duel.")
]
TextOption = Annotated[bool, typer.Option("--text", help="Play in the terminal.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
SeedOption = Annotated[int | None, typer.Option(help="The same seed and choices give the same game.")]
AgentsOption = Annotated[
    str,
    typer.Option(
        metavar="A,B,..",
        help="One a seat: human, first, random, habit, erratic, greedy, planner, search[:N] or module:Class. "
        "Orders may follow, as in greedy+poison@new-potion.",
    ),
]
CodeOption = Annotated[bool, typer.Option("--allow-code", help="Run the pack's plugin.py. Only if you trust it.")]
LanguageOption = Annotated[
    str, typer.Option(metavar="LANG", help="Such as es. Default: the setting, or the game's own.")
]


def parse_list(text: str) -> tuple[str, ...]:
    """Split an option's value at its commas. An empty value has no items."""
    if not text:
        return ()
    return tuple(item.strip() for item in text.split(","))


def parse_agents(text: str) -> list[str]:
    """Split the value of `--agents` into names.

    If one may be a user's own `module:Class`, the current folder is made importable, as that is where it usually is.
    """
    names = list(parse_list(text))
    if any(":" in name for name in names):
        current_folder = str(Path.cwd())
        if current_folder not in sys.path:
            sys.path.append(current_folder)
    return names


def parse_language(text: str) -> str:
    """Return a language code in gettext's spelling. Raises `DuelkitError` if the text is no such code."""
    try:
        return language_code(text)
    except ValueError as error:
        raise DuelkitError(str(error)) from None


def parse_available_language(text: str, pack: Pack) -> str:
    """Parse a language code, and raise `DuelkitError` unless the pack can be shown in that language."""
    code = parse_language(text)
    available = dict.fromkeys([*available_languages(pack), pack.language])
    if code not in available and base_language(code) not in available:
        raise DuelkitError(f"{unknown_name_message('language', code, available)}. `duelkit translate` starts a new one")
    return code
