"""`duelkit new`: starts a pack, from the starter game, from a template or from another pack."""

from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import options
from duelkit.cli.output import print_line, print_warning
from duelkit.engine.base.errors import DuelkitError, unknown_name_message
from duelkit.packs import installed_games, load
from duelkit.support.shell_words import quote_command


def command(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="A new or empty folder.")],
    original_name: Annotated[
        str | None, typer.Option("--from", metavar="PACK", help="Start from a copy of this pack.")
    ] = None,
    allow_code: options.CodeOption = False,
    template: Annotated[
        str | None, typer.Option(metavar="NAME", help="Start from a whole game: rpg, deck or catcher.")
    ] = None,
) -> None:
    """Start a game of your own."""
    from duelkit.workshop.copying import new_pack

    if template is not None and original_name is not None:
        raise DuelkitError("give --template or --from, but not both")
    original = None
    if template is not None:
        original = load(_template_folder(template), allow_code=allow_code)
    elif original_name is not None:
        original = load(original_name, allow_code=allow_code)

    encoding_warnings = new_pack(folder, original)
    for warning in encoding_warnings:
        print_warning(warning)
    _print_next_steps(folder)


def _template_folder(name: str) -> Path:
    """Find a template by its name, in any case. Raises `DuelkitError` if there is no such template."""
    from duelkit.workshop.copying import TEMPLATES

    if name.lower() not in TEMPLATES:
        raise DuelkitError(unknown_name_message("template", name, TEMPLATES))
    return TEMPLATES[name.lower()]


def _print_next_steps(folder: Path) -> None:
    """Suggest the commands to try first on a new pack."""
    pack_name = str(folder)
    if pack_name in installed_games():  # the bare name would mean the bundled game
        pack_name = f"./{folder}"
    purposes_by_command = {
        quote_command("duelkit", "play", pack_name): "play it; add --text for the terminal",
        quote_command("duelkit", "battle", pack_name, "--watch"): (
            "edit its .toml files, and see each change as you save"
        ),
        quote_command("duelkit", "balance", pack_name): "find out whether it is fair",
    }
    width = max(len(line) for line in purposes_by_command)
    print_line(f"Made {folder}. Next:")
    for line, purpose in purposes_by_command.items():
        print_line(f"  {line:<{width}}  # {purpose}")
