"""Effects on a deck: one family, since all but one are the same move between other piles."""

from __future__ import annotations

from typing import TYPE_CHECKING, ClassVar, Literal

from pydantic import Field

from duelkit.engine.base.notes import Pile
from duelkit.engine.base.schema import Amount, Many, Text
from duelkit.engine.effects.effect import Effect
from duelkit.engine.mechanics import cards, messages
from duelkit.engine.mechanics.state import CompiledEffect, Context, Fighter

if TYPE_CHECKING:
    from duelkit.engine.compiler.context import CompileContext


class _OnCards(Effect):
    def owner(self, context: Context) -> Fighter:
        """The user, unless `to` says otherwise: an attack that draws a card draws it for the attacker."""
        return context.user if self.to is None else context.target


class _MoveCards(_OnCards):
    into: ClassVar[Pile]
    usual_source: ClassVar[Pile] = "hand"
    source: Literal["draw", "hand", "discard", "exhaust"] | None = Field(None, alias="from")
    pick: Literal["random", "chosen"] = "random"
    only: Many[Text] = ()

    def compile(self, link: CompileContext) -> CompiledEffect:
        count, source = link.formula(getattr(self, self.verb), self.verb), self.source or self.usual_source
        labels = tuple(link.checked("action, group or tag", self.only, "only")) or cards.ANY_CARD
        if source == self.into or (self.into == "kept" and source != "hand"):
            link.report(f"cards cannot go from {source!r} to {self.into!r}", "from")
        move = cards.ask_to_move if self.pick == "chosen" else cards.move_at_random
        return lambda context: move(context.battle, self.owner(context), int(count(context)), source, self.into, labels)


class Draw(_MoveCards):
    verb = "draw"
    worth = 0.05
    into, usual_source = "hand", "draw"
    draw: Amount


class Discard(_MoveCards):
    verb = "discard"
    into = "discard"
    discard: Amount


class Exhaust(_MoveCards):
    verb = "exhaust"
    into = "exhaust"
    exhaust: Amount


class Keep(_MoveCards):
    verb = "keep"
    into = "kept"
    keep: Amount


class AddCard(_OnCards):
    verb = "add_card"
    add_card: str
    count: Amount = 1
    into: Literal["hand", "draw", "discard"] = "discard"

    def compile(self, link: CompileContext) -> CompiledEffect:
        if self.add_card in link.names["action"]:
            link.deck({self.add_card: 1}, "add_card")
        card, count = link.action(self.add_card, "add_card"), link.formula(self.count, "count")

        def add_card(context: Context) -> None:
            battle, action = context.battle, card(context)
            can_be_one = action.id in battle.rules.book.actions and not action.is_item
            if not (
                can_be_one and cards.add_cards(battle, self.owner(context), action.id, int(count(context)), self.into)
            ):
                messages.unaffected(context, "failed")

        return add_card
