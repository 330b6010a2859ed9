"""Lets many tests share one reboot, since an emulated guest takes long to boot."""

import inspect

import pytest

BEFORE, AFTER = "before the reboot", "after the reboot"


def across_a_reboot(story):
    """`story` takes fixtures, and yields where the guests reboot. It becomes two tests, one for each side."""
    paused = []

    def test(request, phase):
        if phase == BEFORE:
            run = story(*map(request.getfixturevalue, inspect.signature(story).parameters))
            next(run)
            paused.append(run)
        elif paused:
            assert list(paused.pop()) == []
        else:
            pytest.skip("The part before the reboot didn't pass.")

    return test
