"""Watching a recorded battle."""

from dataclasses import replace

from duelkit.packs import Pack
from duelkit.packs.assets.locales import switch_language
from duelkit.storage.replays import Replay
from duelkit.support.language import tr
from duelkit.ui.flows.battle import battle_background, beat_screen
from duelkit.ui.narration.narrator import Narrator
from duelkit.ui.shell.commands import Key
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.screens import Flow, Screen
from duelkit.ui.shell.session import Session

_MAX_LOGGED_BEATS = 100


class ReplayModel(FlowModel):
    """Plays a recording beat by beat. Enter pauses and resumes it, and left and right step through it."""

    def __init__(self, pack: Pack, replay: Replay, session: Session | None = None) -> None:
        super().__init__(session)
        replay.check_ids(pack.rules)
        pack = switch_language(pack, self.session.language)
        self._background = battle_background(pack, replay.setup.backdrop)
        self._beats = Narrator(pack, replay.events[0]).narrate(replay.events)

    def flow(self) -> Flow[None]:
        """Show each beat in turn. Stepping by hand also pauses the replay."""
        position = 0
        is_paused = False
        animate = True
        while position < len(self._beats):
            self._rewrite_log(position)
            key = yield self._screen_at(position, is_paused=is_paused, animate=animate)
            animate = key is not Key.CONFIRM  # pausing shows the same beat again, which should not play twice
            match key:
                case Key.CONFIRM:
                    is_paused = not is_paused
                case Key.LEFT:
                    is_paused = True
                    position = max(0, position - 1)
                case Key.RIGHT:
                    is_paused = True
                    position += 1
                case _:  # the beat has run its course, or was skipped
                    is_paused = False
                    position += 1
        final_board = self._beats[-1].after if self._beats else None
        yield replace(self._background, board=final_board, text=tr("The recording ends here."))

    def _rewrite_log(self, position: int) -> None:
        """Make the log end at the current beat. It cannot just grow, because the player may step back."""
        self.session.log.clear()
        beats_so_far = self._beats[: position + 1]
        for beat in beats_so_far[-_MAX_LOGGED_BEATS:]:
            self.session.log.extend(beat.log_lines())

    def _screen_at(self, position: int, *, is_paused: bool, animate: bool) -> Screen:
        """Return the screen for one beat, with a reminder of the keys that control the replay."""
        beat = self._beats[position]
        hint = tr(
            "{index}/{beats} · {hints} · Left and Right step",
            index=position + 1,
            beats=len(self._beats),
            hints=tr("Paused · Enter plays") if is_paused else tr("Enter pauses"),
        )
        return replace(
            beat_screen(self._background, beat),
            beat=beat if animate else None,
            auto_advances=not is_paused,
            answer_keys=(Key.CONFIRM, Key.LEFT, Key.RIGHT),
            hint=hint,
        )
