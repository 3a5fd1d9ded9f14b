"""`duelkit battle --watch`: a battle that starts again whenever a file of its pack is saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from duelkit.engine.base.errors import DuelkitError, PackError
from duelkit.packs import Pack
from duelkit.packs.read.lookup import PackName, locate_pack, open_pack
from duelkit.packs.read.sources import MANIFEST_FILE, PLUGIN_FILE, Bundle, Source
from duelkit.storage.replays import Recorder
from duelkit.support.language import tr
from duelkit.ui.flows.battle import standalone_battle
from duelkit.ui.shell.commands import Command, Tick
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session

_POLL_SECONDS = 0.3
_MAX_MISTAKES_SHOWN = 30

BattleFactory = Callable[[], tuple[Pack, Recorder, Sequence[str]]]
"""Loads the pack afresh, and returns it with a new battle and the name of the agent in each seat."""


class _FileVersion(NamedTuple):
    """What changes when a file is saved."""

    modified_ns: int
    size: int


class WatchModel(FlowModel):
    """Plays a battle while watching the files of its pack and of the packs that it extends.

    If the pack has mistakes, they are shown in place of the battle until a fix is saved.
    """

    def __init__(self, pack_name: PackName, create_battle: BattleFactory, session: Session | None = None) -> None:
        super().__init__(session)
        self._pack_name = pack_name
        self._create_battle = create_battle
        self._sources: list[Source] = []
        self._find_sources()
        self._loaded_versions = _file_versions(self._sources)
        self._polled_versions = self._loaded_versions
        self._seconds_since_poll = 0.0
        self._was_just_reloaded = False

    def handle(self, command: Command) -> None:
        """Carry out the command, and poll the files whenever enough time has passed."""
        super().handle(command)
        if isinstance(command, Tick) and not self.finished:
            self._seconds_since_poll += command.seconds
            if self._seconds_since_poll >= _POLL_SECONDS:
                self._seconds_since_poll = 0
                self._restart_if_changed()

    def _restart_if_changed(self) -> None:
        """Poll the files. A change counts once two polls agree, so that a half-written file is not reported."""
        versions = _file_versions(self._sources)
        has_settled = versions == self._polled_versions
        self._polled_versions = versions
        if has_settled and versions != self._loaded_versions:
            self._find_sources()
            self._loaded_versions = _file_versions(self._sources)
            self._was_just_reloaded = True
            self.restart()

    def _find_sources(self) -> None:
        """Work out which packs to watch. While the manifest is broken, keep watching those that were known."""
        try:
            layers = open_pack(self._pack_name, only=[MANIFEST_FILE]).layers
        except PackError:
            if not self._sources:
                self._sources = [locate_pack(self._pack_name).source]
        else:
            self._sources = [layer.source for layer in layers]

    def flow(self) -> Flow[None]:
        try:
            yield from self._play_until_quit()
        except DuelkitError as error:
            yield from _show_mistakes(error)

    def _play_until_quit(self) -> Flow[None]:
        """Play the battle as often as the player likes, loading the pack afresh each time."""
        wants_another = True
        while wants_another:
            pack, recorder, seats = self._create_battle()
            if self._was_just_reloaded:
                self._was_just_reloaded = False
                text = tr("{name} was reloaded.", name=pack.name)
                yield Screen(pack=pack, backdrop=pack.look.backdrop, text=text, auto_advances=True)
            result_screen = yield from standalone_battle(self.session, pack, recorder, seats)
            menu = Menu((Item(tr("Play again"), True), Item(tr("Quit"), False)))
            wants_another = yield replace(result_screen, detail=tr("Save a change to start again."), menu=menu)


def _show_mistakes(error: DuelkitError) -> Flow[None]:
    """Show what is wrong with the pack, as often as the player likes. Saving a fix restarts the model from outside."""
    lines = _mistake_lines(error)
    menu = Menu((Item(tr("Show it again"), True), Item(tr("Quit"), False)))
    wants_to_see_them = True
    while wants_to_see_them:
        yield Screen(backdrop="arcade", title=tr("Fix this, and save"), page=lines)
        wants_to_see_them = yield Screen(
            backdrop="arcade", text=tr("The battle starts when you save a fix."), menu=menu
        )


def _mistake_lines(error: DuelkitError) -> tuple[str, ...]:
    """Return a line for each mistake. Files are named without their folders, to fit the screen."""
    if not isinstance(error, PackError):
        return (str(error),)
    problems = error.problems[:_MAX_MISTAKES_SHOWN]
    return tuple(str(replace(problem, file=Path(problem.file).name)) for problem in problems)


def _file_versions(sources: list[Source]) -> dict[Path, _FileVersion] | None:
    """Return the version of each of the packs' files, or None if an editor is in the middle of replacing one."""
    versions = {}
    try:
        for source in sources:
            for path in _existing_files(source):
                status = path.stat()
                versions[path] = _FileVersion(status.st_mtime_ns, status.st_size)
    except OSError:
        return None
    return versions


def _existing_files(source: Source) -> list[Path]:
    """Return a pack's bundle, or else its tables, its code and its pictures."""
    if isinstance(source, Bundle):
        paths = [source.file]
    else:
        paths = [source.location / name for name in (*source.toml_names(), PLUGIN_FILE, *source.picture_names())]
    return [path for path in paths if path.exists()]
