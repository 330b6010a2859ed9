"""What must hold in every schedule. Each check takes the finished play, and yields a line for every breach."""

from tests.simulation.invariants import failures, losses, names, reports, restores

CHECKS = (*losses.CHECKS, *names.CHECKS, *reports.CHECKS, *failures.CHECKS, *restores.CHECKS)


def breaches(play):
    """Pairs of an invariant's name and what broke it."""
    return [(check.__name__, breach) for check in CHECKS for breach in check(play)]
