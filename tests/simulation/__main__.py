"""Play many schedules and check the invariants, or show the trace of one."""

import argparse
import pprint
import sys
import time
from collections import Counter

from tests.simulation.families import FAMILIES, draw
from tests.simulation.invariants import breaches
from tests.simulation.runner import Play


def show(seed, family):
    play = Play(draw(seed, family))
    pprint.pp(play.schedule, width=120)
    found = breaches(play)
    print(*play.history.trace(), *(f"{name}: {breach}" for name, breach in found), sep="\n")
    return bool(found)


def sweep(seeds, family):
    began, cpu_began = time.monotonic(), time.process_time()
    ends, broken = Counter(), 0
    for count, seed in enumerate(seeds, 1):
        play = Play(draw(seed, family))
        for outcome in play.history.outcomes:
            ends["killed" if outcome.result is None else min(outcome.codes, default="succeeded")] += 1
        if found := breaches(play):
            broken += 1
            print(f"seed {seed}: {found[0][0]}: {found[0][1]}", flush=True)
        if count % 10_000 == 0:
            print(f"{count} schedules played", flush=True)
    took = f"{time.monotonic() - began:.0f} s ({time.process_time() - cpu_began:.0f} s of CPU)"
    print(f"{len(seeds)} schedules in {took}; {broken} broke an invariant")
    print(f"{ends.total()} runs:", ", ".join(f"{count} {end}" for end, count in ends.most_common()))
    return bool(broken)


parser = argparse.ArgumentParser(prog="python -m tests.simulation", description=__doc__)
parser.add_argument("--schedules", type=int, default=100_000)
parser.add_argument("--first", type=int, default=0, help="the first seed")
parser.add_argument("--show", type=int, metavar="SEED", help="print this schedule and its trace")
parser.add_argument("--family", choices=FAMILIES, help="draw every schedule from this one")
arguments = parser.parse_args()
if arguments.show is not None:
    sys.exit(show(arguments.show, arguments.family))
sys.exit(sweep(range(arguments.first, arguments.first + arguments.schedules), arguments.family))
