"""The effects on a deck: `draw`, `discard`, `exhaust` and `keep`, which move cards, and `add_card`."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import Field

from duelkit.engine.base.extra_state import Pile
from duelkit.engine.base.schema import Amount, Many, Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import cards, messages
from duelkit.engine.mechanics.state import CompiledEffect, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class _DeckEffect(Effect):
    """An effect on one fighter's deck."""

    def deck_owner(self, context: Context) -> Fighter:
        """The user, unless `to` says otherwise: an attack that draws a card draws it for the attacker."""
        return context.user if self.to is None else context.target


class _MoveCards(_DeckEffect):
    """Moves some cards from one pile to another. The verb's own key says how many."""

    destination: ClassVar[Pile]
    default_source: ClassVar[Pile] = "hand"
    source: Literal["draw", "hand", "discard", "exhaust"] | None = Field(None, alias="from")
    pick: Literal["random", "chosen"] = "random"
    only: Many[Text] = ()  # the ids, groups or tags of the cards that may be moved

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        count = compiler.formula(self.verb_value, self.verb)
        labels = tuple(compiler.check_names("action, group or tag", self.only, "only")) or cards.ANY_CARD
        source = self.source or self.default_source
        destination = self.destination
        if source == destination or (destination == "kept" and source != "hand"):
            compiler.report(f"cards cannot go from {source!r} to {destination!r}", "from")
        move = cards.queue_card_prompts if self.pick == "chosen" else cards.move_at_random

        def move_cards(context: Context) -> None:
            move(context.battle, self.deck_owner(context), int(count(context)), source, destination, labels)

        return move_cards


class Draw(_MoveCards):
    """Takes cards into the hand, from the draw pile unless another is named."""

    verb = "draw"
    default_appeal = 0.05
    destination = "hand"
    default_source = "draw"
    draw: Amount


class Discard(_MoveCards):
    """Moves cards to the discard pile."""

    verb = "discard"
    destination = "discard"
    discard: Amount


class Exhaust(_MoveCards):
    """Takes cards out of play for the rest of the battle."""

    verb = "exhaust"
    destination = "exhaust"
    exhaust: Amount


class Keep(_MoveCards):
    """Sets cards aside, so that they are not discarded with the rest of the hand."""

    verb = "keep"
    destination = "kept"
    keep: Amount


class AddCard(_DeckEffect):
    """Adds new copies of a card to a deck, for this battle."""

    verb = "add_card"
    add_card: str  # an action, by id or formula
    count: Amount = 1
    into: Literal["hand", "draw", "discard"] = "discard"

    def compile(self, compiler: CompileContext) -> CompiledEffect:
        if self.add_card in compiler.names["action"]:  # what a formula gives can only be checked in play
            compiler.check_deck({self.add_card: 1}, "add_card")
        card = compiler.action_formula(self.add_card, "add_card")
        count = compiler.formula(self.count, "count")

        def add_card(context: Context) -> None:
            battle = context.battle
            action = card(context)
            is_built_in = action.id not in battle.rules.book.actions
            if is_built_in or action.is_item:
                messages.log_unaffected(context, "failed")
                return
            was_added = cards.add_cards(battle, self.deck_owner(context), action.id, int(count(context)), self.into)
            if not was_added:
                messages.log_unaffected(context, "failed")

        return add_card
