"""What follows when the party falls. With a `lost` scene the story may go on; without one, the run is over."""

from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.state.story_state import Rematch
from duelkit.campaign.systems import endings
from duelkit.campaign.tasks import Task


def lose(run: RunState, rematch: Rematch | None = None) -> None:
    """Play the scene for a defeat, or end the run if there is none. With no `rematch`, the party fell outside a fight.

    In endless play, every defeat is final.
    """
    run.story.defeats += 1
    script = None if run.is_endless else run.world.script_on_defeat(run.place.id)
    if script is None:
        endings.give_up(run)
        return
    run.story.rematch = rematch
    run.push(*run.scene_tasks(script), Task("go_on", amount=rematch is not None))


def carry_on(run: RunState, task: Task) -> None:
    """Go on after a `lost` scene that has neither ended the run nor sent the party elsewhere."""
    fell_in_battle = bool(task.amount)
    run.story.rematch = None
    if fell_in_battle and endings.is_last_place(run):
        endings.give_up(run)  # passing the last place wins the campaign, and losing its fight must not
        return
    revive_if_all_fallen(run)
    if fell_in_battle:
        run.push(Task("onward", options=run.place.roads))


def retry(run: RunState) -> None:
    """Fight the lost battle again, with the party as it went in. What the scene has taken since stays taken."""
    rematch = run.story.rematch
    task_kinds = [task.kind for task in run.tasks]
    if rematch is None or "go_on" not in task_kinds:
        return
    for member, before_fight in zip(run.party.team, rematch.team, strict=False):
        if member.unit.id == before_fight.unit:
            experience = member.experience
            member.load_member(before_fight)
            member.restore_experience(experience)
    for thing, count in rematch.spent.items():
        run.party.inventory.add(thing, count)
    # The rest of the `lost` scene lies above its `go_on` task, and goes with it.
    del run.tasks[: task_kinds.index("go_on") + 1]
    run.push(Task("meet"))
    run.story.rematch = None
    run.stops += 1


def revive_if_all_fallen(run: RunState) -> None:
    """If nobody in the team is standing, have them all get up with the least health."""
    if not run.party.is_anyone_standing:
        for member in run.party.team:
            member.hp = member.min_standing_hp
