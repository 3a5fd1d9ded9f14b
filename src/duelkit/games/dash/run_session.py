"""What an attempt at a stage and an endless run have in common: moving rings and animals to the profile."""

from collections import Counter
from collections.abc import Mapping

from duelkit.games.dash.definitions import RED_RINGS, RINGS, Zone
from duelkit.games.dash.profile import Profile
from duelkit.games.dash.running.chase import Chase
from duelkit.games.dash.running.events import ChaseEvent, ChaseEventKind
from duelkit.games.dash.team import Team


class RunSession:
    """One trip of a team onto a track, and its dealings with the player's profile.

    Creating one uses up the team's goods. The rings in the wallet stay behind: a session starts with none but those
    from its goods, and gives rings to the wallet only by banking them. Red rings come along, and each one that is
    gained or spent is saved at once.
    """

    chase: Chase  # the latest; a subclass creates it

    def __init__(self, profile: Profile, team: Team, seed: int, zone: Zone) -> None:
        self.profile = profile
        self.catalogue = profile.catalogue
        self.team = team
        self.seed = seed
        self.zone = zone
        self.rings_banked = 0
        self.freed_animals: list[str] = []

        brought = Counter({RINGS: 0, RED_RINGS: profile.wallet[RED_RINGS]})
        for good_id in team.goods:
            brought.update(self.catalogue.goods[good_id].pools)
        self._starting_pools: dict[str, float] = dict(brought)  # for the next chase

        # The pack may cap the pool of red rings. Any beyond the cap wait in the wallet.
        red_rings_carried = int(self.catalogue.pack.rules.pools[RED_RINGS].clamp_amount(brought[RED_RINGS]))
        self._red_rings_left_behind = max(0, profile.wallet[RED_RINGS] - red_rings_carried)

        profile.goods.subtract(team.goods)
        profile.on_change()

    def continue_after_crash(self) -> None:
        """Spend a red ring to go on with the chase. Without a crash and a red ring, nothing happens."""
        self.chase.continue_after_crash()
        self._save_red_rings_from_chase()

    def _red_rings_owned(self, pools: Mapping[str, float]) -> int:
        """What the wallet should hold while the team carries these pools."""
        return int(pools.get(RED_RINGS, 0)) + self._red_rings_left_behind

    def _save_red_rings_from_chase(self) -> None:
        """Bring the wallet's red rings into line with the chase's, and save if they differed."""
        owned = self._red_rings_owned(self.chase.pools)
        if owned != self.profile.wallet[RED_RINGS]:
            self.profile.wallet[RED_RINGS] = owned
            self.profile.on_change()

    def _bank(self, money: Mapping[str, int]) -> None:
        """Add money to the wallet. The caller saves."""
        self.rings_banked += money.get(RINGS, 0)
        self.profile.wallet.update(money)

    def _free_animal_from(self, robot_id: str | None) -> None:
        """Send the animal in a beaten robot to the Zoo. `robot_id` is None if the zone names no unit for the robot."""
        if robot_id is None:
            return
        if animal_id := self.profile.zoo.free_animal(robot_id, self.zone.id):
            self.freed_animals.append(animal_id)

    def _on_chase_event(self, event: ChaseEvent) -> None:
        """Update the profile for something that has just happened in the chase."""
        if event.kind is ChaseEventKind.ROBOT_BEATEN:
            # Saving now would cost a frame, so the animal is saved with whatever comes next.
            self._free_animal_from(self.zone.flyer if event.is_flyer else self.zone.walker)
        elif event.kind is ChaseEventKind.CRASH:
            self.profile.on_change()
