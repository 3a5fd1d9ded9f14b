from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import common
from duelkit.engine.base.errors import DuelkitError, unknown
from duelkit.packs import installed_games, load
from duelkit.support.shell_words import command_line


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    model: Annotated[str | None, typer.Option("--from", metavar="PACK", help="Start from a copy of this pack.")] = None,
    allow_code: common.CodeOption = False,
    template: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start from a whole game: rpg, deck or catcher.")
    ] = None,
) -> None:
    """Start a game of your own."""
    from duelkit.workshop.copying import TEMPLATES, new_pack

    if template is not None and model is not None:
        raise DuelkitError("give --template or --from, but not both")
    if template is not None and template.lower() not in TEMPLATES:
        raise DuelkitError(unknown("template", template, TEMPLATES))
    origin = model if template is None else TEMPLATES[template.lower()]
    for doubt in new_pack(folder, None if origin is None else load(origin, allow_code)):
        common.complain(f"warning: {doubt}")
    name = f"./{folder}" if str(folder) in installed_games() else str(folder)  # or it would mean the bundled game
    steps = [
        (["play", name], "play it; add --text for the terminal"),
        (["battle", name, "--watch"], "edit its .toml files, and see each change as you save"),
        (["balance", name], "find out whether it is fair"),
    ]
    common.say(f"Made {folder}. Next:")
    commands = [command_line("duelkit", *words) for words, _ in steps]
    for line, (_, purpose) in zip(commands, steps, strict=True):
        common.say(f"  {line:<{max(map(len, commands))}}  # {purpose}")
