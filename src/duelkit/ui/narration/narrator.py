"""Groups a battle's events into beats, which a screen words and animates one at a time."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Literal

from duelkit.engine.base import events
from duelkit.engine.base.numbers import round_nearest
from duelkit.packs import Pack
from duelkit.support.language import tr
from duelkit.ui.narration import event_text
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.event_text import fill_line

BeatKind = Literal["opening", "action", "result", "switch", "faint", "end"]

_BEAT_SECONDS = {"opening": 1.0, "action": 1.25, "result": 0.7, "switch": 0.9, "faint": 0.9, "end": 1.4}
_MAX_DETAILS = 3  # in one beat
_DEFAULT_STYLE = "strike"
# These set up what comes next, so they belong to no beat and are not animated.
_BOOKKEEPING_EVENTS = (events.RoundBegan, events.Planned, events.Queued)


def display_amount(value: float) -> int:
    """Round damage or healing for display. The sign is dropped, and only an amount of exactly 0 is shown as 0."""
    if value == 0:
        return 0
    return max(1, round_nearest(abs(value)))


@dataclass
class Beat:
    """One step of the narration: a line of text, its details, and the events to animate while it is shown.

    An attack is typically one beat, with the text "Ada used Slash. A critical hit!" and the detail "Wasp lost 9
    health." The wasp's fainting is the next.
    """

    kind: BeatKind
    before: Board
    after: Board
    text: str = ""
    details: list[str] = field(default_factory=list)
    calculations: list[str] = field(default_factory=list)  # how its odds and damage came about, for the log
    animated_events: list[events.Event] = field(default_factory=list)
    style: str = _DEFAULT_STYLE  # how an action is animated
    about_to_faint: frozenset[int] = frozenset()  # those with no health left, whose faint is a later beat

    @property
    def detail(self) -> str:
        """The details as one line."""
        return " ".join(self.details)

    @property
    def seconds(self) -> float:
        """How long its animation takes at normal speed."""
        return _BEAT_SECONDS[self.kind]

    def log_lines(self) -> list[str]:
        """Return its lines for the battle log: its words, and then its calculations, indented."""
        words = " ".join(part for part in (self.text, *self.details) if part)
        return [words, *(f"    {line}" for line in self.calculations)]


class Narrator:
    """Follows one battle, turning each batch of its events into beats and keeping `board` up to date.

    `opening` replaces the pack's template for the first line. The secrets of the hidden sides are not told.
    """

    def __init__(
        self, pack: Pack, began: events.Began, opening: str | None = None, hidden_sides: tuple[int, ...] = ()
    ) -> None:
        self.board = Board.from_event(pack, began, hidden_sides)
        self._pack = pack
        self._wording = pack.text
        self._opening = pack.text.opening if opening is None else opening
        self._beats: list[Beat] = []  # of the current batch
        self._about_to_faint: frozenset[int] = frozenset()
        # Of the action that is under way:
        self._actor = 0
        self._targets: list[int] = []
        self._hit_checks = 0

    def narrate(self, new_events: Iterable[events.Event]) -> list[Beat]:
        """Return the beats for the next events of the battle. A beat with nothing to say is left out."""
        batch = list(new_events)
        self._beats = []
        for position, event in enumerate(batch):
            if isinstance(event, events.Used | events.Resumed):
                self._hit_checks = _count_hit_checks(batch[position + 1 :])
            if not self._is_already_announced(event) and not self._is_secret(event):
                self._narrate_event(event)
            self.board = self.board.after(event)
            if self._beats and not isinstance(event, _BOOKKEEPING_EVENTS):
                self._beats[-1].animated_events.append(event)
                self._beats[-1].after = self.board
        return [beat for beat in self._beats if beat.text or beat.details]

    def _is_already_announced(self, event: events.Event) -> bool:
        """Whether this resumes the action of the current beat. Nobody reacted to it, so it never seemed to pause."""
        if not isinstance(event, events.Resumed):
            return False
        uses = [earlier for earlier in self._current_events if isinstance(earlier, events.Used)]
        return any(use.actor == event.actor and use.action == event.action for use in uses)

    def _is_secret(self, event: events.Event) -> bool:
        """Whether wording the event would give away a fighter that the player has not seen."""
        subject = events.private_to(event)
        return subject is not None and self.board.is_unseen(subject)

    # Building beats

    @property
    def _current_events(self) -> list[events.Event]:
        """The events that the latest beat has so far."""
        return self._beats[-1].animated_events if self._beats else []

    @property
    def _extendable_beat(self) -> Beat | None:
        """The latest beat, if it is of a kind that takes further lines."""
        if self._beats and self._beats[-1].kind in ("action", "result"):
            return self._beats[-1]
        return None

    def _start_beat(self, kind: BeatKind, text: str) -> Beat:
        beat = Beat(kind, before=self.board, after=self.board, text=text, about_to_faint=self._about_to_faint)
        self._beats.append(beat)
        return beat

    def _add_detail(self, text: str) -> None:
        """Add a line below the text of the current beat, or start a new beat if there is no room."""
        if not text:
            return
        beat = self._extendable_beat
        if beat is None or len(beat.details) >= _MAX_DETAILS:
            self._start_beat("result", text)
        elif not beat.text:
            beat.text = text.strip()
        else:
            beat.details.append(text)

    def _add_verdict(self, text: str) -> None:
        """Add a remark on how a blow went, such as "It missed!".

        If the action strikes one blow, the remark joins the action's own line. Otherwise it joins the detail of the
        blow that it is about.
        """
        if not text:
            return
        beat = self._extendable_beat
        if beat is None:
            self._start_beat("result", text)
            return
        has_several_blows = self._hit_checks > 1
        is_about_whole_action = beat.kind == "action" and len(self._targets) == 1 and not has_several_blows
        # A blow that misses has no detail to join, unless its roll was told.
        is_bare_miss = text == self._wording.missed and not self._pack.rules.attack.hit_check.roll
        if is_about_whole_action or not beat.text:
            if text not in beat.text:
                beat.text = f"{beat.text} {text}".strip()
        elif not beat.details or (has_several_blows and is_bare_miss):
            beat.details.append(text)
        else:
            beat.details[-1] += f" {text}"

    def _add_calculation(self, text: str) -> None:
        if self._beats:
            self._beats[-1].calculations.append(text)

    # Each kind of event

    def _narrate_event(self, event: events.Event) -> None:
        """Start a new beat for the event, or add its words to the current one."""
        board = self.board
        match event:
            case events.Began():
                self._start_beat("opening", fill_line(board, self._opening))
            case events.InitiativeRolled():
                self._start_beat("result", event_text.initiative_line(board, event))
            case events.Used() | events.Resumed():
                self._narrate_action(event)
            case events.Dropped():
                self._start_beat("result", event_text.dropped_line(board, event))
            case events.Redirected():
                self._add_verdict(event_text.redirected_line(board, event))
            case events.Checked():
                self._narrate_hit_check(event)
            case events.Unaffected():
                self._narrate_no_effect(event)
            case events.Absorbed():
                self._narrate_absorption(event)
            case events.Damaged():
                self._narrate_damage(event)
            case events.Healed():
                self._narrate_healing(event)
            case events.PoolChanged() if not event.quiet:
                thief = self._actor if self._is_stolen(event) else None
                self._add_detail(event_text.pool_change_line(board, event, thief))
            case events.PlaceChanged() if not event.quiet:
                self._narrate_condition(event)
            case events.Moved() | events.Switched() | events.Joined():
                self._start_beat("switch", event_text.position_line(board, event))
            case events.Left() if board.fighters[event.target].hp > 0:
                self._start_beat("faint", event_text.left_line(board, event))
            case events.Fainted():
                self._about_to_faint -= {event.target}
                self._start_beat("faint", fill_line(board, self._wording.fainted, event.target))
            case events.ChainStopped():
                self._start_beat("result", event_text.chain_stopped_line(board, event))
            case events.Ended():
                self._start_beat("end", event_text.ending_line(board, event))
            case _:
                self._add_detail(event_text.detail_line(board, event))

    def _narrate_action(self, event: events.Used | events.Resumed) -> None:
        self._actor = event.actor
        self._targets = event.targets if isinstance(event, events.Used) else []
        beat = self._start_beat("action", event_text.action_line(self.board, event))
        beat.style = _animation_style(self._pack, event.action)

    def _narrate_hit_check(self, event: events.Checked) -> None:
        """Tell a roll of dice aloud, but keep a percentage for the log."""
        if event.roll is not None and event.needed is not None:
            self._add_detail(event_text.roll_line(self.board, event))
        elif event.chance is not None and event.chance < 100:
            self._add_calculation(tr("{chance} to hit", chance=f"{event.chance:g}%"))
        if not event.hit:
            self._add_verdict(fill_line(self.board, self._wording.missed, event.actor, event.target))

    def _narrate_no_effect(self, event: events.Unaffected) -> None:
        if event.trait is not None and event.reason == "immune" and self._was_just_hurt(event.target):
            # The blow landed, and only its side effect failed, so "It doesn't affect..." would mislead.
            trait_name = self._pack.traits[event.trait].name
            self._add_detail(fill_line(self.board, self._wording.resisted, event.target, trait=trait_name))
        elif event.trait is not None and event.reason in ("highest", "lowest"):
            self._add_detail(event_text.unaffected_line(self.board, event))
        else:
            self._add_verdict(event_text.unaffected_line(self.board, event))

    def _was_just_hurt(self, target: int) -> bool:
        """Whether this fighter took damage in the beat that is being built."""
        return any(isinstance(event, events.Damaged) and event.target == target for event in self._current_events)

    def _narrate_absorption(self, event: events.Absorbed) -> None:
        self._announce_trait_damage(event)
        shield = self._pack.traits[event.trait]
        template = shield.text.get("absorbed", self._wording.absorbed)
        amount = display_amount(event.amount)
        self._add_detail(fill_line(self.board, template, event.target, trait=shield.name, amount=amount))

    def _narrate_damage(self, event: events.Damaged) -> None:
        """Tell how much health was lost, and whether the blow was critical, strong or weak."""
        wording = self._wording
        if event.hp <= 0:
            self._about_to_faint |= {event.target}
        self._announce_trait_damage(event)
        template = wording.damage if event.amount >= 0 else wording.healed
        self._add_detail(fill_line(self.board, template, event.target, amount=display_amount(event.amount)))
        if event.critical:
            self._add_verdict(fill_line(self.board, wording.critical, event.actor, event.target))
        if event.effectiveness != 1:
            template = wording.strong if event.effectiveness > 1 else wording.weak
            self._add_verdict(fill_line(self.board, template, event.actor, event.target))
        if event.sums:
            self._add_calculation(event_text.damage_calculation(event))

    def _announce_trait_damage(self, event: events.Damaged | events.Absorbed) -> None:
        """If the damage comes from a trait such as poison, start a beat that says so."""
        if not event.by_trait or self.board.is_unseen(event.actor):
            return
        absorptions = [earlier for earlier in self._current_events if isinstance(earlier, events.Absorbed)]
        if any(earlier.cause == event.cause and earlier.target == event.target for earlier in absorptions):
            return  # it was announced when a shield took the first part of it
        self._targets = []
        trait = self._pack.traits[event.cause]
        template = trait.text.get("damage", self._wording.trait_damage)
        self._start_beat("result", fill_line(self.board, template, event.target, trait=trait.name))

    def _narrate_healing(self, event: events.Healed) -> None:
        """Tell what was restored. Wasted healing is only worth a line if it was the action's one target."""
        if event.amount:
            amount = display_amount(event.amount)
            self._add_detail(fill_line(self.board, self._wording.healed, event.target, amount=amount))
        elif event.offered and self._targets == [event.target]:
            self._add_detail(fill_line(self.board, self._wording.full_health, event.target))

    def _is_stolen(self, gain: events.PoolChanged) -> bool:
        """Whether the other side quietly lost this very amount just before, which is how a theft shows in events."""
        if not self._current_events:
            return False
        loss = self._current_events[-1]
        if not isinstance(loss, events.PoolChanged) or not loss.quiet:
            return False
        return loss.side != gain.side and loss.pool == gain.pool and loss.change == -gain.change

    def _narrate_condition(self, event: events.PlaceChanged) -> None:
        """Tell of a new condition as a detail of its cause. One that ends gets a beat of its own."""
        if self._pack.traits[event.trait].relic:
            return
        line = event_text.condition_line(self.board, event)
        if event.stacks:
            self._add_detail(line)
        else:
            self._start_beat("result", line)


def _count_hit_checks(later_events: Sequence[events.Event]) -> int:
    """Count the hit checks that come before the next action is used."""
    count = 0
    for event in later_events:
        if isinstance(event, events.Used):
            break
        if isinstance(event, events.Checked):
            count += 1
    return count


def _animation_style(pack: Pack, action_id: str) -> str:
    """Return how an action is animated: in its own style, or else in that of its type."""
    action = pack.rules.actions[action_id].definition
    if action.style:
        return action.style
    action_type = pack.rules.book.types.get(action.type or "")
    if action_type and action_type.style:
        return action_type.style
    return _DEFAULT_STYLE
