"""Unattended play for the lab: the autopilot runs the chases, and an agent fights the duels."""

from collections.abc import Mapping

from duelkit.agents import decide
from duelkit.campaign.results import FightResult, RunResult
from duelkit.engine.base.dice import derive_seed
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.catalogue import Catalogue, catalogue_of
from duelkit.games.dash.definitions import RED_RINGS, RINGS
from duelkit.games.dash.profile import GridPlace, Profile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.team import CAREER_SUFFIX, stage_line_ups
from duelkit.packs import Pack

MAX_CHASES = 20  # an attempt whose enemies escape this often is given up as stalled
TRIES_PER_STAGE = 2  # in a career
_NOT_IN_CAREER = 0  # the `step` of a fight that is no part of the career


def play_through(pack: Pack, seed: int, agent: str) -> RunResult:
    """Play a career, and then every line-up with nothing bought. The run is won if the career finishes Story."""
    catalogue = catalogue_of(pack)
    career_fights = play_career(catalogue, seed, agent)
    line_up_fights = play_line_ups(catalogue, seed, agent)
    is_lost = bool(career_fights) and career_fights[-1].lost
    return RunResult("lost" if is_lost else "won", career_fights + line_up_fights)


def play_career(catalogue: Catalogue, seed: int, agent: str) -> list[FightResult]:
    """Play Story in order with one profile, which spends what it earns on the way.

    The career stops at a stage that is lost on every try, so the last result says how it ended.
    """
    profile = Profile(catalogue)
    results = []
    for step, stage in enumerate(catalogue.stages_in("story"), start=1):
        for try_number in range(TRIES_PER_STAGE):
            attempt = Attempt(profile, profile.team(), stage, derive_seed(seed, stage.id, try_number))
            stop = stage.id + CAREER_SUFFIX
            results.append(_play_and_report(attempt, agent, stop=stop, step=step, funds=profile.wallet[RINGS]))
            _spend_rings(profile)
            if attempt.won:
                break
        if not results[-1].won:
            break
    return results


def play_line_ups(catalogue: Catalogue, seed: int, agent: str) -> list[FightResult]:
    """Play each line-up once, with a new profile every time.

    The funds of a Story stage with the starting team are all that those stages have banked so far.
    """
    results = []
    story_funds = 0
    for stop, (stage, team) in stage_line_ups(catalogue).items():
        is_in_story = stage.group == "story" and stop == stage.id
        attempt = Attempt(Profile(catalogue), team, stage, derive_seed(seed, stage.id))
        funds = story_funds if is_in_story else 0
        results.append(_play_and_report(attempt, agent, stop=stop, step=_NOT_IN_CAREER, funds=funds))
        if is_in_story:
            story_funds += attempt.rings_banked
    return results


def autoplay_stage(attempt: Attempt, agent: str = "greedy") -> int:
    """Play an attempt until it is won, lost or stalled, and return how many rounds its duels lasted."""
    rounds = 0
    while attempt.won is None and attempt.chase_count < MAX_CHASES:
        if not _run_chase(attempt):
            attempt.won = False
            break
        battle = attempt.begin_duel(events=False)
        agents = attempt.duel_agents(agent)
        while battle.outcome is None:
            attempt.choose(decide(battle, agents))
        rounds += battle.round
        attempt.end_duel()
    return rounds


def _run_chase(attempt: Attempt) -> bool:
    """Run the next chase, spending a red ring on each crash. Returns whether the enemy was reached."""
    chase = attempt.begin_chase()
    autopilot = Autopilot(chase)
    while not chase.is_finished:
        autopilot.run()
        if chase.crash_reason and not chase.red_rings:
            return False
        attempt.continue_after_crash()
    return True


def _play_and_report(attempt: Attempt, agent: str, *, stop: str, step: int, funds: int) -> FightResult:
    """Play an attempt, and describe it as the lab expects. `funds` are the rings that were banked before it."""
    rounds = autoplay_stage(attempt, agent)
    return FightResult(
        place_id=stop,
        step=step,
        won=bool(attempt.won),
        lost=not attempt.won,
        stalled=attempt.won is None,
        rounds=rounds,
        level=1,  # cards have no levels
        funds=funds + attempt.rings_banked,
    )


def _spend_rings(profile: Profile) -> None:
    """Buy the cheapest thing that helps, again and again, until nothing more can be afforded."""
    while prices := _affordable_improvements(profile):
        card_id = min(prices, key=lambda candidate: prices[candidate][RINGS])
        if card_id in profile.cards:
            profile.buy_upgrade(card_id)
        else:
            profile.buy(card_id)
            profile.place_card(GridPlace(is_main=False, position=len(profile.support)), card_id)


def _affordable_improvements(profile: Profile) -> dict[str, Mapping[str, int]]:
    """By card, the price of an upgrade for the Main Grid or of a new card for the Secondary. None costs red rings."""
    catalogue = profile.catalogue
    prices: dict[str, Mapping[str, int]] = {}
    for card_id in profile.main:
        upgrade = profile.next_upgrade(card_id)
        if upgrade and not profile.payment_refusal(upgrade.price):
            prices[card_id] = upgrade.price
    if len(profile.support) < catalogue.support_grid_size:
        for card_id, card in catalogue.cards.items():
            if not profile.purchase_refusal(card_id):
                prices[card_id] = card.price
    return {card_id: price for card_id, price in prices.items() if RED_RINGS not in price}
