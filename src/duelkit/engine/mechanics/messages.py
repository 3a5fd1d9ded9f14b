"""Events that tell the player something without changing the battle."""

from duelkit.engine.base import events
from duelkit.engine.mechanics.state import Context


def log_text(context: Context, text: str) -> None:
    """Log a line of the pack's own text. A screen fills in its `{user}` and `{target}`."""
    if (log := context.battle.log) is not None:
        log.append(events.Said(context.user.index, context.target.index, text))


def log_unaffected(context: Context, reason: str, trait: str | None = None) -> None:
    """Log that an effect did nothing to the target. `events.Unaffected` lists the reasons."""
    if (log := context.battle.log) is not None:
        log.append(events.Unaffected(context.target.index, reason, trait))
