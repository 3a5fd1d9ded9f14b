"""What the commands print, the statuses that they exit with, and the guard on the files that they write."""

import json
import sys
from collections.abc import Iterable, Sequence
from enum import IntEnum
from pathlib import Path

from duelkit.engine.base.errors import DuelkitError
from duelkit.engine.base.schema import CONTROL_CHARACTERS

_SIGNATURE_SEARCH_BYTES = 200


class ExitStatus(IntEnum):
    """Why a command did not succeed."""

    CHECK_FAILED = 1  # it did its work, and the answer is no
    BAD_INPUT = 2
    INTERRUPTED = 130  # as a shell reports Ctrl-C


def print_line(message: str = "") -> None:
    """Print to standard output. Control characters are replaced, so that a pack's text cannot steer the terminal."""
    print(CONTROL_CHARACTERS.sub("?", message))


def print_error(message: str) -> None:
    """Print to standard error, with control characters replaced."""
    print(CONTROL_CHARACTERS.sub("?", message), file=sys.stderr)


def print_warning(warning: object) -> None:
    """Print a problem that does not stop the command to standard error."""
    print_error(f"warning: {warning}")


def print_json(data: object) -> None:
    """Print data as one line of JSON."""
    print(json.dumps(data))


def print_table(
    rows: Iterable[Iterable[object]], title: str = "", header: Sequence[str] = (), text_columns: int = 1
) -> None:
    """Print rows in columns, with the first one in colour.

    Under a `header`, the first `text_columns` are aligned left, and the rest hold numbers and are aligned right. With
    no header, the first column holds labels, which are never wrapped.
    """
    from rich.table import Table

    from duelkit.ui.terminal.console import make_console, safe_text

    table = Table(box=None, show_header=bool(header), header_style="dim")
    for index, heading in enumerate(header or [""]):
        is_first = index == 0
        table.add_column(
            safe_text(heading),
            style="cyan" if is_first else "",
            no_wrap=is_first and not header,
            justify="left" if index < text_columns else "right",
            overflow="fold",
        )
    for row in rows:
        table.add_row(*(safe_text(cell) for cell in row))

    console = make_console()
    if title:
        console.print(safe_text(title, "bold"))
    console.print(table)


def check_output_file(path: Path, kind: str, signature: bytes) -> None:
    """Refuse to write anywhere but to a new or empty file, or over an older file of the same kind.

    Call it before doing any work, so that none is lost. A file of this `kind` starts with `signature`.
    """
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise DuelkitError(f"{path}: cannot write the {kind} there; name a file in a folder that exists")
        if not path.is_file() or path.stat().st_size == 0:
            return
        with path.open("rb") as file:
            start = file.read(_SIGNATURE_SEARCH_BYTES)
    except OSError as error:
        raise DuelkitError(f"{path}: cannot be read: {error.strerror}") from None
    if not start.lstrip().startswith(signature):
        raise DuelkitError(f"{path} exists and is no {kind}, so it is not overwritten")
