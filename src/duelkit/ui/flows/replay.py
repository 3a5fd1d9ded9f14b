"""Watching a recording."""

from dataclasses import replace

from duelkit.packs import Pack
from duelkit.packs.assets.locales import in_language
from duelkit.storage.replays import Replay
from duelkit.support.language import later, tr
from duelkit.ui.flows.battle import battle_place, beat_screen
from duelkit.ui.narration.narrator import Narrator
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.screens import Flow
from duelkit.ui.shell.session import Session

_HINTS = {True: later("Paused · Enter plays"), False: later("Enter pauses")}


class ReplayModel(FlowModel):
    """Enter pauses and resumes, and left and right step."""

    def __init__(self, pack: Pack, replay: Replay, session: Session | None = None) -> None:
        super().__init__(session)
        replay.check_ids(pack.rules)
        pack = in_language(pack, self.session.language)
        self.place = battle_place(pack, replay.setup.backdrop)
        self.beats = Narrator(pack, replay.events[0]).narrate(replay.events)

    def flow(self) -> Flow[None]:
        index, paused, animate = 0, False, True
        while index < len(self.beats):
            self.session.log.clear()
            self.session.log.extend(
                line for beat in self.beats[max(0, index - 99) : index + 1] for line in beat.log_lines()
            )
            screen = replace(
                beat_screen(self.place, self.beats[index]),
                beat=self.beats[index] if animate else None,
                brief=not paused,
                listens=(Key.CONFIRM, Key.LEFT, Key.RIGHT),
                hint=tr(
                    "{index}/{beats} · {hints} · Left and Right step",
                    index=index + 1,
                    beats=len(self.beats),
                    hints=tr(_HINTS[paused]),
                ),
            )
            key = yield screen
            animate = key is not Key.CONFIRM
            paused = not paused if key is Key.CONFIRM else key is not None
            index = max(0, index + {Key.CONFIRM: 0, Key.LEFT: -1}.get(key, 1))
        last = self.beats[-1].after if self.beats else None
        yield replace(self.place, board=last, text=tr("The recording ends here."))
