"""The faults on the wire in a chaos run."""

API_TIMEOUT = 10
FAULT_RATE = 0.2
_STALL = API_TIMEOUT + 0.5

# Each kind's share of the faults, and its rule. `late` comes first, since it leaves the later rules their turn.
_ON_THE_WIRE = {
    "late": (0.04, {"delay_s": _STALL}),
    "silence": (0.04, {"lose_reply": _STALL}),
    "lost reply": (0.22, {"lose_reply": "504"}),
    "reset": (0.22, {"lose_reply": "reset"}),
    "429": (0.18, {"status": 429, "retry_after": 1}),
    "500": (0.1, {"status": 500}),
    "502": (0.1, {"status": 502}),
    "503": (0.1, {"status": 503}),
}


def disturb(project, random):
    """Strikes any request through the project's front, logins and discovery too. Returns the rules by kind."""
    rules, untouched = {}, 1
    for kind, (share, keys) in _ON_THE_WIRE.items():
        rules[kind] = project.inject(chance=share * FAULT_RATE / untouched, seed=random.getrandbits(32), **keys)
        untouched -= share * FAULT_RATE
    return rules
