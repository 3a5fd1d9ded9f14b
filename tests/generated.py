"""Seeded packs that mix the whole vocabulary, with formulas that read whatever they may."""

import random
from pathlib import Path

from duelkit.engine.turn_orders import TURN_ORDERS
from duelkit.packs.loader import build
from duelkit.packs.read.documents import Documents
from duelkit.packs.read.sources import Folder

TRAITS, ACTIONS, UNITS = ([f"{kind}{n}" for n in range(count)] for kind, count in (("t", 7), ("a", 9), ("u", 4)))
WEATHER, MIXED = ["w0", "w1"], 60
MOMENTS = (
    "battle_start round_start round_end turn_start turn_end after_action hit miss struck damaged healed fainted entered"
)


class Maker:
    def __init__(self, seed):
        self.dice = random.Random(seed)
        self.pick = self.dice.choice
        self.calm = seed % 3 == 0  # a third read little, so that their caches are hit

    def maybe(self, percent, **keys):
        return keys if self.dice.random() * 100 < percent else {}

    def some(self, things, least, most):
        return self.dice.sample(things, self.dice.randint(least, most))

    def number(self, *fighters, also=(), without=()):
        who = self.pick(fighters)
        steady = ["2", "3", f"{who}.might", f"{who}.guard / 2", f"stacks_of({who}, '{self.pick(TRAITS)}')", *also]
        live = ["round % 4", f"{who}.hp / 9", f"{who}.mana", f"{who}.gold % 5", f"{who}.allies", f"{who}.spent % 3"]
        choices = steady + ([] if self.calm else [*live, f"{who}.enemies", "(turn_order == 'speed')"])
        return self.pick([text for text in choices if not any(word in text for word in without)])

    def test(self, *fighters, **more):
        return f"{self.number(*fighters, **more)} {self.pick('<>')} {self.pick((1, 2, 3))}"

    def effect(self, depth=0):
        amount = self.number("user", "target", also=("amount / 2", "roll(1, 3)"))
        kinds = [
            {"damage": amount},
            {"heal": amount},
            {"attack": amount, "accuracy": 80, **self.maybe(30, times=2)},
            {"apply": self.pick(TRAITS), **self.maybe(30, stacks=self.pick((-1, 2)))},
            {"apply": self.pick(TRAITS)},
            {"remove": self.pick(TRAITS)},
            {"adjust": self.pick(("mana", "gold", "potion")), "by": self.pick((-1, 1, 2))},
            self.pick(({"restore": 1}, {"switch": True}, {"transform": self.pick(TRAITS)})),
        ]
        effect = self.pick(kinds)
        if depth == 0 and self.dice.random() < 0.1:
            effect = {"save": 1, "against": 11, "on_fail": [self.effect(1)]}
        aim = self.maybe(30, to=self.pick(("self", "self", "all_allies", "random_enemy")))
        return effect | aim | self.maybe(20, **{"if": self.test("user", "target")}) | self.maybe(15, chance=50)

    def modifier(self):
        of = self.pick(("might", "guard", "speed", "hp", "wit", "damage_dealt", "damage_taken"))
        # Nothing feeds itself: the maximums read no health, pool or stat, and `might` is never read by `guard`.
        unread = {"hp": (".hp", "mana", "might", "guard"), "wit": ("mana", "might", "guard"), "guard": ("might",)}
        fighters = ("user", "target") if of.startswith("damage") else ("holder",)
        more = {"also": ("stacks", "turns_left"), "without": unread.get(of, ())}
        verb = (
            {"multiply": self.pick((0.5, 1.5))} if self.dice.random() < 0.3 else {"add": self.number(*fighters, **more)}
        )
        return {"of": of, **verb, **self.maybe(25, **{"if": self.test(*fighters, **more)})}

    def trigger(self):
        whose = self.maybe(20, whose=self.pick(("ally", "enemy")))
        return {"on": self.pick(MOMENTS.split()), "if": "not reaction", "effects": [self.effect()], **whose}

    def trait(self):
        where = self.maybe(30, where=self.pick(("target.allies > 1", "'t0' in target.traits", "round % 2")))
        reach = {"who": self.pick(("ally", "enemy")), "pick": "all", **self.maybe(30, tags="big"), **where}
        return {
            "modifiers": [self.modifier() for _ in range(self.dice.randint(0, 2))],
            "triggers": [self.trigger() for _ in range(self.dice.randint(0, 1))],
            **self.maybe(40, duration=self.pick((1, 2, 3)), ticks=self.pick(("turn_start", "turn_end", "round_end"))),
            **self.maybe(30, max_stacks=3, min_stacks=self.pick((0, -2))),
            **self.maybe(15, reach=reach),
            **self.maybe(10, **{"while": self.test("holder")}),
            **self.maybe(15, form={"tags": ["big"]}),
            **self.maybe(15, grants=self.pick(ACTIONS)),
            **self.maybe(10, blocks=self.pick(ACTIONS)),
            **self.maybe(20, slot="status"),
            **self.maybe(20, lasts="switch"),
            **self.pick(({}, {}, {}, {}, {}, {"taunts": True}, {"absorbs": True, "min_stacks": 0})),
        }

    def action(self):
        return {
            "target": self.pick(("enemy", "enemy", "enemy", "all_enemies", "ally", "self", "random_enemy")),
            "effects": [self.effect() for _ in range(self.dice.randint(1, 2))],
            **self.maybe(60, power=f"3 + {self.number('user', 'target')}", accuracy=90),
            **self.maybe(20, cost={self.pick(("mana", "gold")): 1}),
            **self.maybe(20, uses=2),
            **self.maybe(15, cooldown=1),
            **self.maybe(15, requires=self.test("user")),
            **self.maybe(8, quick=True),
        }

    def unit(self):
        stats = {"hp": self.dice.randint(12, 30), "speed": self.dice.randint(1, 9)}
        actions = [*self.some(ACTIONS, 2, 3), "hit", "swap", "lift"]
        return {
            "stats": stats,
            "actions": actions,
            "traits": self.some(TRAITS, 0, 2),
            "tags": self.pick(("big", "wee")),
        }

    def side(self):
        team = [self.pick(UNITS) for _ in range(self.dice.randint(1, 3))]
        return {"team": team, "slots": self.pick((1, 2)), "pools": {"gold": 3}, **self.maybe(15, telegraph=True)}

    def tables(self):
        fixed = {
            "hit": {"power": "2 + user.might"},
            "swap": {"target": "reserve", "effects": [{"switch": True}]},
            "lift": {"target": "fallen_ally", "uses": 1, "effects": [{"revive": 5}]},
            "potion": {"item": True, "target": "ally", "effects": [{"heal": 6}]},
            "flail": {"power": 2, "requires": "round % 3"},
        }
        return {
            "pack": {"format": 1},
            "rules": {"turn_order": self.pick(list(TURN_ORDERS)), "round_cap": 12, **self.maybe(30, fallback="flail")},
            "attack": {"damage": "max(0, power - target.guard / 2)", "crit_chance": 10},
            "stats": {"might": {"default": 2}, "guard": {"default": 1}, "speed": {}, "wit": {"default": 3}},
            "pools": {"mana": {"owner": "fighter", "max": "wit", "regen": 1}, "gold": {"max": 9}},
            "traits": {name: self.trait() for name in TRAITS},
            "actions": {name: self.action() for name in ACTIONS} | fixed,
            "units": {name: self.unit() for name in UNITS} | {"giant": {"tags": "big"}},
            "scenarios": {"mixed": {"sides": [self.side(), self.side()]}},
        }


class Mixer(Maker):
    """Also summons, gauges, cards, places, defenders, memory, values, rows, answers, leaving and secrets."""

    def number(self, *fighters, also=(), without=()):
        who = self.pick(fighters)
        more = [f"{who}.streak", f"{who}.wound / 4", f"({who}.row == 'back')", f"{who}.hand", f"{who}.last_action.area"]
        more += ["('t1' in field.traits)", f"({who}.hit_by.id == 'hit')", f"1.5 ** {who}.side", f"{who}.summoned"]
        more += [f"givings({who}, 't2')", f"uses_left({who}, {who}.last_action)"]
        more += [f"{who}.attacker.might"] * (who != "holder")
        return super().number(*fighters, also=(*also, *self.some(more, 0, 0 if self.calm else 3)), without=without)

    def effect(self, depth=0):
        if self.dice.random() < 0.5:
            return super().effect(depth)
        place, trait = self.pick(("field", "own_side", "enemy_side")), self.pick(TRAITS)
        action = self.pick(("target.last_action", "user.hit_by", "random_action('all')", "random_action_of(target)"))
        pick = self.pick(("random", "chosen"))
        kinds = [
            {"summon": self.pick(UNITS), **self.maybe(40, rounds=2), **self.maybe(30, count=2, fights_on=True)},
            {"apply": self.pick(WEATHER), "to": place},
            {"apply": self.pick(WEATHER), "to": place},
            {"remove": self.pick(WEATHER), "to": place},
            {"delay": self.pick((-60, 50))},
            {"extra_turn": True, "to": "self", "chance": 30},
            {"move": "across"},
            self.pick(({"capture": 20}, {"leave": True, "chance": 20})),
            {self.pick(("copy", "swap", "give", "steal", "revert")): self.pick((trait, "hand"))},
            {"steal": self.pick(("gold", "mana"))},
            {"use": action},
            {"apply": "bound", "action": action},
            {self.pick(("draw", "discard", "exhaust", "keep")): 1, "pick": pick},
            {"add_card": self.pick(ACTIONS), "into": self.pick(("hand", "draw"))},
            {"damage": "once(roll(1, 4))", "type": "hot", **self.maybe(30, to="attacker")},
            {"attack": 9, "times": 3, "retargets": True},
        ]
        return self.pick(kinds)

    def modifier(self):
        kinds = [
            {"of": "health_lost", "if": "holder.hp > 5", "max": "holder.hp - 1"},
            {"of": "health_lost", "if": "direct and damage_type != 'hot'", "add": "-giver.guard / 2", "min": 0},
            {"of": self.pick(("effectiveness", "healing", "effect_chance", "effect_chance_taken")), "multiply": 0.5},
            {"of": self.pick(("stacks_gained", "duration", "save_edge", "hit_chance_taken")), "add": 1},
        ]
        return self.pick(kinds) if self.dice.random() < 0.3 else super().modifier()

    def trigger(self):
        whose = self.pick(("own", "ally"))
        say = self.pick(({"redirect": True}, {"redirect": True, "to": "actor"}, {"cancel": True, "chance": 40}))
        kinds = [
            {"on": "targeted", "whose": whose, "effects": [say]},
            {"on": self.pick(("left", "gained", "lost", "expired")), "if": "not reaction", "effects": [self.effect()]},
            {"on": "turn_end", "effects": [{"heal": 1, "to": "giver"}]},
        ]
        return self.pick(kinds) if self.dice.random() < 0.4 else super().trigger()

    def trait(self):
        more = self.maybe(20, resists={"hot": self.pick((0, 0.5, -1))}) | self.maybe(
            15, immune=self.pick(TRAITS + WEATHER)
        )
        return super().trait() | more | self.maybe(15, ends_with_giver=True)

    def action(self):
        more = (
            self.maybe(20, delay=50)
            | self.maybe(30, type="hot")
            | self.maybe(15, as_card=self.pick(("keep", "exhaust")))
        )
        return super().action() | more | self.maybe(15, recharge=50) | self.maybe(10, target="front_enemy")

    def answer(self):
        kinds = [
            {"answers": "targeted", "target": "self", "effects": [{"cancel": True}]},
            {"answers": {"on": "targeted", "whose": "ally"}, "target": "self", "effects": [{"redirect": True}]},
            {
                "answers": {"on": "before_action", "whose": "enemy"},
                "target": "other",
                "power": 3,
                "effects": [{"cancel": True, "chance": 50}],
            },
            {"answers": self.pick(("struck", "entered", "turn_start")), "target": "other", "effects": [self.effect()]},
            {"answers": {"on": self.pick(("turn_end", "round_end")), "whose": "enemy"}, "effects": [self.effect()]},
        ]
        return self.pick(kinds) | {"cooldown": 1}

    def deck(self):
        return {"deck": dict.fromkeys(self.some([*ACTIONS, "retort"], 2, 4), 2)}

    def unit(self):
        unit = super().unit() | self.maybe(30, row="back") | self.maybe(25, **self.deck())
        unit["actions"] += self.some(["parry", "retort"], 0, 1)
        return unit | self.maybe(40, gear=self.pick(("blade", "buckler")))

    def side(self):
        return super().side() | self.maybe(20, **self.deck()) | self.maybe(15, traits=self.pick(WEATHER))

    def tables(self):
        tables = super().tables() | {"types": {"hot": {}}}
        weather = {name: self.trait() | {"absorbs": False} for name in WEATHER}
        gear = {
            name: {"slot": "hand", "add": {"might": 2}, "triggers": [self.trigger()]} for name in ("blade", "buckler")
        }
        tables["traits"] |= weather | gear
        tables["traits"]["bound"] = {"duration": 2, "its_action": self.pick(("blocked", "forced", "granted"))}
        tables["actions"] |= {"parry": self.answer(), "retort": self.answer()}
        tables["rules"] |= self.maybe(25, turn_order="gauge") | {"max_summons": 2, "round_cap": 8}
        tables["rules"]["cards"] = {
            "hand": 3,
            "max_hand": 4,
            "plays": self.pick((1, 2)),
            **self.maybe(30, discards=False, draw=1),
        }
        tables["rules"] |= self.maybe(40, secrets=self.some(["bench", "actions", "gear", "hand"], 1, 4))
        return tables


def generated_pack(seed):
    """Those from `MIXED` on use the mechanics that few packs do."""
    maker = Mixer(seed) if seed >= MIXED else Maker(seed)
    return build(Documents(Folder(Path()), f"generated_{seed}", tables=maker.tables()))
