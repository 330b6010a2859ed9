"""Time the collection beside its peers. Tables go to stdout as Markdown, and progress to stderr."""

import argparse
import json
import signal
import sys
import time
from dataclasses import asdict

from tools.ansible_run import ROOT
from tools.benchmarks import report, setting
from tools.benchmarks.measure import compete
from tools.benchmarks.row import PEERS
from tools.benchmarks.rows import all_rows
from tools.sandbox import Sandbox
from tools.sandbox.processes import SandboxError

RESULTS = ROOT / ".cache/bench"


def read_arguments():
    """The arguments, with `rows` as the rows to run."""
    parser = argparse.ArgumentParser(prog="python -m tools.benchmarks", description=__doc__)
    parser.add_argument("rows", nargs="*", metavar="ROW", help="default: all")
    parser.add_argument("--contender", action="append", default=[], help="run only this one; may be repeated")
    parser.add_argument("--scale", choices=["full", "tiny"], default="full", help="tiny only shows that rows work")
    parser.add_argument("--runs", type=int, help="of each quick contender (default: 3, or 1 at the tiny scale)")
    parser.add_argument("--list", action="store_true", help="name the rows and their contenders")
    arguments = parser.parse_args()
    if arguments.runs is None:
        arguments.runs = 3 if arguments.scale == "full" else 1
    if arguments.runs < 1:
        parser.error("--runs must be at least 1")
    rows = {row.name: row for row in all_rows(is_tiny=arguments.scale == "tiny")}
    if unknown := [name for name in arguments.rows if name not in rows]:
        parser.error(f"there is no row {unknown[0]}; choose from {', '.join(rows)}")
    arguments.rows = [rows[name] for name in dict.fromkeys(arguments.rows or rows)]
    known = sorted({name for row in arguments.rows for name in row.contenders})
    if unknown := [name for name in arguments.contender if name not in known]:
        parser.error(f"these rows have no contender {unknown[0]}; choose from {', '.join(known)}")
    return arguments


def run(sandbox, arguments):
    """Returns whether every contender reached its end state, peers aside: their failures are findings."""
    began, has_failure = time.monotonic(), False
    saved = {"setting": setting.describe(arguments.scale), "rows": {}}
    RESULTS.mkdir(parents=True, exist_ok=True)
    path = RESULTS / time.strftime(f"%Y%m%dT%H%M%SZ-{arguments.scale}.json", time.gmtime())
    print(report.heading(saved["setting"], arguments.runs), flush=True)
    for row in arguments.rows:
        outcomes = {}
        for name in row.contenders:
            if arguments.contender and name not in arguments.contender:
                continue
            print(f"[{time.monotonic() - began:4.0f} s] {row.name}: {name}", file=sys.stderr)
            outcome = outcomes[name] = compete(sandbox, row, name, arguments.runs)
            has_failure |= bool(outcome.failure) and name not in PEERS
            saved["rows"].setdefault(row.name, {})[name] = asdict(outcome)
            path.write_text(json.dumps(saved, indent=1))
            if outcome.failure:
                print(outcome.failure, file=sys.stderr)
        if outcomes:
            print(report.section(row, outcomes), flush=True)
    print(f"This took {(time.monotonic() - began) / 60:.1f} minutes. Raw results: {path.relative_to(ROOT)}")
    return not has_failure


def main():
    arguments = read_arguments()
    if arguments.list:
        for row in arguments.rows:
            print(f"{row.name:18} {row.title} ({', '.join(row.contenders)})")
        return 0
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        with Sandbox.start() as sandbox:
            return 0 if run(sandbox, arguments) else 1
    except SandboxError as error:
        return str(error)
    except KeyboardInterrupt:
        return 130


sys.exit(main())
