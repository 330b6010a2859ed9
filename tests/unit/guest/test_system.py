from pathlib import Path

import pytest

from ansible_collections.stowage.openstack.plugins.module_utils._errors import Code, Failure
from ansible_collections.stowage.openstack.plugins.module_utils._guest.system import find_program, run_program


def test_arguments_reach_a_program_as_they_are(module):
    words = ["$HOME", "${HOME}", "~", "~root/a", "a b", "*", "`id`", "é", ""]
    assert run_program(module, "printf", "%s\n", *words).splitlines() == words


def test_a_program_speaks_in_the_c_locale(module, monkeypatch):
    monkeypatch.setenv("LC_ALL", "de_DE.UTF-8")
    assert run_program(module, "printenv", "LC_ALL") == "C\n"


def test_output_that_is_no_text_does_no_harm(module):
    assert run_program(module, "printf", r"\351") == "\ufffd"


def test_a_program_is_found_in_sbin_whatever_the_path(module, monkeypatch):
    monkeypatch.setenv("PATH", "/nowhere")
    assert Path(find_program(module, "wipefs")).parent.name == "sbin"


@pytest.mark.parametrize(
    ("command", "code", "cause"),
    [
        (["no-such-program"], Code.MISSING_PROGRAM, "no-such-program is not on this host"),
        (["false"], Code.COMMAND_FAILED, "`false` failed: exit status 1"),
        (["cat", "/nowhere/a", "/nowhere/b"], Code.COMMAND_FAILED, "a: No such file or directory "),
    ],
)
def test_a_failure_is_one_line(module, command, code, cause):
    with pytest.raises(Failure, match=cause) as raised:
        run_program(module, *command)
    assert raised.value.code is code
