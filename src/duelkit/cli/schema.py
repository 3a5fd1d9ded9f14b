import json
from typing import Annotated

import typer

from duelkit.cli import common
from duelkit.packs import load


def command(
    pack: Annotated[
        str | None, typer.Argument(metavar="[PACK]", help="Include this pack's own fields and tables.")
    ] = None,
    allow_code: common.CodeOption = False,
) -> None:
    """Print the JSON Schema of a pack's files, which gives editors completion."""
    from duelkit.workshop.schema import pack_schema

    print(json.dumps(pack_schema(load(pack, allow_code) if pack else None), indent=1))
