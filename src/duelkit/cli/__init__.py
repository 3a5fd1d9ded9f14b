"""The `duelkit` command. Each subcommand is a module with a `command` function, whose docstring is its `--help`.

Every module here is imported at start-up. So a command imports what is slow and its own, such as the lab, inside
its function.
"""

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
from duelkit.cli.front_end import run_interactively
from duelkit.cli.options import CodeOption, TextOption
from duelkit.cli.output import ExitStatus, print_error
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
    text_only: TextOption = False,
    allow_code: CodeOption = False,
    version: Annotated[bool, typer.Option("--version", help="Print the version.")] = False,
) -> None:
    """Turn-based battle games: play them, write them as data, and measure them. With no command: the arcade."""
    if version:
        print(f"duelkit {metadata.version('duelkit')}")
        raise typer.Exit
    subcommand = context.invoked_subcommand
    if subcommand is None:
        from duelkit.ui.flows.arcade import Arcade

        run_interactively(lambda session: Arcade(session, allow_code), text_only=text_only)
    elif text_only:
        raise DuelkitError(f"put --text after the command `{subcommand}`")
    elif allow_code:
        raise DuelkitError(f"put --allow-code after the command `{subcommand}`")


def main() -> None:
    """Run the command that `sys.argv` names. A user's mistake gets a message and an exit status, and no traceback."""
    for stream in (sys.stdin, sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="replace")  # a name that the locale cannot hold is no reason to stop
    try:
        app(prog_name="duelkit")
    except DuelkitError as error:
        print_error(str(error))
        sys.exit(ExitStatus.BAD_INPUT)
    except BrokenPipeError:
        # The reader has gone, as `head` does. Python flushes the output as it exits, and must not fail again there.
        null_device = os.open(os.devnull, os.O_WRONLY)
        os.dup2(null_device, sys.stdout.fileno())
