"""`duelkit check`: lists a pack's mistakes, and warns of what looks unmeant."""

from pathlib import Path
from typing import Annotated

import typer

from duelkit.cli import options
from duelkit.cli.media import decode_media
from duelkit.cli.output import ExitStatus, print_error, print_line
from duelkit.engine.base.errors import PackError, Problem
from duelkit.packs import Pack
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.lookup import NoSuchPack, open_pack
from duelkit.support.wording import format_count

_MAX_WARNINGS_OF_A_KIND = 10  # past this many, only a few examples and a count are shown
_EXAMPLES_SHOWN = 5


def command(
    pack_name: options.PackArgument,
    show_all: Annotated[bool, typer.Option("--all", help="List every warning, however many are alike.")] = False,
    allow_code: options.CodeOption = False,
) -> None:
    """Find every mistake in a pack, and warn of what looks unmeant. Exit 1 if there is a mistake."""
    from duelkit.workshop.lint.runner import find_warnings

    pack, documents = _load_or_exit(pack_name, allow_code=allow_code)
    # Where a pack was found by its name, say which one that was.
    if not pack.bundled and not Path(pack_name).exists():
        print_line(f"Checking {pack.source.location}")
    if documents.base and not documents.base.bundled:
        print_line(f"It extends {documents.base.source.location}")

    warnings_by_kind = find_warnings(pack, documents, decode_media)
    _print_warnings_by_kind(warnings_by_kind, show_all=show_all)
    warning_count = sum(len(warnings) for warnings in warnings_by_kind.values())
    print_line(_summary(pack, warning_count))


def _load_or_exit(pack_name: str, *, allow_code: bool) -> tuple[Pack, Documents]:
    """Load a pack and try it in play. If it has mistakes, print them and exit."""
    from duelkit.workshop.checking import build_and_check

    encoding_warnings: list[Problem] = []
    try:
        documents = open_pack(pack_name)
        encoding_warnings = documents.encoding_warnings
        return build_and_check(documents, allow_code=allow_code), documents
    except NoSuchPack:
        raise  # that is bad input, and not a check that failed
    except PackError as error:
        _print_warnings(encoding_warnings)  # a misread file may be the cause
        print_error(f"{error}\n{format_count(len(error.problems), 'problem')} found.")
        raise typer.Exit(ExitStatus.CHECK_FAILED) from None


def _print_warnings_by_kind(warnings_by_kind: dict[str, list[Problem]], *, show_all: bool) -> None:
    """Print the warnings. Unless `show_all`, a kind that has many is cut down to a few, and a count of the rest."""
    shown: list[Problem] = []
    hidden_counts: dict[str, int] = {}
    for kind, warnings in warnings_by_kind.items():
        if show_all or len(warnings) <= _MAX_WARNINGS_OF_A_KIND:
            shown += warnings
        else:
            shown += warnings[:_EXAMPLES_SHOWN]
            hidden_counts[kind] = len(warnings) - _EXAMPLES_SHOWN
    _print_warnings(shown)
    for kind, count in hidden_counts.items():
        print_line(f"warning: and {count:,} more {kind}; --all lists them")


def _print_warnings(warnings: list[Problem]) -> None:
    """Print warnings by file and line. They are this command's result, so they go to standard output."""
    for warning in sorted(warnings, key=lambda problem: (problem.file, problem.line)):
        print_line(f"warning: {warning}")


def _summary(pack: Pack, warning_count: int) -> str:
    """Word the last line for a pack that has no mistakes."""
    counts = [
        format_count(len(pack.units), "unit"),
        format_count(len(pack.actions), "action"),
        format_count(len(pack.traits), "trait"),
        format_count(len(pack.scenarios), "scenario"),
    ]
    summary = f"{pack.name}: no problems in {', '.join(counts)}"
    if warning_count:
        summary += f"; {format_count(warning_count, 'warning')}"
    return f"{summary}."
