"""Questions about what the calls of a schedule want."""


def is_wanted(play, module, state, item):
    return any((call.module, call.state) == (module, state) and item in call.items for call in play.schedule.calls)


def is_opposed(play, call):
    """Whether someone may rightly undo what the call does."""
    opposite = "absent" if call.state == "present" else "present"
    return any(is_wanted(play, call.module, opposite, item) or may_be_removed(play, call, item) for item in call.items)


def may_be_removed(play, call, name):
    """Whether a run for another name may prune it, or a person may delete it."""
    if call.kind == "server":
        return any(("delete_server", name) in person.steps for person in play.schedule.people)
    return any("keep" in other.options and name not in other.items for other in play.schedule.calls)
