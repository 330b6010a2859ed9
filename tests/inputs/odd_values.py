"""Values that nobody means. None is an absolute path or an address, since some options write or connect there."""

import datetime
import decimal
import functools

MILLION = 10**6


def nested(wrap, depth):
    return functools.reduce(lambda inner, _: wrap(inner), range(depth), "x")


NUMBERS = [0, -1, 1, 2**31 - 1, 2**31, 2**63, 10**17, 10**400, -(10**400), 10**5000, 0.5, -0.0, 1e17, 1e308, 5e-324]
NOT_NUMBERS = [float("nan"), float("inf"), "nan", "inf", "1e999", "0x10", "1_0", "²", "٣", "9" * 5000, "9" * MILLION]
OTHER_TYPES = [
    *(None, True, False, b"\xff", (), ("a", 1), {"a"}, range(3), 1j, decimal.Decimal("NaN")),
    *(datetime.date(2027, 1, 2), datetime.datetime.max, datetime.time(1, 2), datetime.timedelta(1)),  # noqa: DTZ901
]
TEXTS = [
    *("", " ", ",", "\n", "a\nb", "\0", "\x1b[2J", "\x7f\x85", "a\u2028b", "\u202e", "\ud800", "\U0001f4be", "İß"),
    *("x" * 255, "x" * 256, "x" * 5000, "x" * MILLION, " " * MILLION + "x", "x," * 200, "x," * (MILLION // 2)),
    *("..", "a/b", "~no-such-user", "%s%n", "{0}", "{{ x }}", "'", '"', "\\", "=", "a=", "a='", "a=b," * 20_000),
    *("0001-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "999999d", "0.0000001s", "0G", "999999999999P"),
]
HOSTILE_TO_PATTERNS = [
    *("(", "[", "[z-a]", "[[a]", "(a+)+$", "*a" * 120, "[" * 250, "[!" * 120, "\\" * 255),
    *("1" * 100_000 + "x", "1d" * 100_000, "1 " * 120 + "!", '"' * 100_001, "a=" * 40_000, "\\" * 90_000),
]
JSON_TEXTS = [
    *("{", "{}", "[]", "[[]]", "null", '["a", null]', '{"a": NaN}', '{"a": 1e999}', '{"a": "\\ud800"}', "{1: 2}"),
    *('["\\ud800"]', '["\\u0000"]', '{"a": "\\u0000"}', '{"a": ' + "9" * 5000 + "}", '[{"a": ' + "9" * 5000 + "}]"),
    *("[" * 100_000, '{"a":' * 100_000, "[{}," * 100_000, '[{"a":' * 400 + "1" + "}]" * 400, "{'a': b'x'}"),
    *("{'a': {1}}", "{(1,): 2}", "{[]: 1}", "{'a': " + "-" * 50_000 + "1}", "{" + "(" * 5000),
]
CONTAINERS = [
    *([], [[]], [None], [""], [{}], ["a", "a"], [1.5, True], [["a"]], ["x"] * 10_001, ["x" * 200] * 200),
    *({}, {"": ""}, {1: 2}, {None: None}, {(1, 2): 3}, {1: 1, "a": 1}, {"a\nb": 1}, {"\ud800": 1}, {10**5000: 1}),
    *({"x" * MILLION: 1}, {"a": "x" * MILLION}, {"a": float("nan")}, {"a": {"b": []}}, dict.fromkeys(range(10_001))),
    *(nested(lambda inner: [inner], depth) for depth in (15, 5000)),
    *(nested(lambda inner: {"a": inner}, depth) for depth in (15, 5000)),
]
ODD_VALUES = [*NUMBERS, *NOT_NUMBERS, *OTHER_TYPES, *TEXTS, *HOSTILE_TO_PATTERNS, *JSON_TEXTS, *CONTAINERS]
_PIECES = [*"019aGd.,=:-+*?[]{}()'\"\\ \t\né\0\udc80", "null", "true", "net-id", "1e9"]


def odd_values(dice, count):
    """Some of the values above, each now and then as an entry of a list or a mapping, and some made-up text."""
    for value in dice.sample(ODD_VALUES, min(count, len(ODD_VALUES))):
        yield value
        if dice.random() < 0.25:
            yield dice.choice([[value], {"a": value}])
        if dice.random() < 0.25:
            yield "".join(dice.choices(_PIECES, k=dice.randint(1, 8)))
