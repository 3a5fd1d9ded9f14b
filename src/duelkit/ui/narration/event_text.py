"""The sentence for a single event, made from the pack's templates.

Each function takes the board as it was just before the event. An empty result means that there is nothing to say.
"""

from duelkit.engine.base import events
from duelkit.engine.base.numbers import drop_float_noise
from duelkit.engine.compiler.names import WAIT
from duelkit.support.language import join_with_and, tr, tr_noop
from duelkit.support.wording import fill_blanks
from duelkit.ui.narration.badges import is_stage
from duelkit.ui.narration.board import Board
from duelkit.ui.narration.card_text import cards_moved_template, moved_cards_text

# What a roll has to be, by the comparison in the pack's hit check.
_NEEDED_ROLL = {
    "above": tr_noop("more than {needed}"),
    "at_least": tr_noop("{needed} or more"),
    "at_most": tr_noop("{needed} or less"),
}


def fill_line(board: Board, template: str, user: int = 0, target: int | None = None, /, **values: object) -> str:
    """Fill in a template about the fighters with indexes `user` and `target`.

    Every template can use {user}, {target}, {side} and {foes}, and `values` add further blanks or override those. With
    no `target`, {target} names the user, so a line about one fighter can use either blank.
    """
    side = board.fighters[user].side
    names = {
        "user": board.full_name(user),
        "target": board.full_name(user if target is None else target),
        "side": board.sides[side],
        "foes": board.sides[1 - side],
    }
    return fill_blanks(template, {**names, **values})


def detail_line(board: Board, event: events.Event) -> str:
    """Word a minor event, which only adds a detail to whatever is going on."""
    wording = board.pack.text
    match event:
        case events.Saved():
            template = wording.save_passed if event.passed else wording.save_failed
            return fill_line(board, template, event.target, roll=f"{event.roll:g}", needed=f"{event.needed:g}")
        case events.TraitChanged() if not event.quiet:
            return _trait_change_line(board, event)
        case events.CardsMoved() if not event.quiet:
            template = cards_moved_template(wording, event)
            return fill_line(board, template, event.target, cards=moved_cards_text(board, event))
        case events.Delayed():
            template = wording.delayed if event.amount > 0 else wording.hurried
            return fill_line(board, template, event.target)
        case events.TurnGranted():
            return fill_line(board, wording.extra_turn, event.target)
        case events.Exposed():
            return fill_line(board, wording.exposed, event.target, trait=board.pack.traits[event.trait].name)
        case events.Said():
            return fill_line(board, event.text, event.actor, event.target)
        case events.Revived():
            return fill_line(board, wording.revived, event.target)
    return ""


def _trait_change_line(board: Board, event: events.TraitChanged) -> str:
    """Say that a trait was gained, lost, raised or lowered, in the trait's own words if it has any."""
    wording = board.pack.text
    trait = board.pack.traits[event.trait]
    is_stage_change = is_stage(trait) and not event.removed
    if is_stage_change and event.change > 0:
        template = trait.text.get("rose", wording.rose)
    elif is_stage_change:
        template = trait.text.get("fell", wording.fell)
    elif event.stacks:
        template = trait.text.get("gained", wording.gained)
    else:
        template = trait.text.get("lost", wording.lost)
    action = _action_name(board, event.action) if event.action else ""
    return fill_line(board, template, event.target, trait=trait.name, stacks=f"{event.stacks:g}", action=action)


def action_line(board: Board, event: events.Used | events.Resumed) -> str:
    """Say that a fighter uses an action, or that an action goes on after waiting for reactions."""
    wording = board.pack.text
    action = board.pack.rules.actions[event.action].definition
    if isinstance(event, events.Resumed):
        return fill_line(board, wording.resumed, event.actor, action=action.name)
    if event.action == WAIT and board.piles_of(event.actor):
        return ""  # with cards, every turn ends this way
    template = wording.used if action.text is None else action.text
    first_target = event.targets[0] if event.targets else None
    return fill_line(board, template, event.actor, first_target, action=action.name)


def dropped_line(board: Board, event: events.Dropped) -> str:
    """Say why an action did not happen."""
    wording = board.pack.text
    if event.by_trait:
        trait = board.pack.traits[event.reason]
        return fill_line(board, trait.text.get("cancel", wording.cancel), event.actor, trait=trait.name)
    by_reason = {"no_target": wording.no_target, "countered": wording.countered}
    template = by_reason.get(event.reason, wording.unavailable)
    return fill_line(board, template, event.actor, action=_action_name(board, event.action))


def roll_line(board: Board, event: events.Checked) -> str:
    """Say what a hit check rolled, and what it needed."""
    comparison = board.pack.rules.attack.hit_check.comparison
    needed = tr(_NEEDED_ROLL[comparison], needed=f"{event.needed:g}")
    return fill_line(board, board.pack.text.rolled, event.actor, event.target, roll=f"{event.roll:g}", needed=needed)


def damage_calculation(event: events.Damaged) -> str:
    """Show how damage was worked out, for the log: "base 12 > scaled 18 > dealt 36 (x2)"."""
    steps = [f"{name.replace('_', ' ')} {value:.5g}" for name, value in event.sums.items()]
    factors = []
    if event.critical:
        factors.append(tr("critical"))
    if event.effectiveness != 1:
        factors.append(f"x{event.effectiveness:g}")
    note = f" ({', '.join(factors)})" if factors else ""
    amount = f"{drop_float_noise(event.amount):.5g}"
    return tr("{steps} > dealt {amount}{note}", steps=" > ".join(steps), amount=amount, note=note)


def unaffected_line(board: Board, event: events.Unaffected) -> str:
    """Say why an action did nothing to its target, in the words of the trait that stopped it if there is one."""
    wording = board.pack.text
    if event.trait is not None and event.reason in ("blocked", "highest", "lowest"):
        trait = board.pack.traits[event.trait]
        trait_templates = {
            "blocked": trait.text.get("blocked", wording.blocked),
            "highest": trait.text.get("highest", wording.highest),
            "lowest": trait.text.get("lowest", wording.lowest),
        }
        return fill_line(board, trait_templates[event.reason], event.target, trait=trait.name)
    templates = {"blocked": wording.blocked, "broke_free": wording.broke_free, "immune": wording.immune}
    return fill_line(board, templates.get(event.reason, wording.failed), event.target)


def redirected_line(board: Board, event: events.Redirected) -> str:
    """Say that an action hits somebody else, or is turned back on its user."""
    wording = board.pack.text
    template = wording.reflected if event.target == event.actor else wording.redirected
    if event.trait:
        template = board.pack.traits[event.trait].text.get("redirected", template)
    return fill_line(board, template, event.spared, event.target)


def pool_change_line(board: Board, event: events.PoolChanged, thief: int | None) -> str:
    """Say that a fighter or a side gained or lost some of a pool, or that the fighter `thief` stole it."""
    wording = board.pack.text
    amount = abs(event.change)
    values = {
        "target": board.sides[event.side] if event.fighter is None else board.full_name(event.fighter),
        "amount": f"{amount:g}",
        "pool": board.pack.rules.pools[event.pool].name_for(amount),
    }
    if thief is not None:
        return fill_line(board, wording.stole, thief, **values)
    return fill_blanks(wording.pool_rose if event.change > 0 else wording.pool_fell, values)


def condition_line(board: Board, event: events.PlaceChanged) -> str:
    """Say that a trait such as weather has come over a side or the whole field, or has gone from it."""
    wording = board.pack.text
    trait = board.pack.traits[event.trait]
    if event.stacks:
        template = trait.text.get("gained", wording.place_gained)
    else:
        template = trait.text.get("lost", wording.place_lost)
    side_name = board.sides[event.side or 0]
    where = wording.field if event.side is None else fill_blanks(wording.side_place, {"side": side_name})
    values = {"trait": trait.name, "place": where, "target": where, "side": side_name, "stacks": f"{event.stacks:g}"}
    return fill_blanks(template, values)


def position_line(board: Board, event: events.Moved | events.Switched | events.Joined) -> str:
    """Say that a fighter changes rows, takes another's place, or joins the battle."""
    wording = board.pack.text
    if isinstance(event, events.Moved):
        return fill_line(board, wording.moved_back if event.back else wording.moved_front, event.target)
    if isinstance(event, events.Joined):
        return fill_blanks(wording.joined, {"target": event.state.name, "side": board.sides[event.state.side]})
    template = wording.switched if board.fighters[event.leaving].hp > 0 else wording.sent_in
    entering_name = board.after(event).name(event.entering)  # until it has entered, it may be unseen
    with_names = fill_blanks(template, {"user": board.name(event.leaving), "target": entering_name})
    return fill_line(board, with_names, event.leaving)


def left_line(board: Board, event: events.Left) -> str:
    """Say that a fighter was caught, fled or vanished."""
    wording = board.pack.text
    templates = {"caught": wording.caught, "fled": wording.left}
    return fill_line(board, templates.get(event.how, wording.vanished), event.target)


def initiative_line(board: Board, event: events.InitiativeRolled) -> str:
    """List the order of turns, with what each fighter rolled."""
    rolls = [f"{board.full_name(index)} {roll:g}" for index, roll in zip(event.order, event.rolls, strict=False)]
    return fill_line(board, board.pack.text.initiative, order=", ".join(rolls))


def chain_stopped_line(board: Board, event: events.ChainStopped) -> str:
    """Name the traits that kept setting each other off until the engine stopped them."""
    names = join_with_and(board.pack.traits[trait_id].name for trait_id in event.traits)
    return fill_line(board, board.pack.text.chain_stopped, trait=names)


def ending_line(board: Board, event: events.Ended) -> str:
    """Say who won, or why nobody did."""
    wording = board.pack.text
    if event.winner is None:
        # The template has the same name as the reason, such as `fled` or `round_limit`.
        template = str(getattr(wording, event.reason, wording.tie))
        return fill_blanks(template, {"side": board.sides[event.side or 0]})
    has_player_lost = board.hidden_sides == (event.winner,)
    template = wording.beaten if has_player_lost and wording.beaten else wording.won
    return fill_blanks(template, {"side": board.sides[event.winner]})


def _action_name(board: Board, action_id: str) -> str:
    return board.pack.rules.actions[action_id].definition.name
