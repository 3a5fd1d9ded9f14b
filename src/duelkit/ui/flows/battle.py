"""One battle on screen, for any pack."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from duelkit.agents import Agent, seat_agents
from duelkit.engine.base import events
from duelkit.engine.base.requests import Option, Outcome
from duelkit.engine.mechanics.appearance import describe
from duelkit.engine.mechanics.state import GONE, SUPPORT
from duelkit.engine.play.battle import Battle
from duelkit.packs import Pack
from duelkit.storage.replays import Recorder
from duelkit.support.language import tr, trn
from duelkit.ui.flows.battle_items import threats
from duelkit.ui.flows.battle_menus import BattleMenus
from duelkit.ui.flows.thinking import think
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.narrator import Beat, Narrator
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.pause import leave_item, pause_menu, scenery
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session


class BattleDriver(Protocol):
    """A battle, and whoever wants to know of each choice: a recorder, or a run that saves itself."""

    @property
    def battle(self) -> Battle: ...

    def choose(self, option: Option) -> list[events.Event]: ...


def battle_place(pack: Pack, backdrop: str = "", tune: str | None = None) -> Screen:
    return Screen(pack=pack, backdrop=backdrop or pack.look.backdrop, tune=tune or "battle")


def beat_screen(place: Screen, beat: Beat) -> Screen:
    return replace(place, board=beat.after, beat=beat, text=beat.text, detail=beat.detail, brief=True)


def help_page(place: Screen, text: str) -> Flow[None]:
    yield replace(scenery(place), title=tr("Help"), page=tuple(text.splitlines()))


def _narrate(session: Session, place: Screen, narrator: Narrator, happened: Iterable[events.Event]) -> Flow[None]:
    for beat in narrator.narrate(happened):
        session.log.extend(beat.log_lines())
        yield beat_screen(place, beat)


def _exit_menu(session: Session, place: Screen, question: str) -> Flow[None]:
    items = (leave_item(session), Item(tr("No, go back"), detail=(tr("Keep fighting."),)))
    if door := (yield replace(place, text=question, menu=Menu(items, cursor=1))):
        yield from door()


def fight(
    session: Session,
    pack: Pack,
    bout: BattleDriver,
    agents: Sequence[Agent | None],
    place: Screen,
    extras: Callable[[Screen], Sequence[Item]] = lambda place: (),
    opening: str | None = None,
    known: frozenset[str] = frozenset(),
) -> Flow[Outcome]:
    """Play to the end. A seat with no agent is a person's. `extras` are more menu items, which cost no turn."""
    began = bout.battle.opening[0]
    assert isinstance(began, events.Began)
    people = {side for side, agent in zip(bout.battle.roster.seat_sides, agents, strict=True) if agent is None}
    narrator = Narrator(pack, began, opening, hidden=tuple(1 - side for side in people))
    hidden, narrator.board = narrator.board.hidden, replace(narrator.board, known=known)
    memory: dict[object, int] = {}
    session.log.clear()
    yield from _narrate(session, place, narrator, bout.battle.opening)
    while (request := bout.battle.request) is not None:
        if (agent := agents[request.seat]) is not None:
            waiting = replace(place, board=narrator.board, text=narrator.line(pack.text.thinking, request.actor))
            choice = yield from think(session, agent, bout.battle.observe(request.seat), waiting)
        elif len(request.options) == 1 and bout.battle.fighters[request.actor].spec.summoned:
            choice = request.options[0]
        else:
            board = Board.of(pack, describe(bout.battle), (1 - bout.battle.roster.seat_sides[request.seat],))
            expected = threats(bout.battle.observe(request.seat)) if any(bout.battle.roster.telegraphs) else {}
            narrator.board = replace(board, threats=expected, known=known)
            here = replace(place, board=narrator.board)
            if sum(agent is None for agent in agents) > 1:
                here = replace(here, speaker=tr("Player {count}", count=agents[: request.seat + 1].count(None)))
            doors = list(extras(here))
            if pack.text.help and pack.world.campaign.extras_in_battle:
                doors.append(
                    Item(
                        tr("Help"), lambda: help_page(place, pack.text.help), detail=(tr("The rules. Costs no turn."),)
                    )
                )
            if pack.text.quit_question:
                doors.append(
                    Item(
                        pack.text.quit,
                        partial(_exit_menu, session, here, pack.text.quit_question),
                        detail=(tr("Leave the game."),),
                    )
                )
            else:
                doors.append(
                    Item(pack.text.quit, partial(pause_menu, session, here), detail=(tr("Pause, or see the log."),))
                )
            picked = yield from BattleMenus(bout.battle, narrator, here, session, memory).choose(doors)
            if not isinstance(picked, Option):
                yield from picked()
                continue
            choice, narrator.board = picked, replace(narrator.board, hidden=hidden)
        yield from _narrate(session, place, narrator, bout.choose(choice))
    assert bout.battle.outcome is not None
    return bout.battle.outcome


def result_screen(place: Screen, battle: Battle, agents: Sequence[Agent | None]) -> Screen:
    """Victory or defeat if the people were all on one side, and otherwise who won."""
    outcome, board = battle.outcome, describe(battle)
    assert outcome is not None
    people = {side for side, agent in zip(battle.roster.seat_sides, agents, strict=True) if agent is None}
    lost = len(people) == 1 and outcome.winner not in (*people, None)
    if outcome.winner is None:
        title = tr("Escaped") if outcome.reason in ("fled", "round_limit") else tr("Draw")
    else:
        title = (
            tr("Winner: {side}", side=board.sides[outcome.winner])
            if len(people) != 1
            else tr("Defeat")
            if lost
            else tr("Victory!")
        )
    side = min(people) if lost else outcome.winner or 0
    shown = [fighter for fighter in board.fighters if fighter.side == side and fighter.zone not in (SUPPORT, GONE)][:5]
    figures = tuple(
        Figure(fighter.art, (index + 1) / (len(shown) + 1), "cheer" if fighter.hp > 0 and not lost else "faint")
        for index, fighter in enumerate(shown)
    )
    text = trn("The battle lasted {count} round.", "The battle lasted {count} rounds.", outcome.rounds)
    if place.pack and (word := place.pack.text.round) != tr("Round"):
        text = trn(
            "The battle lasted {count} {word}.", "The battle lasted {count} {word}s.", outcome.rounds, word=word.lower()
        )
    if outcome.caught:
        text += " " + tr("Caught: {names}.", names=", ".join(board.fighters[index].name for index in outcome.caught))
    jingle = "" if outcome.winner is None else "lose" if lost else "win"
    return replace(scenery(place), tune="", jingle=jingle, banner=title, figures=figures, text=text)


def lone_battle(session: Session, pack: Pack, recorder: Recorder, seats: Sequence[str]) -> Flow[Screen]:
    """A battle outside any campaign. Gives its result screen, not yet shown."""
    battle = recorder.battle
    agents, place = seat_agents(seats, battle.seed), battle_place(pack, battle.roster.scenario.backdrop)
    yield from fight(session, pack, recorder, agents, place)
    return result_screen(place, battle, agents)


class BattleModel(FlowModel):
    """`seats` names who plays each seat."""

    def __init__(self, pack: Pack, recorder: Recorder, seats: Sequence[str], session: Session | None = None) -> None:
        super().__init__(session)
        self.pack, self.recorder, self.seats = pack, recorder, seats

    def flow(self) -> Flow[None]:
        yield (yield from lone_battle(self.session, self.pack, self.recorder, self.seats))
