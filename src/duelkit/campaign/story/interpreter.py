"""Plays a scene, a step at a time. Where it has got to is a task, so it is saved like any other."""

from collections.abc import Callable

from duelkit.campaign.state.run_state import FormulaContext, RunState
from duelkit.campaign.story.compiler import SceneScript, Step
from duelkit.campaign.systems import collecting, decks, fights, shops, travel
from duelkit.campaign.systems.camp import affect
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.base.numbers import clamp, exact


def _amount(run: RunState, step: Step) -> float:
    return exact(float(step.amount.run(FormulaContext(run)))) if step.amount else 0


def _applies(run: RunState, script: SceneScript, step: Step) -> bool:
    if step.once and f"{script.id} {step.anchor}" in run.story.used:
        return False
    return step.when is None or bool(step.when.run(FormulaContext(run)))


def _use_up(run: RunState, script: SceneScript, step: Step) -> None:
    if step.once:
        run.story.used.append(f"{script.id} {step.anchor}")


def step_of(run: RunState, task: Task) -> tuple[SceneScript, int]:
    script = run.world.scripts[task.what]
    return script, script.anchors[task.options[0]]


def play(run: RunState, task: Task) -> None:
    script, index = step_of(run, task)
    step = script.steps[index]
    if not _applies(run, script, step):
        return run.next(*run.scene(script, index + 1))
    _use_up(run, script, step)
    if step.verb == "ask" and any(not refusal for _, refusal in answers(run, task)):
        run.next(task._replace(kind="ask"))
    elif step.verb == "unless":
        run.next(*run.scene(script, index + 1 if _amount(run, step) else step.jump or 0))
    elif step.jump is not None:
        run.next(*run.scene(script, step.jump))
    elif step.verb == "someone" and len(run.party.team) > 1:
        run.next(task._replace(kind="someone"))
    else:
        run.next(*run.scene(script, index + 1))
        OUTCOMES[step.verb](run, step)


def price_of(run: RunState, answer: Step) -> int:
    return max(0, int(_amount(run, answer)))


def answers(run: RunState, task: Task) -> list[tuple[Step, str]]:
    """Those to show, each with why it cannot be given."""
    script, index = step_of(run, task)
    shown = (step for at in script.steps[index].more if _applies(run, script, step := script.steps[at]))
    return [(step, shops.why_too_dear(run, price_of(run, step), step.what) if step.what else "") for step in shown]


def answer(run: RunState, task: Task, choice: Choice) -> None:
    script = run.world.scripts[task.what]
    step = script.steps[index := script.anchors[choice.what]]
    _use_up(run, script, step)
    if step.what:
        _remove(run, step.what, price_of(run, step))
    run.next(*run.scene(script, index + 1))


def single_out(run: RunState, task: Task, choice: Choice) -> None:
    script, index = step_of(run, task)
    run.next(*run.scene(script, index + 1))
    _affect(run, script.steps[index], [choice.who])


def _affect(run: RunState, step: Step, members: list[int] | None = None) -> None:
    stood = any(member.standing for member in run.party.team)
    everyone = list(range(len(run.party.team)))
    affect(run, step.more, members or (everyone if step.verb == "everyone" else [0]))
    if stood and not any(member.standing for member in run.party.team):
        fights.lose(run)


def _set(run: RunState, step: Step) -> None:
    variable, before = run.world.rules.book.variables[step.what], run.variables[step.what]
    run.variables[step.what] = _amount(run, step)
    if variable.announce and before == variable.start != run.variables[step.what]:
        run.tell("unlocked", step.what)


def _give(run: RunState, step: Step) -> None:
    if (count := int(_amount(run, step))) > 0:
        run.next(Task("find", step.what, amount=count))


def _remove(run: RunState, thing: str, count: int) -> float:
    """What is worn goes last. Gives how many there were to take."""
    if thing in run.world.cards:
        return decks.take(run, thing, count)
    taken = -run.party.inventory.add(thing, -count)
    for member in run.party.team:
        if taken < count and any(piece.id == thing for piece in member.gear):
            member.gear, taken = [piece for piece in member.gear if piece.id != thing], taken + 1
    return taken


def _take(run: RunState, step: Step) -> None:
    if taken := _remove(run, step.what, max(0, int(_amount(run, step)))):
        run.tell("taken", step.what, amount=taken)


def _recruit(run: RunState, step: Step) -> None:
    usual = run.level if run.party.team else run.world.campaign.level or 1
    level = int(clamp(_amount(run, step) or usual, 1, run.world.rules.ruleset.max_level))
    run.next(collecting.welcome(run, run.newcomer(step.what, level)))


def _dismiss(run: RunState, step: Step) -> None:
    """The last of the party stays. One who goes leaves its gear."""
    party = run.party
    leaver = next((member for member in (*party.team, *party.store) if member.unit.id == step.what), None)
    if leaver is None or (len(party.team) == 1 and party.team[0] is leaver):
        return
    for piece in leaver.gear:
        party.inventory.add(piece.id, 1)
    party.team = [member for member in party.team if member is not leaver]
    party.store = [member for member in party.store if member is not leaver]
    fights.get_up(run)
    run.tell("left", step.what)


def _pick_a_card(run: RunState, step: Step) -> None:
    if decks.candidates(run, step.verb):
        run.next(Task(step.verb))


def _end(run: RunState, step: Step) -> None:
    if not step.what:
        return fights.give_up(run)
    run.ending, run.result = step.what, "won" if run.world.story.endings[step.what].won else "lost"


OUTCOMES: dict[str, Callable[[RunState, Step], None]] = {
    "say": lambda run, step: run.say([step.more]),
    "set": _set,
    "give": _give,
    "take": _take,
    "rest": lambda run, step: travel.rest(run, min(100, _amount(run, step))),
    "experience": lambda run, step: run.next(*fights.share_experience(run, int(_amount(run, step))), Task("ripen")),
    "everyone": _affect,
    "leader": _affect,
    "someone": _affect,
    "teach": lambda run, step: run.next(Task("teach", step.what)),
    "recruit": _recruit,
    "dismiss": _dismiss,
    "offer": lambda run, step: run.next(Task("offer", amount=1, options=step.more)),
    "upgrade": _pick_a_card,
    "thin": _pick_a_card,
    "fight": lambda run, step: travel.visit(run, step.what),
    "visit": lambda run, step: travel.visit(run, step.what),
    "play": lambda run, step: run.next(*run.scene(run.world.script("scenes", step.what, "script"))),
    "go": lambda run, step: travel.go(run, step.what),
    "end": _end,
    "retry": lambda run, step: fights.retry(run),
    "back": lambda run, step: travel.go_back(run),
    "backdrop": lambda run, step: setattr(run.story, "backdrop", step.what),
    "music": lambda run, step: setattr(run.story, "tune", step.what),
    "sound": lambda run, step: run.tell("sound", step.what),
}
