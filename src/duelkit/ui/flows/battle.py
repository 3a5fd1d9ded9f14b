"""One battle on screen, for any pack: its narration, the agents' turns and the players' menus."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from duelkit.agents import Agent, seat_agents
from duelkit.engine.base import events
from duelkit.engine.base.requests import Option, Outcome, Request
from duelkit.engine.mechanics.descriptions import describe_battle
from duelkit.engine.play.battle import Battle
from duelkit.packs import Pack
from duelkit.storage.replays import Recorder
from duelkit.support.language import tr
from duelkit.ui.flows.action_previews import threat_texts
from duelkit.ui.flows.battle_menus import BattleMenus, CursorMemory
from duelkit.ui.flows.battle_result import result_screen
from duelkit.ui.flows.thinking import think
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.event_text import fill_line
from duelkit.ui.narration.narrator import Beat, Narrator
from duelkit.ui.shell.model import FlowModel
from duelkit.ui.shell.pause import confirm_quit_item, pause_menu
from duelkit.ui.shell.screens import Flow, Item, Menu, MenuAction, Screen, background_of
from duelkit.ui.shell.session import Session


class BattleDriver(Protocol):
    """Owns a battle and makes its choices, so that it can act on each: a recorder notes it, and a run saves itself."""

    @property
    def battle(self) -> Battle:
        """The battle that is being played."""

    def choose(self, option: Option) -> list[events.Event]:
        """Answer the battle's request, and return what happened."""


def battle_background(pack: Pack, backdrop: str = "", tune: str | None = None) -> Screen:
    """Return the empty screen that a battle is shown on. By default it has the pack's backdrop and the battle tune."""
    return Screen(pack=pack, backdrop=backdrop or pack.look.backdrop, tune=tune or "battle")


def beat_screen(background: Screen, beat: Beat) -> Screen:
    """Return the screen that words and animates one beat, and then goes on by itself."""
    return replace(background, board=beat.after, beat=beat, text=beat.text, detail=beat.detail, auto_advances=True)


def show_help(behind: Screen, text: str) -> Flow[None]:
    """Show a game's rules as a page of text."""
    yield replace(background_of(behind), title=tr("Help"), page=tuple(text.splitlines()))


def play_battle(
    session: Session,
    pack: Pack,
    driver: BattleDriver,
    agents: Sequence[Agent | None],
    background: Screen,
    *,
    opening: str | None = None,
    extra_items: Callable[[], Sequence[Item]] = list,
    caught_units: frozenset[str] = frozenset(),
) -> Flow[Outcome]:
    """Play a battle to its end on screen, and return its outcome.

    `agents` has one entry for each seat, with None for a person. `opening` replaces the pack's first line.
    `extra_items` returns further items for the battle menu, whose values are `MenuAction`s that cost no turn. Foes
    that are among `caught_units` get a badge that says so.
    """
    began = driver.battle.opening[0]
    assert isinstance(began, events.Began)
    hidden_sides = tuple(1 - side for side in _human_sides(driver.battle, agents))
    narrator = Narrator(pack, began, opening, hidden_sides)
    narrator.board = replace(narrator.board, caught_units=caught_units)
    return (yield from _BattleFlow(session, driver, agents, background, narrator, extra_items).play())


def _human_sides(battle: Battle, agents: Sequence[Agent | None]) -> set[int]:
    """Return the sides on which a person has a seat."""
    return {side for side, agent in zip(battle.roster.seat_sides, agents, strict=True) if agent is None}


class _BattleFlow:
    """The loop of one battle: get a choice from an agent or a person, make it, and narrate what follows."""

    def __init__(
        self,
        session: Session,
        driver: BattleDriver,
        agents: Sequence[Agent | None],
        background: Screen,
        narrator: Narrator,
        extra_items: Callable[[], Sequence[Item]],
    ) -> None:
        self._session = session
        self._pack = narrator.board.pack
        self._driver = driver
        self._agents = agents
        self._background = background
        self._narrator = narrator
        self._extra_items = extra_items
        self._cursor_memory: CursorMemory = {}

    def play(self) -> Flow[Outcome]:
        """Narrate the opening, and then answer requests until there is an outcome."""
        self._session.log.clear()
        yield from self._narrate(self._driver.battle.opening)
        while (request := self._driver.battle.request) is not None:
            option = yield from self._get_choice(request)
            if option is not None:
                yield from self._narrate(self._driver.choose(option))
        outcome = self._driver.battle.outcome
        assert outcome is not None
        return outcome

    def _narrate(self, new_events: Iterable[events.Event]) -> Flow[None]:
        for beat in self._narrator.narrate(new_events):
            self._session.log.extend(beat.log_lines())
            yield beat_screen(self._background, beat)

    def _get_choice(self, request: Request) -> Flow[Option | None]:
        """Get the answer to a request from whoever sits in its seat. None means that it has to be asked again."""
        agent = self._agents[request.seat]
        if agent is not None:
            return (yield from self._ask_agent(agent, request))
        is_summon = self._driver.battle.fighters[request.actor].spec.summoned
        if is_summon and len(request.options) == 1:
            return request.options[0]
        return (yield from self._ask_person(request))

    def _ask_agent(self, agent: Agent, request: Request) -> Flow[Option]:
        board = self._narrator.board
        text = fill_line(board, self._pack.text.thinking, request.actor)
        waiting_screen = replace(self._background, board=board, text=text)
        return (yield from think(self._session, agent, self._driver.battle.observe(request.seat), waiting_screen))

    def _ask_person(self, request: Request) -> Flow[Option | None]:
        """Show the battle menus. If an item that costs no turn is picked, show its screens and return None."""
        board = self._board_for_seat(request.seat)
        # The narrator takes over this exact board, but goes on hiding what any of the players may not see.
        self._narrator.board = replace(board, hidden_sides=self._narrator.board.hidden_sides)
        screen = replace(self._background, board=board)
        if self._agents.count(None) > 1:
            player_number = self._agents[: request.seat + 1].count(None)
            screen = replace(screen, speaker=tr("Player {count}", count=player_number))

        menus = BattleMenus(self._session, self._driver.battle, board, screen, self._cursor_memory)
        picked = yield from menus.choose(self._free_items(screen))
        if isinstance(picked, Option):
            return picked
        yield from picked()
        return None

    def _board_for_seat(self, seat: int) -> Board:
        """Build a board from the battle itself, as one seat may see it, with the damage that foes threaten."""
        battle = self._driver.battle
        opposing_side = 1 - battle.roster.seat_sides[seat]
        board = Board.from_event(self._pack, describe_battle(battle), hidden_sides=(opposing_side,))
        expected_damage = threat_texts(battle.observe(seat)) if any(battle.roster.telegraphs) else {}
        return replace(board, threats=expected_damage, caught_units=self._narrator.board.caught_units)

    def _free_items(self, screen: Screen) -> list[Item]:
        """Return the menu items that cost no turn: the caller's own, the help, and a way to pause or quit."""
        wording = self._pack.text
        items = list(self._extra_items())
        if wording.help and self._pack.world.campaign.extras_in_battle:
            open_help = partial(show_help, screen, wording.help)
            items.append(Item(tr("Help"), open_help, detail=(tr("The rules. Costs no turn."),)))
        if wording.quit_question:
            ask_to_quit = partial(_confirm_quit, self._session, screen, wording.quit_question)
            items.append(Item(wording.quit, ask_to_quit, detail=(tr("Leave the game."),)))
        else:
            pause = partial(pause_menu, self._session, screen)
            items.append(Item(wording.quit, pause, detail=(tr("Pause, or see the log."),)))
        return items


def _confirm_quit(session: Session, screen: Screen, question: str) -> Flow[None]:
    """Ask whether to quit, with the cursor on no."""
    items = (confirm_quit_item(session), Item(tr("No, go back"), detail=(tr("Keep fighting."),)))
    action: MenuAction | None = yield replace(screen, text=question, menu=Menu(items, cursor=1))
    if action is not None:
        yield from action()


def standalone_battle(session: Session, pack: Pack, recorder: Recorder, seats: Sequence[str]) -> Flow[Screen]:
    """Play a battle outside any campaign, with the agent that `seats` names in each seat.

    The result screen is returned and not shown, so that the caller can add a menu to it.
    """
    battle = recorder.battle
    agents = seat_agents(seats, battle.seed)
    background = battle_background(pack, battle.roster.scenario.backdrop)
    yield from play_battle(session, pack, recorder, agents, background)
    return result_screen(pack, background, battle, _human_sides(battle, agents))


class BattleModel(FlowModel):
    """Plays a single battle and shows its result. `seats` names the agent in each seat."""

    def __init__(self, pack: Pack, recorder: Recorder, seats: Sequence[str], session: Session | None = None) -> None:
        super().__init__(session)
        self.pack = pack
        self.recorder = recorder
        self.seats = seats

    def flow(self) -> Flow[None]:
        result = yield from standalone_battle(self.session, self.pack, self.recorder, self.seats)
        yield result
