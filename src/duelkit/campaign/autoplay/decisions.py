"""The simulated player's answer to each decision between battles."""

from duelkit.agents.orders import NO_ORDERS, Orders
from duelkit.campaign.autoplay.routing import choose_way
from duelkit.campaign.autoplay.shopping import choose_in_shop
from duelkit.campaign.autoplay.standing_orders import allowed_options
from duelkit.campaign.autoplay.valuation import MIN_USEFUL_GAIN, best_lesson, gain_from_gear, readiness
from duelkit.campaign.run import Run
from duelkit.campaign.state.character import Character
from duelkit.campaign.state.seeds import SeedUse
from duelkit.campaign.systems import collecting, equipment, evolution
from duelkit.campaign.systems.camp import Treatment, treatments
from duelkit.campaign.systems.rewards import read_offer
from duelkit.campaign.systems.scouting import foes_ahead, known_foes
from duelkit.campaign.tasks import CAMP_DECISIONS, CONCLUDE, SKIP, Choice, Task
from duelkit.engine.base.dice import Dice, derive_seed
from duelkit.engine.definitions.scenarios import Member

_BADLY_HURT_SHARE = 0.5  # of a member's health, below which it is treated before a fight
_REST_WANTED_BELOW = 60  # the party's average health, in percent
_MIN_LESSON_GAIN = 2000  # for a lesson to be worth a reward: 20 more power, at full accuracy

# How much each kind of reward is wanted.
_NEEDED_REST_PRIORITY = 5
_RECRUIT_PRIORITY = 4
_LESSON_PRIORITY = 2
_OTHER_PRIORITY = 1
_USELESS_PRIORITY = 0


def choose_between_battles(run: Run, orders: Orders = NO_ORDERS) -> Choice:
    """Return a sensible answer to the pending decision, which goes against none of the orders if it can help it.

    Its dice are seeded from the state of the run, so the same position always gets the same answer.
    """
    task = run.tasks[0]
    if task.kind in CAMP_DECISIONS:
        return _choose_in_camp(run, orders)
    options = allowed_options(run, run.options(), orders)
    dice = Dice(derive_seed(run.seed, SeedUse.AUTOPLAY_PICKS, run.stops, run.money))
    match task.kind:
        case "starter":
            return dice.pick("starter", options)
        case "reward":
            return _choose_reward(run, options, dice)
        case "ask" | "someone" | "perk" | "deal" | "upgrade":
            answer_dice = Dice(derive_seed(run.seed, SeedUse.AUTOPLAY_ANSWERS, run.story.choices))
            return answer_dice.pick("answer", _without_skip(options) or options)
        case "line_up":
            foes = known_foes(run, run.place.id)
            return max(options, key=lambda choice: readiness(run.party.team[choice.who], foes))
        case "thin":
            return _choose_commonest_card(run, options)
        case "crowded":
            return _choose_who_waits(run, options)
        case "teach":
            return _choose_pupil(run, task, options)
        case "forget":
            return _choose_action_to_forget(run, task, orders)
        case "shop":
            return choose_in_shop(run, options, dice)
        case "battle":
            return CONCLUDE
    # The last option declines: new gear is weighed later, nobody is let go for a recruit, and the party retires.
    return options[-1]


def _without_skip(options: list[Choice]) -> list[Choice]:
    return [choice for choice in options if choice != SKIP]


def _choose_in_camp(run: Run, orders: Orders) -> Choice:
    """Evolve whoever can be evolved, get ready if the chosen way leads to a fight, and then take that way."""
    dice = Dice(derive_seed(run.seed, SeedUse.AUTOPLAY_ROUTE, run.stops))
    way = choose_way(run, allowed_options(run, run.travel_options(), orders), dice)
    for choice in evolution.item_choices(run):
        if choice.what not in orders.banned:
            return choice
    if way == SKIP or run.world.places[way.what].fight is None:
        return way
    return _prepare_for_fight(run, way.what, orders) or way


def _prepare_for_fight(run: Run, place_id: str, orders: Orders) -> Choice | None:
    """Return the next thing to do before a fight: a cure, a change of gear or of leader. None if the party is ready."""
    if (cure := _best_cure(run, orders)) is not None:
        return cure
    foes = known_foes(run, place_id)
    if not foes and run.party.inventory.gear:
        foes = foes_ahead(run)  # these foes are random, so the spare gear is weighed against the next that are not
    if not foes:
        return None
    return _best_change_of_gear(run, foes, orders) or _best_change_of_leader(run, foes[0])


def _is_badly_hurt(member: Character) -> bool:
    return member.hp < _BADLY_HURT_SHARE * member.max_hp


def _best_cure(run: Run, orders: Orders) -> Choice | None:
    """Return the cure that leaves a badly hurt member with the most health, preferring one that wastes none."""
    team = run.party.team
    if not any(_is_badly_hurt(member) for member in team):
        return None  # which saves trying out every item

    def is_useful(treatment: Treatment) -> bool:
        patient = team[treatment.patient]
        is_allowed = treatment.action not in orders.banned
        return is_allowed and _is_badly_hurt(patient) and treatment.health_after > patient.hp

    def rank(treatment: Treatment) -> tuple[bool, float, str, int]:
        may_waste_healing = treatment.health_after >= team[treatment.patient].max_hp
        return may_waste_healing, -treatment.health_after, treatment.action, treatment.patient

    best = min(filter(is_useful, treatments(run)), key=rank, default=None)
    return None if best is None else Choice("use", best.action, best.patient)


def _best_change_of_gear(run: Run, foes: list[Member], orders: Orders) -> Choice | None:
    """Return the change of gear that helps most against these foes, or None if none helps enough."""

    def gain(choice: Choice) -> float:
        return gain_from_gear(run.party.team[choice.who], run.world.gear[choice.what], foes)

    # With `SKIP` among them, the orders can rule out every change without being overruled for leaving no option.
    changes = _without_skip(allowed_options(run, [SKIP, *equipment.equip_choices(run)], orders))
    best = max(changes, key=gain, default=None)
    return best if best is not None and gain(best) > MIN_USEFUL_GAIN else None


def _best_change_of_leader(run: Run, first_foe: Member) -> Choice | None:
    """Return the choice that puts the member best suited to a foe in front, or None if no change is called for."""
    if run.world.campaign.line_up:
        return None  # the party will be asked for its whole order anyway
    team = run.party.team
    best = max(range(len(team)), key=lambda who: readiness(team[who], [first_foe]))
    return None if best == 0 else Choice("lead", who=best)


def _choose_reward(run: Run, options: list[Choice], dice: Dice) -> Choice:
    """Take the offer that is wanted most. Ties go to the first, except among cards, where they are broken by lot."""
    offers = _without_skip(options) or options
    includes_cards = SKIP in options
    if includes_cards:
        offers = dice.shuffled("reward", offers)
    return max(offers, key=lambda choice: _reward_priority(run, choice.what))


def _reward_priority(run: Run, offer: str) -> int:
    """Rate an offer by how much the party wants it now. The highest is taken."""
    reward, drawn = read_offer(run, offer)
    if reward.rest:
        return _NEEDED_REST_PRIORITY if run.health < _REST_WANTED_BELOW else _USELESS_PRIORITY
    if reward.recruit:
        return _RECRUIT_PRIORITY if collecting.team_has_room(run) else _USELESS_PRIORITY
    if reward.teach:
        best_gain = max(best_lesson(member, drawn).gain for member in run.party.team)
        return _LESSON_PRIORITY if best_gain > _MIN_LESSON_GAIN else _USELESS_PRIORITY
    return _OTHER_PRIORITY


def _choose_commonest_card(run: Run, options: list[Choice]) -> Choice:
    decks = run.party.decks
    return max(_without_skip(options), key=lambda choice: decks[choice.who][choice.what])


def _choose_who_waits(run: Run, options: list[Choice]) -> Choice:
    """Swap the member of the lowest level for the newcomer, if the newcomer's is higher."""
    team = run.party.team
    swap = min(_without_skip(options), key=lambda choice: team[choice.who].level)
    newcomer = run.party.store[int(swap.what)]
    return swap if team[swap.who].level < newcomer.level else SKIP


def _choose_pupil(run: Run, task: Task, options: list[Choice]) -> Choice:
    """Pick the member who gains most from learning the task's action, or skip it if that is no worse."""

    def gain(choice: Choice) -> float:
        return 0 if choice == SKIP else best_lesson(run.party.team[choice.who], task.what).gain

    return max(options, key=gain)


def _choose_action_to_forget(run: Run, task: Task, orders: Orders) -> Choice:
    """Make room for the new action if it is an improvement or the orders want it, and otherwise skip it."""
    new_action = task.what
    lesson = best_lesson(run.party.team[task.who], new_action)
    is_wanted = lesson.gain > 0 or any(order.subject == new_action for order in orders.wanted)
    if is_wanted and new_action not in orders.banned:
        return Choice("forget", lesson.forgotten, task.who)
    return SKIP
