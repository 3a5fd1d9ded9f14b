"""Effects: what actions and triggers do. Each effect, or family of effects, is one module, named once below."""

from importlib import import_module

from duelkit.engine.effects.effect import EFFECTS_BY_VERB, Effect, Effects, compile_effects

# Importing a module registers its effects. They appear in this order in the reference and the schema.
_BUILT_IN = (
    "do",
    "attack",
    "save",
    "use",
    "damage",
    "heal",
    "apply",
    "transform",
    "remove",
    "adjust",
    "restore",
    "switch",
    "revive",
    "flee",
    "cancel",
    "say",
    "summon",
    "capture",
    "leave",
    "delay",
    "extra_turn",
    "move",
    "redirect",
    "trades",
    "card_moves",
)
for _name in _BUILT_IN:
    import_module(f"{__name__}.{_name}")

__all__ = ["EFFECTS_BY_VERB", "Effect", "Effects", "compile_effects"]
