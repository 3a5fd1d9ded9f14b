"""Arguments and output that the commands share."""

import gc
import json
import secrets
import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import Annotated, Literal

import typer

from duelkit.engine.base.errors import DuelkitError, unknown
from duelkit.engine.base.schema import CONTROL_CHARACTERS
from duelkit.packs import Pack
from duelkit.packs.assets.locales import languages_of
from duelkit.packs.assets.media import FONTS
from duelkit.packs.presentation import language_code
from duelkit.ui import Controller, Model, View, run
from duelkit.ui.shell.session import Session

PackArgument = Annotated[str, typer.Argument(metavar="PACK", help="A pack's name, its folder, or a bundle.")]
ScenarioArgument = Annotated[
    str | None, typer.Argument(metavar="[SCENARIO]", help="Or a place of the campaign. Default: the pack's own.")
]
TeamOption = Annotated[str, typer.Option(metavar="UNIT,..", help="Put these in the first side's first places.")]
FoesOption = Annotated[
    str, typer.Option(metavar="UNIT,..", help="And these in the second's. With --team and no scenario: a plain duel.")
]
TextOption = Annotated[bool, typer.Option("--text", help="Play in the terminal.")]
JsonOption = Annotated[bool, typer.Option("--json", help="Print only JSON.")]
SeedOption = Annotated[int | None, typer.Option(help="The same seed and choices give the same game.")]
AgentsOption = Annotated[
    str,
    typer.Option(
        metavar="A,B,..",
        help="One a seat: human, first, random, habit, erratic, greedy, planner, search[:N] or module:Class. "
        "Orders may follow, as in greedy+poison@new-potion.",
    ),
]
CodeOption = Annotated[bool, typer.Option("--allow-code", help="Run the pack's plugin.py. Only if you trust it.")]
LanguageOption = Annotated[
    str, typer.Option(metavar="LANG", help="Such as es. Default: the setting, or the game's own.")
]


def checked_language(text: str, pack: Pack | None = None) -> str:
    """With a pack, it must be one that there is a catalogue for."""
    try:
        code = language_code(text)
    except ValueError as error:
        raise DuelkitError(str(error)) from None
    if pack and {code, code.partition("_")[0]}.isdisjoint(known := [*languages_of(pack), pack.language]):
        raise DuelkitError(f"{unknown('language', code, dict.fromkeys(known))}. `duelkit translate` starts a new one")
    return code


def decode(name: str, content: bytes) -> None:
    from duelkit.ui.sdl import decoding  # slow to import, and most packs have no need of it

    decoding.decode(name, content)


def warn_of_files(pack: Pack, thorough: bool = False) -> list[str]:
    """Of those that the game will do without, whose names it gives. Unless `thorough`, only a font is decoded."""
    from duelkit.workshop.lint.media import faulty_translations, unusable_media

    def decode_some(name: str, content: bytes) -> None:
        if thorough or name in FONTS:
            decode(name, content)

    faults = {} if pack.bundled else dict(unusable_media(pack.source, decode_some))
    for problem in (*faults.values(), *faulty_translations(pack.source)):
        complain(f"warning: {problem}")
    return list(faults)


def complain(message: str) -> None:
    print(CONTROL_CHARACTERS.sub("?", message), file=sys.stderr)


def say(message: str) -> None:
    print(CONTROL_CHARACTERS.sub("?", message))


def print_json(data: object) -> None:
    print(json.dumps(data))


def check_output(path: Path, what: str, start: bytes) -> None:
    """Refuse, before any work is done, to write anywhere but a new file or an older one of the same kind."""
    try:
        if path.is_dir() or not path.parent.is_dir():
            raise DuelkitError(f"{path}: cannot write the {what} there; name a file in a folder that exists")
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file:
                if not file.read(200).lstrip().startswith(start):
                    raise DuelkitError(f"{path} exists and is no {what}, so it is not overwritten")
    except OSError as error:
        raise DuelkitError(f"{path}: cannot be read: {error.strerror}") from None


def fresh_seed(seed: int | None) -> int:
    return secrets.randbelow(10**9) if seed is None else seed


def listed(text: str) -> tuple[str, ...]:
    return tuple(name.strip() for name in text.split(",")) if text else ()


def agent_list(text: str) -> list[str]:
    names = list(listed(text))
    if any(":" in name for name in names) and str(Path.cwd()) not in sys.path:
        sys.path.append(str(Path.cwd()))  # a user's own bot is usually in the folder that they are in
    return names


def present(build: Callable[[Session], Model], text: bool, ticking: bool = False, language: str = "") -> None:
    """Run a model in a window or, if asked or there is no display, in the terminal."""
    session = Session.stored(text_only=text)
    session.asked_language = language
    model = build(session)  # first, so that bad input is refused before a window opens
    front_end = None if text else _open_window()
    if front_end is None:
        from duelkit.ui.terminal import TerminalView
        from duelkit.ui.terminal.controller import LineInput, TickingLineInput

        session.text_only, front_end = True, (TerminalView(), TickingLineInput() if ticking else LineInput())
    gc.set_threshold(2_000)
    gc.freeze()  # what is loaded stays; a full collection that walked it would hold up a frame
    try:
        run(model, *front_end)
    except KeyboardInterrupt:
        print()


def _open_window() -> tuple[View, Controller] | None:
    from duelkit.ui.sdl import GUI, Input, NoDisplay

    try:
        view = GUI()
    except NoDisplay as error:
        complain(f"There is no display to open a window on ({error}), so this runs in the terminal.")
        return None
    return view, Input(view)


def print_table(rows: Iterable[Iterable[object]], title: str = "", header: Sequence[str] = (), words: int = 1) -> None:
    """Under a `header`, the columns after the first `words` hold numbers."""
    from rich.table import Table

    from duelkit.ui.terminal.console import make_console, plain

    console, table = make_console(), Table(box=None, show_header=bool(header), header_style="dim")
    for index, name in enumerate(header or [""]):
        justify: Literal["left", "right"] = "left" if index < words else "right"
        table.add_column(
            plain(name), style="" if index else "cyan", no_wrap=not (index or header), justify=justify, overflow="fold"
        )
    for row in rows:
        table.add_row(*map(plain, row))
    if title:
        console.print(plain(title, "bold"))
    console.print(table)
