"""What each outcome of a script does to the run. An outcome is a line that starts with `~`, such as `~ give potion`."""

from collections.abc import Callable

from duelkit.campaign.state.run_state import FormulaContext, RunState
from duelkit.campaign.story.steps import Step
from duelkit.campaign.systems import camp, collecting, decks, defeats, endings, gifts, growth, travel
from duelkit.campaign.tasks import Task
from duelkit.engine.base.numbers import clamp, int_if_whole


def amount_of(run: RunState, step: Step) -> float:
    """Work out a step's formula, or return 0 if it has none."""
    if step.amount is None:
        return 0
    return int_if_whole(float(step.amount.run(FormulaContext(run))))


def count_of(run: RunState, step: Step) -> int:
    """Work out a step's formula as a number of things: whole, and not below 0."""
    return max(0, int(amount_of(run, step)))


def remove_things(run: RunState, thing: str, count: int) -> float:
    """Take up to `count` of a thing from the party, and return how many it had to give. Worn gear goes last."""
    if thing in run.world.cards:
        return decks.remove_cards(run, thing, count)
    removed = -run.party.inventory.add(thing, -count)
    for member in run.party.team:
        if removed < count and thing in member.gear_ids:
            member.gear = [piece for piece in member.gear if piece.id != thing]
            removed += 1
    return removed


def _say(run: RunState, step: Step) -> None:
    speech = step.speech.model_copy(update={"say": run.display_text(step.speech.say)})
    run.story.prompt = speech
    run.notify("speech", speech=speech)


def _set_variable(run: RunState, step: Step) -> None:
    """Set a variable. One with an `announce` text is announced as it first leaves its starting value."""
    variable = run.world.rules.book.variables[step.what]
    old_value = run.variables[step.what]
    new_value = amount_of(run, step)
    run.variables[step.what] = new_value
    if variable.announce and old_value == variable.start and new_value != variable.start:
        run.notify("unlocked", step.what)


def _give(run: RunState, step: Step) -> None:
    if count := count_of(run, step):
        run.push(Task("find", step.what, amount=count))


def _take(run: RunState, step: Step) -> None:
    if removed := remove_things(run, step.what, count_of(run, step)):
        run.notify("taken", step.what, amount=removed)


def _rest(run: RunState, step: Step) -> None:
    gifts.rest(run, percent=min(100, amount_of(run, step)))


def _give_experience(run: RunState, step: Step) -> None:
    earned = count_of(run, step)
    run.push(Task("ripen"))  # it waits below the levels that the experience brings, which may allow an evolution
    growth.share_experience(run, earned)


def _affect_everyone(run: RunState, step: Step) -> None:
    camp.apply_effect(run, step.effect, members=range(len(run.party.team)))


def _affect_leader(run: RunState, step: Step) -> None:
    camp.apply_effect(run, step.effect, members=[0])


def _teach(run: RunState, step: Step) -> None:
    run.push(Task("teach", step.what))


def _recruit(run: RunState, step: Step) -> None:
    """Have a unit join, at the level given or else at the party's."""
    party_level = run.level if run.party.team else (run.world.campaign.level or 1)
    level = int(clamp(amount_of(run, step) or party_level, 1, run.world.rules.ruleset.max_level))
    run.push(*collecting.admit(run, [run.create_character(step.what, level)]))


def _dismiss(run: RunState, step: Step) -> None:
    has_left = collecting.dismiss(run, step.what)
    if has_left:
        defeats.revive_if_all_fallen(run)
        run.notify("left", step.what)


def _offer_rewards(run: RunState, step: Step) -> None:
    run.push(Task("offer", amount=1, options=step.reward_ids))


def _upgrade_card(run: RunState, step: Step) -> None:
    if decks.upgrade_choices(run):
        run.push(Task("upgrade"))


def _thin_deck(run: RunState, step: Step) -> None:
    if decks.thin_choices(run):
        run.push(Task("thin"))


def _visit(run: RunState, step: Step) -> None:
    travel.visit(run, step.what)


def _play_shared_scene(run: RunState, step: Step) -> None:
    run.push(*run.scene_tasks_at("scenes", step.what, "script"))


def _go(run: RunState, step: Step) -> None:
    travel.send_to(run, step.what)


def _end(run: RunState, step: Step) -> None:
    """End the run with the ending that is named or, if none is, as a plain defeat."""
    if step.what:
        endings.reach_ending(run, step.what)
    else:
        endings.give_up(run)


def _retry(run: RunState, step: Step) -> None:
    defeats.retry(run)


def _go_back(run: RunState, step: Step) -> None:
    travel.go_back(run)


def _set_backdrop(run: RunState, step: Step) -> None:
    run.story.backdrop = step.what


def _set_tune(run: RunState, step: Step) -> None:
    run.story.tune = step.what


def _play_sound(run: RunState, step: Step) -> None:
    run.notify("sound", step.what)


# By verb. The rest of the script is already waiting on the stack, so any task that one of these pushes comes first.
OUTCOMES: dict[str, Callable[[RunState, Step], None]] = {
    "say": _say,
    "set": _set_variable,
    "give": _give,
    "take": _take,
    "rest": _rest,
    "experience": _give_experience,
    "everyone": _affect_everyone,
    "leader": _affect_leader,
    "someone": _affect_leader,  # reached only with a team of one; otherwise the interpreter asks who it is to be
    "teach": _teach,
    "recruit": _recruit,
    "dismiss": _dismiss,
    "offer": _offer_rewards,
    "upgrade": _upgrade_card,
    "thin": _thin_deck,
    "fight": _visit,
    "visit": _visit,
    "play": _play_shared_scene,
    "go": _go,
    "end": _end,
    "retry": _retry,
    "back": _go_back,
    "backdrop": _set_backdrop,
    "music": _set_tune,
    "sound": _play_sound,
}
