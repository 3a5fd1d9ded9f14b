from typing import Annotated

import typer

from duelkit.cli import common
from duelkit.packs import load
from duelkit.support.shell_words import command_line


def command(
    pack: common.PackArgument,
    language: Annotated[str, typer.Argument(metavar="LANG", help="A code, such as es, de or pt_BR.")],
    allow_code: common.CodeOption = False,
) -> None:
    """Write or update locale/LANG.po, with every text that a player sees."""
    from duelkit.workshop.translating import translate

    path, catalogue = translate(load(pack, allow_code), code := common.checked_language(language))
    total = len(catalogue) - len(catalogue.obsolete_entries())
    common.say(f"Wrote {path}: {len(catalogue.translated_entries()):,} of {total:,} texts are translated.")
    common.say(f"Fill in each msgstr, and then try {command_line('duelkit', 'play', pack, '--language', code)}")
