"""Evolution: a member turns into another unit, at a level, on a condition or by an item."""

from duelkit.campaign.state.run_state import RunState
from duelkit.campaign.tasks import Choice, Task
from duelkit.engine.definitions.content import Evolution


def check_evolutions(run: RunState, task: Task) -> None:
    """Evolve each member who is ready and needs no item for it.

    Each evolves once at most, so that two forms cannot turn into each other for ever.
    """
    for who in range(len(run.party.team)):
        if (evolution := _ready_evolution(run, who, item=None)) is not None:
            _evolve(run, who, evolution)


def item_choices(run: RunState) -> list[Choice]:
    """Return the ways to evolve a member with an item that the party carries."""
    choices = []
    for who, member in enumerate(run.party.team):
        for evolution in member.unit.evolves:
            if evolution.item and run.party.inventory[evolution.item] >= 1 and _is_ready(run, who, evolution):
                choices.append(Choice("evolve", evolution.item, who))
    return choices


def evolve_by_item(run: RunState, task: Task, choice: Choice) -> None:
    """Use up the chosen item to evolve the chosen member."""
    evolution = _ready_evolution(run, choice.who, item=choice.what)
    assert evolution is not None
    run.party.inventory.add(choice.what, -1)
    _evolve(run, choice.who, evolution)


def _ready_evolution(run: RunState, who: int, item: str | None) -> Evolution | None:
    """Return the first of a member's evolutions that it is ready for, and that takes this item or, for None, none."""
    for evolution in run.party.team[who].unit.evolves:
        if evolution.item == item and _is_ready(run, who, evolution):
            return evolution
    return None


def _is_ready(run: RunState, who: int, evolution: Evolution) -> bool:
    """Whether the member with index `who` is standing, and meets an evolution's level and condition."""
    member = run.party.team[who]
    return member.standing and member.level >= (evolution.level or 0) and run.condition_holds(evolution.when, who=who)


def _evolve(run: RunState, who: int, evolution: Evolution) -> None:
    """Replace a member with its new form, which keeps all that it had and may then learn the form's own actions."""
    old_form = run.party.team[who]
    new_form = run.create_character(evolution.into, old_form.level)
    old_form_actions = {*old_form.unit.actions, *old_form.unit.learns}
    new_actions = [action for action in new_form.action_ids if action not in old_form_actions]

    new_form.load_member(old_form.as_member().replace(unit=evolution.into, hp=None))
    new_form.restore_experience(old_form.experience)
    new_form.hp = new_form.health_with_wound(old_form.max_hp - old_form.hp)

    # A notice pictures the party as it is at that moment, so one comes before the change and one after.
    run.notify("evolving", evolution.into, who)
    run.party.replace_member(who, new_form)
    run.record_caught(evolution.into)
    run.notify("evolved", old_form.name, who)
    run.push(*(Task("learn", action, who) for action in new_actions))
