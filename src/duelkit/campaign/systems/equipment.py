"""What a change of gear carries along. A piece comes back as it was when it was taken off."""

from duelkit.campaign.state.character import Character
from duelkit.campaign.state.run_state import RunState
from duelkit.engine.base import limits
from duelkit.engine.mechanics.traits import start_timers
from duelkit.engine.play.battle import Battle
from duelkit.engine.play.roster import Roster
from duelkit.engine.play.snapshot import snapshot


def _take_down(run: RunState, gear: str) -> tuple[str, float, int]:
    piece = next((piece for piece in run.shelved if piece[0] == gear), None)
    if piece:
        run.shelved.remove(piece)
    return piece or (gear, 1, 0)


def refit(run: RunState, wearer: Character, old: str | None, new: str) -> None:
    if run.battle is not None:
        _refit_in_battle(run, wearer, old, new)
        return
    if old and old in (*wearer.stacks, *wearer.durations):
        run.shelved.append((old, wearer.stacks.pop(old, 1), wearer.durations.pop(old, 0)))
    _, stacks, turns = _take_down(run, new)
    wearer.stacks |= {new: stacks} if stacks != 1 else {}
    wearer.durations |= {new: turns} if turns else {}


def _refit_in_battle(run: RunState, wearer: Character, old: str | None, new: str) -> None:
    """The same position is set up again with the new gear."""
    battle = run.battle
    assert battle is not None
    index = [id(member) for member in run.party.fighting_order()].index(id(wearer))
    fighter, state, (ours, theirs) = battle.fighters[index], snapshot(battle), battle.roster.scenario.sides
    stored = state["fighters"][index]
    if old:
        run.shelved.append(next(((old, held[1], held[2]) for held in stored["traits"] if held[0] == old), (old, 0, 0)))
    piece = _take_down(run, new)
    others = [held for held in stored["traits"] if held[0] not in (old, new)]
    stored["traits"] = [piece, *others] if piece[1] else others
    if fighter.hp == fighter.max_hp and not fighter.scarred:
        stored["hp"] = limits.NUMBER - 1  # the unhurt stay unhurt: resuming brings this down to the new maximum
    else:
        stored["scarred"] = True
    team = (*ours.team[:index], wearer.as_member(), *ours.team[index + 1 :])
    setup = battle.roster.scenario.replace(sides=(ours.replace(team=team), theirs))
    run.battle = Battle.resume(Roster(run.world.rules, setup), state, run.events)
    start_timers(run.battle, run.battle.fighters[index])
