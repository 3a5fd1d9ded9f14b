"""Plays a script, one step at a time.

The position in a script is a task on the run's stack, so it is saved like any other. Playing a step puts the task for
the following step back on the stack.
"""

from typing import NamedTuple

from duelkit.campaign.state.run_state import FormulaContext, RunState
from duelkit.campaign.story.steps import SceneScript, Step
from duelkit.campaign.systems import camp, shops
from duelkit.campaign.systems.outcomes import OUTCOMES, amount_of, count_of, remove_things
from duelkit.campaign.tasks import Choice, Task


class ShownAnswer(NamedTuple):
    """An answer that is listed under a question."""

    step: Step
    refusal: str  # why it cannot be given, or an empty string if it can


def _position(run: RunState, task: Task) -> tuple[SceneScript, int]:
    """Return the script that a task is in, and the index of the step that it has reached."""
    script = run.world.script(task.what)
    anchor = task.options[0]
    return script, script.anchors[anchor]


def _continue_at(run: RunState, script: SceneScript, index: int) -> None:
    """Have a script go on from the step with this index."""
    run.push(*run.scene_tasks(script, index))


def _once_key(script: SceneScript, step: Step) -> str:
    """Return the name under which the run remembers that a `[once]` line has been played."""
    return f"{script.id} {step.anchor}"


def _is_enabled(run: RunState, script: SceneScript, step: Step) -> bool:
    """Whether a step's `[once]` and `[if]` tags let it be played now."""
    if step.once and _once_key(script, step) in run.story.used:
        return False
    return step.when is None or bool(step.when.run(FormulaContext(run)))


def _mark_played(run: RunState, script: SceneScript, step: Step) -> None:
    """Record that a step has been played, if it is one that comes only once."""
    if step.once:
        run.story.used.append(_once_key(script, step))


def play_step(run: RunState, task: Task) -> None:
    """Play the step that a `scene` task has reached. A step that needs the player turns the task into a decision."""
    script, index = _position(run, task)
    step = script.steps[index]
    if not _is_enabled(run, script, step):
        _continue_at(run, script, index + 1)
        return
    _mark_played(run, script, step)

    if step.verb == "ask" and any(not answer.refusal for answer in shown_answers(run, task)):
        run.push(task._replace(kind="ask"))
    elif step.verb == "someone" and len(run.party.team) > 1:
        run.push(task._replace(kind="someone"))
    elif step.verb == "unless" and amount_of(run, step):
        _continue_at(run, script, index + 1)
    elif step.jump is not None:  # a jump, a test that has failed, or a question that cannot be answered
        _continue_at(run, script, step.jump)
    else:
        _continue_at(run, script, index + 1)
        OUTCOMES[step.verb](run, step)


def shown_answers(run: RunState, task: Task) -> list[ShownAnswer]:
    """Return the answers to list for the question that a task has reached, including any that cost too much."""
    script, index = _position(run, task)
    shown = []
    for answer_index in script.steps[index].answer_indexes:
        step = script.steps[answer_index]
        if _is_enabled(run, script, step):
            refusal = shops.why_unaffordable(run, price_of_answer(run, step), step.what) if step.what else ""
            shown.append(ShownAnswer(step, refusal))
    return shown


def price_of_answer(run: RunState, answer: Step) -> int:
    """Return how many of the thing `answer.what` it costs to give an answer."""
    return count_of(run, answer)


def give_answer(run: RunState, task: Task, choice: Choice) -> None:
    """Pay for the chosen answer, and go on with the lines that are indented below it."""
    script = run.world.script(task.what)
    index = script.anchors[choice.what]
    answer = script.steps[index]
    _mark_played(run, script, answer)
    if answer.what:
        remove_things(run, answer.what, price_of_answer(run, answer))
    _continue_at(run, script, index + 1)


def affect_chosen_member(run: RunState, task: Task, choice: Choice) -> None:
    """Apply the effect of a `~ someone` step to the chosen member, and go on with the script."""
    script, index = _position(run, task)
    _continue_at(run, script, index + 1)
    camp.apply_effect(run, script.steps[index].effect, members=[choice.who])
