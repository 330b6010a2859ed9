"""What the demo prints."""

import sys


def heading(text):
    print(f"\n\033[1m{text}\033[0m" if sys.stdout.isatty() else f"\n{text}", flush=True)


def say(*lines):
    for line in lines:
        print(f"   {line}".rstrip(), flush=True)


def table(*rows):
    widths = [max(len(str(cell)) for cell in column) for column in zip(*rows, strict=True)]
    say("", *("  " + "  ".join(map(str.ljust, map(str, row), widths)) for row in rows), "")
