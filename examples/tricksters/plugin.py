"""A move and an effect in Python. Both keep no state and use only the battle's dice, so search and replays work."""

from duelkit.games.pokemon import Move
from duelkit.scripting import Amount, Context, Effect, damage, heal, pick, say, use


class Copycat(Move):
    """Uses one of the target's attacks, picked at random. The class's name binds it to [actions.copycat]."""

    def perform(self, context: Context) -> None:
        attacks = [action for action in context.target.actions if action.power]
        if not attacks:
            say(context, "{target} has nothing worth copying.")
            return
        copied = pick(context, attacks)
        say(context, f"It became {copied.name}!")
        use(context, copied.id)


class LevelHealth(Effect):
    """`{ level_health = 80 }` closes 80% of the gap between the user's health and a healthier target's."""

    verb = "level_health"
    level_health: Amount

    def perform(self, context: Context, amount: float) -> None:
        user = context.user
        target = context.target
        if target.hp <= user.hp:
            say(context, "{user} has nothing to gain.")
            return
        # Half of the gap is closed by the damage, and the other half by healing the user for the damage dealt.
        damage(context, (target.hp - user.hp) * amount / 200)
        heal(context, context.amount, user)
