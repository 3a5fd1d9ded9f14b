"""`duelkit translate`: writes or updates a pack's catalogue for one language."""

from typing import Annotated

import typer

from duelkit.cli import options
from duelkit.cli.output import print_line
from duelkit.packs import load
from duelkit.support.shell_words import quote_command


def command(
    pack_name: options.PackArgument,
    language: Annotated[str, typer.Argument(metavar="LANG", help="A code, such as es, de or pt_BR.")],
    allow_code: options.CodeOption = False,
) -> None:
    """Write or update locale/LANG.po, with every text that a player sees."""
    from duelkit.workshop.translating import update_pack_catalogue

    pack = load(pack_name, allow_code=allow_code)
    code = options.parse_language(language)
    path, catalogue = update_pack_catalogue(pack, code)

    translated_count = len(catalogue.translated_entries())
    total_count = len(catalogue) - len(catalogue.obsolete_entries())
    play_command = quote_command("duelkit", "play", pack_name, "--language", code)
    print_line(f"Wrote {path}: {translated_count:,} of {total_count:,} texts are translated.")
    print_line(f"Fill in each msgstr, and then try {play_command}")
