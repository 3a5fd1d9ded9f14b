"""How a run ends: in victory, in defeat, or at one of the story's named endings."""

from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.tasks import Choice, Task


def is_last_place(run: RunState) -> bool:
    """Whether the campaign is over once the current place is done."""
    if not run.tasks:
        place = run.place
        return not (place.roads or place.town or place.generated_map)
    # Otherwise it must be on the last floor of a generated map that has no roads out.
    chart = run.story.chart
    return run.tasks == [Task("floor"), Task("onward")] and chart is not None and not chart.next_stops


def begin_victory(run: RunState) -> None:
    """Play the campaign's `victory` lines, and then end the run as won."""
    run.push(*run.scene_tasks_at("campaign", "victory"), Task("victory"))


def end_in_victory(run: RunState, task: Task) -> None:
    """End the run as won or, if the campaign has endless play, let the player decide whether to go on."""
    run.push(Task("finale"))
    if not run.world.campaign.endless:
        run.result = "won"


def begin_endless_play(run: RunState, task: Task, choice: Choice) -> None:
    """Go on after the victory."""
    run.depth = 0
    run.push(Task("onward"))


def retire(run: RunState, task: Task, choice: Choice) -> None:
    """Decline endless play, and end the run as won."""
    run.result = "won"


def give_up(run: RunState) -> None:
    """Play the campaign's `defeat` lines, and then end the run as lost."""
    run.push(*run.scene_tasks_at("campaign", "defeat"), Task("defeat"))


def end_in_defeat(run: RunState, task: Task) -> None:
    """End the run as lost, whatever tasks are left."""
    run.result = "lost"


def reach_ending(run: RunState, ending: str) -> None:
    """End the run with a named ending, which says whether it counts as won."""
    run.ending = ending
    run.result = "won" if run.world.storybook.endings[ending].won else "lost"
