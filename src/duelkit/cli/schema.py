"""`duelkit schema`: prints the JSON Schema of a pack's files."""

import json
from typing import Annotated

import typer

from duelkit.cli import options
from duelkit.packs import load


def command(
    pack_name: Annotated[
        str | None, typer.Argument(metavar="[PACK]", help="Include this pack's own fields and tables.")
    ] = None,
    allow_code: options.CodeOption = False,
) -> None:
    """Print the JSON Schema of a pack's files, which gives editors completion."""
    from duelkit.workshop.schema import pack_schema

    pack = load(pack_name, allow_code=allow_code) if pack_name else None
    print(json.dumps(pack_schema(pack), indent=1))
