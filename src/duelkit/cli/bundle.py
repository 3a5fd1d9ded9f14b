"""`duelkit bundle`: packs a game into one file."""

from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import options
from duelkit.cli.output import print_line
from duelkit.packs import load
from duelkit.packs.read.sources import BUNDLE_SUFFIX
from duelkit.support.shell_words import quote_command
from duelkit.support.wording import format_count


def command(
    pack_name: options.PackArgument,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help=f"Default: NAME{BUNDLE_SUFFIX}, here.")
    ] = None,
    allow_code: options.CodeOption = False,
) -> None:
    """Make one file to hand to a friend. It is accepted wherever a pack is."""
    from duelkit.workshop.copying import write_bundle

    pack = load(pack_name, allow_code=allow_code)
    file = output or Path(f"{pack.id}{BUNDLE_SUFFIX}")
    file_count = write_bundle(pack, file)
    play_command = ["duelkit", "play", str(file)]
    if pack.has_code:
        play_command.append("--allow-code")
    print_line(f"Wrote {file} with {format_count(file_count, 'file')}. To play it: {quote_command(*play_command)}")
