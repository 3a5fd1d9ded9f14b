"""Events that change nothing."""

from __future__ import annotations

from typing import TYPE_CHECKING

from duelkit.engine.base import events
from duelkit.engine.mechanics.state import Context

if TYPE_CHECKING:
    pass


def say(context: Context, text: str) -> None:
    if (log := context.battle.log) is not None:
        log.append(events.Said(context.user.index, context.target.index, text))


def unaffected(context: Context, reason: str, trait: str | None = None) -> None:
    if (log := context.battle.log) is not None:
        log.append(events.Unaffected(context.target.index, reason, trait))
