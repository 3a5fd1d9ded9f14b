"""Asks the questions that come up in the middle of a turn: cards to choose, and answers out of turn.

Effects never pause. So a prompt waits in `battle.extras` until the effect has finished, along with what it holds up:
the *declared* action, which has been paid for but has not taken effect, and the end of the turn. All of that is plain
data, so a battle can be copied or saved at any prompt.
"""

from __future__ import annotations

from typing import TYPE_CHECKING, Final

from duelkit.engine.base import events
from duelkit.engine.base.extra_state import DeclaredAction, ReactionPrompt
from duelkit.engine.base.requests import ANSWER, CARD, Option, Request
from duelkit.engine.mechanics import cards
from duelkit.engine.mechanics.acting import declare_action, drop_action, perform_action, resolve_targets, settle
from duelkit.engine.mechanics.legality import answer_options_for
from duelkit.engine.mechanics.state import BENCH, NO_SLOT, NO_TARGET, NOBODY, Context, Fighter
from duelkit.engine.mechanics.triggers import run_before_action_triggers
from duelkit.engine.mechanics.turns import close_turn

if TYPE_CHECKING:
    from duelkit.engine.play.battle import Battle

_INTERRUPTING_MOMENTS: Final = ("before_action", "targeted")  # those that come before an action takes effect


def process_next_prompt(battle: Battle, *, is_decided: bool) -> bool:
    """Take one step through the prompts and what they hold up, which may set the request. Return False if none is left.

    In a battle that `is_decided` nothing more is asked, but the declared action and the turn still finish.
    """
    if is_decided:
        battle.extras = battle.extras._replace(card_prompts=(), reaction_prompts=())
    extras = battle.extras
    if extras.card_prompts:
        _ask_for_card(battle)
    elif extras.reaction_prompts:
        _ask_for_answer(battle)
    elif extras.declared is not None:
        resolve_declared_action(battle)
    elif extras.closing != NOBODY:
        battle.extras = extras._replace(closing=NOBODY)
        close_turn(battle, battle.fighters[extras.closing])
    else:
        return False
    return True


def _ask_for_card(battle: Battle) -> None:
    """Ask the first card prompt. It is dropped if no card can be moved, and needs no asking if only one kind can."""
    prompt = battle.extras.card_prompts[0]
    fighter = battle.fighters[prompt.fighter]
    cards.reshuffle_if_needed(battle, fighter, prompt.source)
    distinct_cards = list(dict.fromkeys(cards.cards_in(battle, fighter, prompt.source, prompt.labels)))
    if not fighter.standing or not distinct_cards or cards.room_in(battle, fighter, prompt.into) == 0:
        _drop_first_card_prompt(battle)
    elif len(distinct_cards) == 1:
        _move_chosen_card(battle, distinct_cards[0])
    else:
        options = tuple([Option(card) for card in distinct_cards])
        battle.request = Request(fighter.seat, fighter.index, options, CARD)


def handle_card_choice(battle: Battle, request: Request, option: Option) -> None:
    """Move the card that was chosen for a `CARD` request."""
    _move_chosen_card(battle, option.action)


def _move_chosen_card(battle: Battle, card: str) -> None:
    prompt = battle.extras.card_prompts[0]
    _drop_first_card_prompt(battle)
    cards.move_cards(battle, battle.fighters[prompt.fighter], [card], source=prompt.source, into=prompt.into)
    settle(battle)


def _drop_first_card_prompt(battle: Battle) -> None:
    battle.extras = battle.extras._replace(card_prompts=battle.extras.card_prompts[1:])


def _ask_for_answer(battle: Battle) -> None:
    """Offer the first waiting fighter all its possible answers in one request, where `wait` declines them."""
    fighter = battle.fighters[battle.extras.reaction_prompts[0].fighter]
    options = _prompts_by_option(battle, fighter)
    if options:
        decline = battle.rules.wait.option(NO_TARGET)
        battle.request = Request(fighter.seat, fighter.index, (*options, decline), ANSWER)
    else:
        _drop_prompts_for(battle, fighter)


def _prompts_by_option(battle: Battle, fighter: Fighter) -> dict[Option, ReactionPrompt]:
    """Every answer that the fighter could make now, each with the first prompt that allows it."""
    prompts: dict[Option, ReactionPrompt] = {}
    if not fighter.standing or fighter.zone == BENCH:
        return prompts
    for prompt in battle.extras.reaction_prompts:
        if prompt.fighter == fighter.index and _is_still_relevant(battle, prompt):
            for option in answer_options_for(battle, fighter, prompt):
                prompts.setdefault(option, prompt)
    return prompts


def _is_still_relevant(battle: Battle, prompt: ReactionPrompt) -> bool:
    """Whether a prompt is still worth asking.

    It is not if it would interrupt an action that an earlier answer has already stopped or turned elsewhere.
    """
    moment = _moment_of(battle, prompt)
    if moment not in _INTERRUPTING_MOMENTS:
        return True
    declared = battle.extras.declared
    if declared is None or not battle.fighters[declared.actor].standing:
        return False
    return moment == "before_action" or prompt.subject in declared.targets


def _moment_of(battle: Battle, prompt: ReactionPrompt) -> str:
    """The moment that the prompt's action answers. It is empty if the pack has dropped that key since a save."""
    occasion = battle.rules.actions[prompt.action].answers
    return "" if occasion is None else occasion.on


def _drop_prompts_for(battle: Battle, fighter: Fighter) -> None:
    others = [prompt for prompt in battle.extras.reaction_prompts if prompt.fighter != fighter.index]
    battle.extras = battle.extras._replace(reaction_prompts=tuple(others))


def handle_answer_choice(battle: Battle, request: Request, option: Option) -> None:
    """Use the action that was chosen for an `ANSWER` request, unless the fighter declined. Its other prompts go too."""
    fighter = battle.fighters[request.actor]
    prompt = _prompts_by_option(battle, fighter).get(option)
    _drop_prompts_for(battle, fighter)
    if prompt is not None:
        battle.answering = True
        _use_answer(battle, fighter, option, prompt)
        settle(battle)
        battle.answering = False


def _use_answer(battle: Battle, fighter: Fighter, option: Option, prompt: ReactionPrompt) -> None:
    """Use an action out of turn, and apply any `cancel` or `redirect` in it to the action that it interrupts."""
    action = battle.rules.actions[option.action]
    other = battle.fighters[prompt.other]
    cancelling_trait = run_before_action_triggers(battle, fighter, other, action)
    if cancelling_trait is not None:
        drop_action(battle, fighter, action, cancelling_trait.rule.id, by_trait=True)
        return
    if fighter.hp <= 0:
        return
    context = Context(battle, fighter, other, action)
    targets = resolve_targets(context, option.target)
    if not targets:
        return

    battle.last_actor = fighter.index
    declare_action(battle, fighter, action, targets)
    perform_action(context, targets)
    _interrupt_declared_action(battle, context, prompt)


def _interrupt_declared_action(battle: Battle, answer: Context, prompt: ReactionPrompt) -> None:
    """Cancel or redirect the action that is waiting for answers, if the effects of an answer asked for that.

    `answer` is the context that those effects ran in.
    """
    declared = battle.extras.declared
    moment = _moment_of(battle, prompt)
    if declared is None or moment not in _INTERRUPTING_MOMENTS:
        return
    new_target = answer.redirected_to
    if answer.cancelled and moment == "before_action":
        _cancel_whole_action(battle, declared)
    elif answer.cancelled:
        _remove_target(battle, declared, spared=prompt.subject)
    elif new_target is not None and new_target.index != prompt.subject:
        _replace_target(battle, declared, spared=prompt.subject, new_target=new_target.index)


def _cancel_whole_action(battle: Battle, declared: DeclaredAction) -> None:
    drop_action(battle, battle.fighters[declared.actor], battle.rules.actions[declared.action], "countered")
    battle.extras = battle.extras._replace(declared=None)


def _remove_target(battle: Battle, declared: DeclaredAction, *, spared: int) -> None:
    """Take the fighter with index `spared` out of a waiting action's targets."""
    targets = tuple([index for index in declared.targets if index != spared])
    battle.extras = battle.extras._replace(declared=declared._replace(targets=targets))
    if battle.log is not None:
        battle.log.append(events.Unaffected(spared, "blocked"))


def _replace_target(battle: Battle, declared: DeclaredAction, *, spared: int, new_target: int) -> None:
    """Turn a waiting action away from the fighter with index `spared`, and on to another."""
    targets = tuple([new_target if index == spared else index for index in declared.targets])
    battle.extras = battle.extras._replace(declared=declared._replace(targets=targets))
    if battle.log is not None:
        battle.log.append(events.Redirected(declared.actor, spared, new_target))


def resolve_declared_action(battle: Battle) -> None:
    """Let the action that was waiting for answers take effect, if there is one and its user is still in play."""
    declared = battle.extras.declared
    if declared is None:
        return
    battle.extras = battle.extras._replace(declared=None)
    actor = battle.fighters[declared.actor]
    if not actor.standing or actor.zone == BENCH:
        return

    action = battle.rules.actions[declared.action]
    targets = [battle.fighters[index] for index in declared.targets]
    if (
        action.selector.is_hostile and not action.selector.includes_bench
    ):  # an enemy that has left the field meanwhile escapes it
        targets = [target for target in targets if target.slot != NO_SLOT]
    battle.last_actor = actor.index
    if battle.log is not None and targets:
        battle.log.append(events.Resumed(actor.index, action.id))
    perform_action(Context(battle, actor, actor, action), targets)
    settle(battle)
