"""A battle that starts again whenever its pack is saved."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

from duelkit.engine.base.errors import DuelkitError, PackError
from duelkit.packs import Pack
from duelkit.packs.read.lookup import PackName, locate, open_pack
from duelkit.packs.read.sources import CODE, MANIFEST, Bundle, Source
from duelkit.storage.replays import Recorder
from duelkit.support.language import tr
from duelkit.ui.flows.battle import lone_battle
from duelkit.ui.shell.commands import Command, Tick
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.screens import Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session

LOOK_SECONDS = 0.3
MOST_MISTAKES = 30
SetUp = Callable[[], tuple[Pack, Recorder, Sequence[str]]]  # loads the pack afresh; gives who plays each seat


def _files(source: Source) -> list[Path]:
    if isinstance(source, Bundle):
        return [source.file]
    return [source.location / name for name in (*source.table_names(), CODE, *source.picture_names())]


def _stamp(sources: list[Source]) -> object:
    try:
        found = {path: path.stat() for source in sources for path in _files(source) if path.exists()}
    except OSError:  # an editor is in the middle of saving
        return None
    return {path: (status.st_mtime_ns, status.st_size) for path, status in found.items()}


def _mistakes(error: DuelkitError) -> tuple[str, ...]:
    if not isinstance(error, PackError):
        return (str(error),)
    return tuple(str(replace(problem, file=Path(problem.file).name)) for problem in error.problems[:MOST_MISTAKES])


class WatchModel(FlowModel):
    def __init__(self, pack: PackName, set_up: SetUp, session: Session | None = None) -> None:
        super().__init__(session)
        self.pack, self.set_up = pack, set_up
        self._sources: list[Source] = []
        self._find_sources()
        self._loaded = self._seen = _stamp(self._sources)
        self._waited, self._reloaded = 0.0, False

    def _find_sources(self) -> None:
        try:
            self._sources = [layer.source for layer in open_pack(self.pack, only=[MANIFEST]).layers]
        except PackError:
            self._sources = self._sources or [locate(self.pack).source]

    def handle(self, command: Command) -> None:
        super().handle(command)
        if isinstance(command, Tick) and not self.finished:
            self._waited += command.seconds
            if self._waited >= LOOK_SECONDS:
                self._look()

    def _look(self) -> None:
        """A change counts once two looks agree, so that a half-written file is not reported as a mistake."""
        before, self._seen, self._waited = self._seen, _stamp(self._sources), 0
        if self._seen == before != self._loaded:
            self._find_sources()
            self._loaded, self._reloaded = _stamp(self._sources), True
            self.restart()

    def flow(self) -> Flow[None]:
        try:
            while True:
                pack, recorder, seats = self.set_up()
                if self._reloaded:
                    self._reloaded = False
                    yield Screen(
                        pack=pack,
                        backdrop=pack.look.backdrop,
                        text=tr("{name} was reloaded.", name=pack.name),
                        brief=True,
                    )
                result = yield from lone_battle(self.session, pack, recorder, seats)
                menu = Menu((Item(tr("Play again"), True), Item(tr("Quit"), False)))
                if not (yield replace(result, detail=tr("Save a change to start again."), menu=menu)):
                    return
        except DuelkitError as error:
            mistakes = _mistakes(error)
        menu = Menu((Item(tr("Show it again"), True), Item(tr("Quit"), False)))
        while True:
            yield Screen(backdrop="arcade", title=tr("Fix this, and save"), page=mistakes)
            if not (yield Screen(backdrop="arcade", text=tr("The battle starts when you save a fix."), menu=menu)):
                return
