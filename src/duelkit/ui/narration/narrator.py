"""Words a battle's events from the pack's templates, in beats that a screen can animate one at a time."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import takewhile

from duelkit.engine.base import events
from duelkit.engine.base.numbers import round_nearest, tidy
from duelkit.engine.compiler.names import WAIT
from duelkit.packs import Pack
from duelkit.support.language import and_list, later, tr
from duelkit.support.wording import fill
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.card_words import card_names, card_template

_SECONDS = {"opening": 1.0, "action": 1.25, "result": 0.7, "switch": 0.9, "faint": 0.9, "end": 1.4}
_NEEDED = {
    "above": later("more than {needed}"),
    "at_least": later("{needed} or more"),
    "at_most": later("{needed} or less"),
}
_MOST_DETAILS = 3


def whole_amount(value: float) -> int:
    return max(1, round_nearest(abs(value))) if value else 0


@dataclass
class Beat:
    kind: str
    before: Board
    after: Board
    text: str = ""
    details: list[str] = field(default_factory=list)
    sums: list[str] = field(default_factory=list)
    happenings: list[events.Event] = field(default_factory=list)
    style: str = "strike"
    doomed: frozenset[int] = frozenset()  # at no health, but still to be told of fainting

    @property
    def detail(self) -> str:
        return " ".join(self.details)

    @property
    def seconds(self) -> float:
        return _SECONDS[self.kind]

    def log_lines(self) -> list[str]:
        return [" ".join(filter(None, [self.text, *self.details])), *(f"    {line}" for line in self.sums)]


class Narrator:
    def __init__(
        self, pack: Pack, began: events.Began, opening: str | None = None, hidden: tuple[int, ...] = ()
    ) -> None:
        self.pack, self.words = pack, pack.text
        self.board = Board.of(pack, began, hidden)
        self.opening = self.words.opening if opening is None else opening
        self._beats: list[Beat] = []
        self._targets: list[int] = []
        self._blows = self._actor = 0
        self._doomed: frozenset[int] = frozenset()

    def narrate(self, happenings: Iterable[events.Event]) -> list[Beat]:
        self._beats, happenings = [], list(happenings)
        for index, event in enumerate(happenings):
            if isinstance(event, events.Used | events.Resumed):
                during = takewhile(lambda next_one: not isinstance(next_one, events.Used), happenings[index + 1 :])
                self._blows = sum(isinstance(one, events.Checked) for one in during)
            # If nobody was asked in between, an action was never held up.
            is_repeat = isinstance(event, events.Resumed) and self._is_still_under_way(event)
            if not is_repeat and not self._is_secret(event):
                self._word(event)
            self.board = self.board.after(event)
            if self._beats and not isinstance(event, events.RoundBegan | events.Planned | events.Queued):
                self._beats[-1].happenings.append(event)
                self._beats[-1].after = self.board
        return [beat for beat in self._beats if beat.text or beat.details]

    def _is_secret(self, event: events.Event) -> bool:
        subject = events.private_to(event)
        return subject is not None and self.board.is_unseen(subject)

    def _is_still_under_way(self, event: events.Resumed) -> bool:
        told = self._beats[-1].happenings if self._beats else []
        return any(isinstance(e, events.Used) and (e.actor, e.action) == (event.actor, event.action) for e in told)

    def line(self, template: str, user: int = 0, target: int | None = None, /, **values: object) -> str:
        board = self.board
        side = board.fighters[user].side
        return fill(
            template,
            {
                "user": board.full_name(user),
                "target": board.full_name(user if target is None else target),
                "side": board.sides[side],
                "foes": board.sides[1 - side],
                **values,
            },
        )

    def _begin(self, kind: str, text: str) -> Beat:
        self._beats.append(Beat(kind, self.board, self.board, text, doomed=self._doomed))
        return self._beats[-1]

    def _add(self, text: str, verdict: bool = False) -> None:
        """A verdict on a lone blow joins the action's own line; anything else is a detail below it."""
        beat = self._beats[-1] if self._beats else None
        if not text:
            return
        if (
            beat is None
            or beat.kind not in ("action", "result")
            or (len(beat.details) >= _MOST_DETAILS and not verdict)
        ):
            self._begin("result", text)
        elif not beat.text or (verdict and len(self._targets) == 1 and self._blows < 2 and beat.kind == "action"):
            beat.text = beat.text if text in beat.text else f"{beat.text} {text}".strip()
        elif (
            verdict
            and beat.details
            and (self._blows < 2 or self.pack.rules.attack.check.roll or text != self.words.missed)
        ):
            beat.details[-1] += f" {text}"
        else:
            beat.details.append(text)

    def _trait_line(self, trait: str, key: str, target: int, default: str | None = None, **values: object) -> str:
        definition = self.pack.traits[trait]
        template = definition.text.get(key, getattr(self.words, default or key))  # type: ignore[call-overload]
        return self.line(template, target, trait=definition.name, **values)

    def _action_name(self, action: str) -> str:
        return self.pack.rules.actions[action].definition.name

    def _word(self, event: events.Event) -> None:
        words = self.words
        match event:
            case events.Began():
                self._begin("opening", self.line(self.opening))
            case events.Used() | events.Resumed():
                self._used(event)
            case events.Checked():
                self._checked(event)
            case events.InitiativeRolled():
                order = (
                    f"{self.board.full_name(i)} {roll:g}" for i, roll in zip(event.order, event.rolls, strict=False)
                )
                self._begin("result", self.line(words.initiative, order=", ".join(order)))
            case events.Saved():
                template = words.save_passed if event.passed else words.save_failed
                self._add(self.line(template, event.target, roll=f"{event.roll:g}", needed=f"{event.needed:g}"))
            case events.Absorbed():
                self._blame_trait(event)
                self._add(self._trait_line(event.trait, "absorbed", event.target, amount=whole_amount(event.amount)))
            case events.Damaged():
                self._damaged(event)
            case events.Healed() if event.amount:
                self._add(self.line(words.healed, event.target, amount=whole_amount(event.amount)))
            case events.Healed() if event.offered and self._targets == [event.target]:
                self._add(self.line(words.full_health, event.target))
            case events.TraitChanged() if not event.quiet:
                stages = self.pack.traits[event.trait].min_stacks < 0 and not event.removed
                key = ("rose" if event.change > 0 else "fell") if stages else "gained" if event.stacks else "lost"
                about = self._action_name(event.action) if event.action else ""
                self._add(self._trait_line(event.trait, key, event.target, stacks=f"{event.stacks:g}", action=about))
            case events.PlaceChanged() if not event.quiet and not self.pack.traits[event.trait].relic:
                self._place_changed(event)
            case events.CardsMoved() if not event.quiet:
                self._add(self.line(card_template(words, event), event.target, cards=card_names(self.board, event)))
            case events.Unaffected(reason="immune", trait=str(trait)) if self._was_just_hurt(event.target):
                self._add(self._trait_line(trait, "resisted", event.target))
            case events.Unaffected(reason="blocked", trait=str(trait)):
                self._add(self._trait_line(trait, "blocked", event.target), verdict=True)
            case events.Unaffected(reason="blocked" | "broke_free"):
                self._add(self.line(getattr(words, event.reason), event.target), verdict=True)
            case events.Redirected():
                usual = words.reflected if event.target == event.actor else words.redirected
                own = self.pack.traits[event.trait].text if event.trait else {}
                self._add(self.line(own.get("redirected", usual), event.spared, event.target), verdict=True)
            case events.Delayed():
                self._add(self.line(words.delayed if event.amount > 0 else words.hurried, event.target))
            case events.TurnGranted():
                self._add(self.line(words.extra_turn, event.target))
            case events.Moved():
                self._begin("switch", self.line(words.moved_back if event.back else words.moved_front, event.target))
            case events.Left() if self.board.fighters[event.target].hp > 0:
                template = {"caught": words.caught, "fled": words.left}.get(event.how, words.vanished)
                self._begin("faint", self.line(template, event.target))
            case events.Exposed():
                self._add(self.line(words.exposed, event.target, trait=self.pack.traits[event.trait].name))
            case events.Unaffected(reason="highest" | "lowest", trait=str(trait)):
                self._add(self._trait_line(trait, event.reason, event.target))
            case events.Unaffected():
                self._add(self.line(words.immune if event.reason == "immune" else words.failed, event.target), True)
            case events.PoolChanged() if not event.quiet:
                who = self.board.sides[event.side] if event.fighter is None else self.board.full_name(event.fighter)
                values = {
                    "target": who,
                    "amount": f"{abs(event.change):g}",
                    "pool": self.pack.rules.pools[event.pool].name_for(abs(event.change)),
                }
                if self._is_stolen(event):
                    self._add(self.line(words.stole, self._actor, **values))
                else:
                    self._add(fill(words.pool_rose if event.change > 0 else words.pool_fell, values))
            case events.Said():
                self._add(self.line(event.text, event.actor, event.target))
            case events.Switched():
                template = words.switched if self.board.fighters[event.leaving].hp > 0 else words.sent_in
                names = {"user": self.board.name(event.leaving), "target": self.board.after(event).name(event.entering)}
                self._begin("switch", self.line(fill(template, names), event.leaving))
            case events.Joined():
                self._begin(
                    "switch",
                    fill(words.joined, {"target": event.state.name, "side": self.board.sides[event.state.side]}),
                )
            case events.Fainted():
                self._doomed -= {event.target}
                self._begin("faint", self.line(words.fainted, event.target))
            case events.Revived():
                self._add(self.line(words.revived, event.target))
            case events.Dropped(by_trait=True):
                self._begin("result", self._trait_line(event.reason, "cancel", event.actor))
            case events.Dropped():
                template = {"no_target": words.no_target, "countered": words.countered}.get(
                    event.reason, words.unavailable
                )
                self._begin("result", self.line(template, event.actor, action=self._action_name(event.action)))
            case events.ChainStopped():
                names_in_chain = and_list(self.pack.traits[trait].name for trait in event.traits)
                self._begin("result", self.line(words.chain_stopped, trait=names_in_chain))
            case events.Ended():
                side = event.side if event.winner is None else event.winner
                template = words.won if event.winner is not None else getattr(words, event.reason, words.tie)
                if self.board.hidden == (event.winner,) and words.beaten:
                    template = words.beaten
                self._begin("end", fill(str(template), {"side": self.board.sides[side or 0]}))

    def _is_stolen(self, gain: events.PoolChanged) -> bool:
        before = self._beats[-1].happenings[-1] if self._beats and self._beats[-1].happenings else None
        is_loss = isinstance(before, events.PoolChanged) and before.quiet and before.side != gain.side
        return is_loss and (getattr(before, "pool", ""), getattr(before, "change", 0)) == (gain.pool, -gain.change)

    def _was_just_hurt(self, target: int) -> bool:
        earlier = self._beats[-1].happenings if self._beats else []
        return any(isinstance(event, events.Damaged) and event.target == target for event in earlier)

    def _place_changed(self, event: events.PlaceChanged) -> None:
        words, trait = self.words, self.pack.traits[event.trait]
        usual = words.place_gained if event.stacks else words.place_lost
        side = self.board.sides[event.side or 0]
        place = words.field if event.side is None else fill(words.side_place, {"side": side})
        values = {"trait": trait.name, "place": place, "target": place, "side": side, "stacks": f"{event.stacks:g}"}
        line = fill(trait.text.get("gained" if event.stacks else "lost", usual), values)
        self._add(line) if event.stacks else self._begin("result", line)

    def _used(self, event: events.Used | events.Resumed) -> None:
        action = self.pack.rules.actions[event.action].definition
        template, self._actor = self.words.used if action.text is None else action.text, event.actor
        if event.action == WAIT and self.board.piles_of(event.actor):
            template = ""  # the end of a turn of cards is no news
        self._targets = event.targets if isinstance(event, events.Used) else []
        template = template if isinstance(event, events.Used) else self.words.resumed
        beat = self._begin(
            "action", self.line(template, event.actor, next(iter(self._targets), None), action=action.name)
        )
        typed = self.pack.rules.book.types.get(action.type or "")
        beat.style = action.style or (typed and typed.style) or "strike"

    def _checked(self, event: events.Checked) -> None:
        if event.roll is not None and event.needed is not None:
            needed = tr(_NEEDED[self.pack.rules.attack.check.comparison], needed=f"{event.needed:g}")
            self._add(self.line(self.words.rolled, event.actor, event.target, roll=f"{event.roll:g}", needed=needed))
        elif self._beats and event.chance is not None and event.chance < 100:
            self._beats[-1].sums.append(tr("{chance} to hit", chance=f"{event.chance:g}%"))
        if not event.hit:
            self._add(self.line(self.words.missed, event.actor, event.target), verdict=True)

    def _blame_trait(self, event: events.Damaged | events.Absorbed) -> None:
        earlier = self._beats[-1].happenings if self._beats else []
        told = any(
            isinstance(e, events.Absorbed) and (e.cause, e.target) == (event.cause, event.target) for e in earlier
        )
        if event.by_trait and not told and not self.board.is_unseen(event.actor):
            self._targets = []
            self._begin("result", self._trait_line(event.cause, "damage", event.target, "trait_damage"))

    def _damaged(self, event: events.Damaged) -> None:
        words = self.words
        self._doomed |= {event.target} if event.hp <= 0 else set()
        damage = self.line(
            words.damage if event.amount >= 0 else words.healed, event.target, amount=whole_amount(event.amount)
        )
        self._blame_trait(event)
        self._add(damage)
        if event.critical:
            self._add(self.line(words.critical, event.actor, event.target), verdict=True)
        if event.effectiveness != 1:
            self._add(
                self.line(words.strong if event.effectiveness > 1 else words.weak, event.actor, event.target), True
            )
        if event.sums and self._beats:
            steps = [f"{name.replace('_', ' ')} {value:.5g}" for name, value in event.sums.items()]
            factors = [tr("critical")] if event.critical else []
            if event.effectiveness != 1:
                factors.append(f"x{event.effectiveness:g}")
            note = f" ({', '.join(factors)})" if factors else ""
            self._beats[-1].sums.append(
                tr(
                    "{steps} > dealt {amount}{note}",
                    steps=" > ".join(steps),
                    amount=f"{tidy(event.amount):.5g}",
                    note=note,
                )
            )
