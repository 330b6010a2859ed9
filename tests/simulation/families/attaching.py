"""Rivals attach and detach volumes."""

from tests.simulation.schedule import Found, Rival

_OPERATIONS = ("attach", "detach", "forget")


def _servers(names):
    return tuple(Found("server", name, "ACTIVE") for name in names)


def attaching(dice):
    """Rivals attach and detach the same volumes."""
    is_multiattach = dice.chance(0.65)
    servers = "xyz" if is_multiattach else dice.weighted({"x": 3, "xy": 1})
    volumes = dice.weighted({"a": 4, "ab": 1})
    presence = dice.weighted({1: 5, 0: 3, 0.5: 2})
    holders = {volume: servers if is_multiattach else dice.choice(servers) for volume in volumes}
    attached = [(server, volume) for volume in volumes for server in holders[volume] if not dice.chance(presence)]

    def call():
        pairs = [(server, volume) for volume in volumes for server in servers]
        if not is_multiattach:
            pairs = [(dice.choice(servers), volume) for volume in volumes]
        chosen = dice.sample(pairs, min(len(pairs), dice.weighted({1: 8, 2: 2, 5: 0.2})))
        return dice.call("server_volume", chosen, "present" if dice.chance(presence) else "absent")

    def status(name, usual, early):
        return early if dice.chance(0.1) and not any(name in pair for pair in attached) else usual

    fields = {"is_multiattach": is_multiattach}
    return dice.schedule(
        [dice.rival(call()) for _ in range(dice.weighted({1: 3, 2: 5, 3: 2}))],
        found=(
            *(Found("volume", name, status(name, "available", "creating"), fields=fields) for name in volumes),
            *(Found("server", name, status(name, "ACTIVE", "BUILD")) for name in servers),
        ),
        attached=tuple(attached),
        failing=_OPERATIONS,
        slow=("create", "boot"),
    )


def provisioning(dice):
    """Each host creates one shared volume and attaches it to itself."""
    servers = dice.choice(("xy", "xyz"))
    rivals = [
        dice.rival(
            dice.call("volume", "a", size=1, volume_type="multiattach"), dice.call("server_volume", [(server, "a")])
        )
        for server in servers
    ]
    return dice.schedule(rivals, found=_servers(servers), failing=("create", "attach"))


def moving(dice):
    """One run frees a volume, and another wants it for a second server at about that time."""
    rivals = (
        dice.rival(dice.call("server_volume", [("x", "a")], "absent")),
        Rival(dice.pause(), (dice.call("server_volume", [("y", "a")]),)),
    )
    found = (Found("volume", "a"), *_servers("xy"))
    return dice.schedule(rivals, found=found, attached=(("x", "a"),), failing=_OPERATIONS)
