"""The families of schedules. Each is a function that draws one schedule with the dice that it is given."""

from tests.simulation.families import attaching, booting, cleaning, naming, restoring, retaining
from tests.simulation.families.dice import Dice

_WEIGHTS = {
    naming.naming: 22,
    naming.naming_others: 10,
    naming.latecomer: 3,
    naming.old_listing: 2,
    naming.overtaken: 2,
    naming.morning_after: 4,
    naming.sleeper: 2,
    naming.written_back: 2,
    naming.commit_undone: 1,
    naming.adopting: 2,
    attaching.attaching: 15,
    attaching.provisioning: 2,
    attaching.moving: 2,
    retaining.series: 14,
    retaining.slow_backups: 1,
    retaining.from_snapshots: 3,
    retaining.late_for_the_image: 1,
    cleaning.cleaning: 8,
    cleaning.used_meanwhile: 2,
    booting.booting: 10,
    booting.slow_rival: 2,
    booting.used_root: 2,
    restoring.restoring: 4,
}
FAMILIES = {family.__name__: family for family in _WEIGHTS}


def draw(seed, family=None):
    """The seed's schedule. `family` is the name of the one to draw from, in place of the seed's own."""
    dice = Dice(seed)
    drawn = dice.weighted(_WEIGHTS)
    return (FAMILIES[family] if family else drawn)(dice)
