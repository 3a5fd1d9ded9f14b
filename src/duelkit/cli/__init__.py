"""The `duelkit` command: one small module a subcommand."""

import io
import os
import sys
from importlib import metadata
from typing import Annotated

import typer

from duelkit.cli import (
    balance,
    battle,
    bundle,
    calc,
    check,
    compare,
    listing,
    new,
    play,
    replay,
    schema,
    simulate,
    spreadsheets,
    tournament,
    translate,
    tune,
    web,
)
from duelkit.cli.common import CodeOption, TextOption, complain, present
from duelkit.engine.base.errors import DuelkitError

app = typer.Typer(
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"]},
)
app.command("play")(play.command)
app.command("battle")(battle.command)
app.command("replay")(replay.command)
app.command("list")(listing.command)
app.command("calc")(calc.command)
app.command("simulate")(simulate.command)
app.command("balance")(balance.command)
app.command("compare")(compare.command)
app.command("tune")(tune.command)
app.command("tournament")(tournament.command)
app.command("new")(new.command)
app.command("check")(check.command)
app.command("schema")(schema.command)
app.command("bundle")(bundle.command)
app.command("translate")(translate.command)
app.command("web")(web.command)
app.command("export")(spreadsheets.export_command)
app.command("import")(spreadsheets.import_command)


@app.callback(invoke_without_command=True)
def arcade(
    context: typer.Context,
    text: TextOption = False,
    allow_code: CodeOption = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Turn-based battle games: play them, write them as data, and measure them. With no command: the arcade."""
    if version:
        print(f"duelkit {metadata.version('duelkit')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        from duelkit.ui.flows.arcade import Arcade

        present(lambda session: Arcade(session, allow_code), text)
    elif text or allow_code:
        raise DuelkitError(
            f"put {'--text' if text else '--allow-code'} after the command `{context.invoked_subcommand}`"
        )


def main() -> None:
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name that the locale cannot hold is no reason to stop
    try:
        app(prog_name="duelkit")
    except DuelkitError as error:
        complain(str(error))
        sys.exit(2)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())  # or Python complains again as it exits
