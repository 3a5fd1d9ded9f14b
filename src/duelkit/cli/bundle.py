from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import common
from duelkit.packs import load
from duelkit.packs.read.sources import BUNDLE_SUFFIX
from duelkit.support.shell_words import command_line
from duelkit.support.wording import counted


def command(
    pack: common.PackArgument,
    output: Annotated[
        Path | None, typer.Option("-o", "--output", metavar="FILE", help=f"Default: NAME{BUNDLE_SUFFIX}, here.")
    ] = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Make one file to hand to a friend. It is accepted wherever a pack is."""
    from duelkit.workshop.copying import write_bundle

    game = load(pack, allow_code)
    file = output or Path(f"{game.id}{BUNDLE_SUFFIX}")
    count = write_bundle(game, file)
    play = command_line("duelkit", "play", str(file), *(["--allow-code"] if game.scripts else []))
    common.say(f"Wrote {file} with {counted(count, 'file')}. To play it: {play}")
