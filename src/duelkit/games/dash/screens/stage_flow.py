"""Plays a stage or an endless run on screen: the chase, the duel, any escape and second chase, and the results."""

from dataclasses import replace

from duelkit.agents import HUMAN
from duelkit.games.dash.attempt import Attempt, EndlessRun
from duelkit.games.dash.run_session import RunSession
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.screens import still_screens
from duelkit.games.dash.screens.live import LiveChase
from duelkit.games.dash.screens.preparation import PlayMode
from duelkit.games.dash.screens.still_screens import show_dialogue, zone_screen
from duelkit.games.dash.screens.text_chase import play_chase_by_rows
from duelkit.games.dash.team import quarry_among
from duelkit.support.language import tr, trn
from duelkit.ui.flows.adventure.menu_items import unit_art
from duelkit.ui.flows.battle import battle_background, play_battle
from duelkit.ui.shell.screens import Figure, Flow, Item, Menu, Screen
from duelkit.ui.shell.session import Session

_DEMONSTRATION_AGENT = "planner"  # fights the duels of a stage that is watched


def play_stage(session: Session, attempt: Attempt, mode: PlayMode, *, shows_intro: bool) -> Flow[bool]:
    """Play an attempt to its end, and return whether the player wants to try the stage again at once."""
    if shows_intro:
        yield from show_dialogue(attempt, attempt.stage.before)
    is_resumed = attempt.chase_count > 0
    if is_resumed:
        yield from _play_duel(session, attempt, mode)
    while attempt.won is None:
        has_caught_up = yield from _play_chase(session, attempt, _begin_live_chase(attempt, mode), mode)
        if not has_caught_up:
            break
        attempt.begin_duel()
        yield from _play_duel(session, attempt, mode)
    if attempt.won:
        yield from show_dialogue(attempt, attempt.stage.after)
    if mode is PlayMode.AUTOPILOT:
        yield still_screens.demonstration_result_screen(attempt)
        return False
    return (yield from _show_results(attempt))


def play_endless(session: Session, run: EndlessRun, mode: PlayMode) -> Flow[None]:
    """Play an endless run until the player gives up after a crash, and show how far it went."""
    previous_best = run.profile.best_distance
    yield from _play_chase(session, run, LiveChase(run.chase, run.zone), mode)
    yield still_screens.endless_result_screen(run, previous_best)


def _begin_live_chase(attempt: Attempt, mode: PlayMode) -> LiveChase:
    """Begin the attempt's next chase, and set up its picture."""
    return LiveChase(
        attempt.begin_chase(),
        attempt.zone,
        quarry_art=unit_art(quarry_among(attempt.catalogue, attempt.enemies)),
        egg_art=attempt.stage.egg or "",
        shows_tips=attempt.stage.tips,
        uses_autopilot=mode is PlayMode.AUTOPILOT,
    )


def _play_chase(session: Session, run: RunSession, live: LiveChase, mode: PlayMode) -> Flow[bool]:
    """Play a chase, offering a red ring at each crash. Returns whether it finished, and was not given up."""
    is_in_words = session.text_only or mode is PlayMode.BY_ROWS
    while True:
        if not is_in_words:
            yield replace(zone_screen(run), live=live)
        elif mode is PlayMode.AUTOPILOT:
            Autopilot(run.chase).run()  # there is no picture to watch
        else:
            yield from play_chase_by_rows(session, zone_screen(run), run.chase)
        if run.chase.is_finished:
            return True
        wants_to_continue = yield _crash_screen(run)
        if not wants_to_continue:
            return False
        run.continue_after_crash()
        live.resume()


def _crash_screen(run: RunSession) -> Screen:
    """Says why the chase crashed, and asks whether to spend a red ring. It is answered with True or False."""
    chase = run.chase
    use_red_ring = Item(
        tr("Use a red ring"),
        value=True,
        detail=(trn("You have {count} red ring.", "You have {count} red rings.", chase.red_rings),),
        refusal="" if chase.red_rings else tr("You have none."),
    )
    menu = Menu((use_red_ring, Item(tr("Give up"), value=False)), cursor=0 if chase.red_rings else 1)
    figures = () if chase.has_fallen else (Figure(chase.leader.derived.art, x=0.5, pose="faint"),)
    return replace(
        zone_screen(run), tune="", banner=tr("Game over"), figures=figures, text=chase.crash_reason, menu=menu
    )


def _play_duel(session: Session, attempt: Attempt, mode: PlayMode) -> Flow[None]:
    """Play the duel that the attempt has begun, announcing any edge before it and any escape after it."""
    if attempt.edge:
        yield still_screens.edge_screen(attempt, attempt.edge)
    pack = attempt.catalogue.pack
    is_boss = quarry_among(attempt.catalogue, attempt.enemies).size > 1
    duel_screen = battle_background(pack, attempt.zone.backdrop, "boss" if is_boss else "battle")
    agents = attempt.duel_agents(_DEMONSTRATION_AGENT if mode is PlayMode.AUTOPILOT else HUMAN)
    yield from play_battle(session, pack, attempt, agents, duel_screen, opening=tr("Caught up! {foes} turn to fight."))
    attempt.end_duel()
    if attempt.won is None:
        yield replace(zone_screen(attempt), text=tr("After them! They keep their wounds, and you keep your rings."))


def _show_results(attempt: Attempt) -> Flow[bool]:
    """Show what the player's attempt brought in, and return whether they want to try again."""
    if attempt.freed_animals:
        yield still_screens.freed_animals_screen(attempt)
    if attempt.won:
        yield still_screens.earnings_screen(attempt)
    try_again = Item(tr("Try again"), value=True)
    move_on = Item(tr("Continue"), value=False)
    items = (move_on, try_again) if attempt.won else (try_again, move_on)
    wants_to_retry: bool = yield replace(still_screens.stage_result_screen(attempt), menu=Menu(items))
    return wants_to_retry
