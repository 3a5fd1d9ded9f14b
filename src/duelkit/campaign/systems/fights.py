"""A place's fight: starting it, and what its outcome leads to."""

from collections.abc import Mapping

from duelkit.campaign.state.character import Character
from duelkit.campaign.state.party import FOE_SIDE, PARTY_SIDE
from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.story_state import Rematch
from duelkit.campaign.systems import battle_setup, collecting, defeats, endings, equipment, growth
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.play.battle import Battle


def start_fight(run: RunState, task: Task) -> None:
    """Start the current place's battle, once the party has lined up. A place with no fight is passed at once."""
    fight = run.place.fight
    if fight is None:
        run.push(*run.scene_tasks_at("encounters", run.place.id, "after"), Task("leave"))
        return
    defeats.revive_if_all_fallen(run)
    has_lined_up = bool(task.amount)
    if run.world.campaign.line_up and not has_lined_up:
        _ask_for_line_up(run)
        return
    run.battle = battle_setup.create_battle(run, fight)
    run.push(Task("battle"))


def _ask_for_line_up(run: RunState) -> None:
    """Ask who takes each position on the field, for as long as there is more than one member to choose from."""
    run.party.team = run.party.fighting_order()
    standing = [member for member in run.party.team if member.standing]
    positions = min(run.world.campaign.slots or 0, len(standing) - 1)
    questions = [Task("line_up", who=position) for position in range(positions)]
    run.push(*questions, Task("meet", amount=1))


def fill_position(run: RunState, task: Task, choice: Choice) -> None:
    """Put the chosen member in the position of the line-up that was asked about."""
    run.party.move_member(choice.who, to=task.who)


def conclude(run: RunState, task: Task, choice: Choice) -> None:
    """Bring the party out of a battle that has ended, and go on to a win, a defeat or an escape."""
    battle = run.battle
    assert battle is not None
    assert battle.outcome is not None
    run.battle = None
    winner = battle.outcome.winner
    participants = battle_setup.fighting_members(run)
    team_before = tuple(member.as_member() for member in run.party.team)
    counts_before = run.party.inventory.counts

    equipment.reset_removed_gear(run)
    run.party.carry_over(battle, participants)
    collecting.record_foes_seen(run, battle)
    run.story.won = winner == PARTY_SIDE
    run.story.prompt = None

    have_all_fallen = not any(member.standing for member in participants)
    if run.story.won:
        if have_all_fallen:
            _revive_survivor(battle, participants)
        enemy_levels = sum(fighter.level for fighter in battle.roster.origin.fighters if fighter.side == FOE_SIDE)
        win_fight(run, enemy_levels, collecting.take_caught_foes(run, battle))
    elif winner == FOE_SIDE or have_all_fallen:
        defeats.lose(run, Rematch(team=team_before, spent=_spent_since(run, counts_before)))
    else:
        join_tasks = collecting.take_caught_foes(run, battle)
        _escape(run)
        run.push(*join_tasks)


def _revive_survivor(battle: Battle, participants: list[Character]) -> None:
    """Leave one member standing after a win by the `tie` rule: the last to act, or else the first on the field."""
    is_last_actor_ours = battle.last_actor < len(participants)
    survivor = participants[battle.last_actor if is_last_actor_ours else battle.field[0]]
    survivor.hp = survivor.min_standing_hp


def _spent_since(run: RunState, counts_before: Mapping[str, int]) -> dict[str, int]:
    """Return how far each count in the inventory has fallen. One that has risen is negative."""
    inventory = run.party.inventory
    spent = {thing: counts_before.get(thing, 0) - inventory[thing] for thing in (*counts_before, *inventory)}
    return {thing: count for thing, count in spent.items() if count}


def _escape(run: RunState) -> None:
    """Go on from a battle that nobody won, with nothing from its place."""
    place = run.place
    chart = run.story.chart
    must_fight_again = place.must_win or endings.is_last_place(run)  # running from the last fight is no victory
    is_on_road = not run.tasks  # on a visit or a map, a task is waiting to take the party back
    if is_on_road:
        run.push(Task("onward", options=(place.id,) if must_fight_again else place.roads))
    elif must_fight_again and chart and run.next_task_is("floor"):
        run.story.chart = chart.replace(trail=chart.trail[:-1])
    elif must_fight_again:
        run.stops += 1
        run.push(Task("meet"))


def win_fight(run: RunState, enemy_levels: int, join_tasks: list[Task]) -> None:
    """Count a win, and queue all that follows from it. Endless play skips the place's dialogue and scenes.

    `enemy_levels` is the sum of the foes' levels, and `join_tasks` bring in the foes that were caught.
    """
    run.wins += 1
    after_lines = []
    won_scene = []
    if run.depth is None:
        after_lines = run.scene_tasks_at("encounters", run.place.id, "after")
        won_scene = run.scene_tasks_at("encounters", run.place.id, "won")
    else:
        run.depth += 1
    run.push(*after_lines, Task("spoils", amount=enemy_levels), *join_tasks, *won_scene, Task("leave"))


def give_spoils(run: RunState, task: Task) -> None:
    """Give the members who are left standing after a win their experience, and the campaign's `recover`."""
    earned = run.evaluate_amount(run.place.gifts.experience, enemy_levels=task.amount)
    if recover := run.world.campaign.recover:
        for member in run.party.team:
            if member.standing:
                member.heal(recover)
    growth.share_experience(run, earned)
