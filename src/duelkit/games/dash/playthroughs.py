"""Stages played by the autopilot and an agent, for the lab."""

from duelkit.agents import decide
from duelkit.campaign.tasks import FightResult, RunResult
from duelkit.engine.base.dice import derive_seed
from duelkit.games.dash.attempt import Attempt
from duelkit.games.dash.catalogue import Catalogue, catalogue_of
from duelkit.games.dash.definitions import RED_RINGS, RINGS
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.autopilot import Autopilot
from duelkit.games.dash.team import CAREER, line_ups
from duelkit.packs import Pack

MOST_CHASES = 20


def play_stage(attempt: Attempt, agent: str = "greedy") -> int:
    """Gives the rounds that its duels lasted."""
    rounds = 0
    while attempt.won is None and attempt.chases < MOST_CHASES:
        pilot = Autopilot(chase := attempt.begin_chase())
        while not chase.finished:
            pilot.run()
            if chase.crash and not chase.red_rings:
                attempt.won = False
                return rounds
            attempt.use_continue()
        battle = attempt.begin_duel(events=False)
        agents = attempt.agents(agent)
        while battle.outcome is None:
            attempt.choose(decide(battle, agents))
        rounds += battle.round
        attempt.end_duel()
    return rounds


def _spend(profile: Profile) -> None:
    """Always on the cheapest thing that helps: an upgrade for the Main Grid, or a card for the Secondary."""
    catalogue, room = profile.catalogue, profile.catalogue.pack.rules.ruleset.max_support
    while True:
        upgrades = ((card, profile.next_upgrade(card)) for card in profile.main)
        prices = {card: step.price for card, step in upgrades if step and not profile.shortfall(step.price)}
        on_sale = (name for name in catalogue.cards if len(profile.support) < room and not profile.refusal(name))
        prices |= {name: catalogue.cards[name].price for name in on_sale}
        if not (wares := [name for name, price in prices.items() if RED_RINGS not in price]):
            return
        if (name := min(wares, key=lambda name: prices[name][RINGS])) in profile.cards:
            profile.upgrade(name)
        else:
            profile.buy(name)
            profile.place(False, len(profile.support), name)


def _visit(stop: str, step: int, attempt: Attempt, agent: str, funds: int) -> FightResult:
    rounds, won = play_stage(attempt, agent), attempt.won
    return FightResult(stop, step, bool(won), not won, won is None, rounds, 1, funds + attempt.banked)


def career(catalogue: Catalogue, seed: int, agent: str) -> list[FightResult]:
    """Story with what it earns on the way. Each stage has a second try, and the last visit says how it ended."""
    profile, visits = Profile(catalogue), []
    for step, stage in enumerate((s for s in catalogue.stages.values() if s.group == "story"), start=1):
        for go in range(2):
            attempt = Attempt(profile, profile.team(), stage, derive_seed(seed, stage.id, go))
            visits.append(_visit(f"{stage.id}{CAREER}", step, attempt, agent, profile.wallet[RINGS]))
            _spend(profile)
            if attempt.won:
                break
        else:
            break
    return visits


def with_nothing_bought(catalogue: Catalogue, seed: int, agent: str) -> list[FightResult]:
    """Each line-up, once. In Story, funds are all that has been banked so far."""
    visits, funds = [], 0
    for stop, (stage, team) in line_ups(catalogue).items():
        in_story = stage.group == "story" and stop == stage.id
        attempt = Attempt(Profile(catalogue), team, stage, derive_seed(seed, stage.id))
        visits.append(_visit(stop, 0, attempt, agent, funds * in_story))
        funds += attempt.banked * in_story
    return visits


def play_through(pack: Pack, seed: int, agent: str) -> RunResult:
    """It is won if the career finishes Story."""
    catalogue = catalogue_of(pack)
    story = career(catalogue, seed, agent)
    return RunResult(
        "lost" if story and story[-1].lost else "won", [*story, *with_nothing_bought(catalogue, seed, agent)]
    )
