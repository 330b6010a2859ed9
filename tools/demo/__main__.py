"""Show the collection at work on a throwaway OpenStack."""

import argparse
import os
import signal
import sys
from pathlib import Path

from tools.demo.screen import heading, say
from tools.demo.tour import DemoError, take_tour
from tools.sandbox import Sandbox
from tools.sandbox.processes import SandboxError

ON_YOUR_CLOUD = """\
Put your login in ~/.config/openstack/clouds.yaml (Horizon offers the file under API Access). Then:

  pip install ansible-core -r requirements.txt
  ansible-galaxy collection install .
  mkdir ~/volumes && cp tools/demo/*.yml ~/volumes && cd ~/volumes
  $EDITOR inventory.yml      # name your own servers and volume types
  export OS_CLOUD=mycloud    # its name in clouds.yaml
  ansible-playbook -i inventory.yml provision.yml --check --diff

Drop --check when the plan looks right."""


def main():
    parser = argparse.ArgumentParser(prog="python -m tools.demo", description=__doc__)
    parser.add_argument("directory", type=Path, help="where the reports go")
    directory = parser.parse_args().directory.resolve()
    for name in [name for name in os.environ if name.startswith("ANSIBLE_")]:
        del os.environ[name]  # the user's inventory or plugins could lead to a real cloud
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    try:
        heading("1. Start a throwaway OpenStack: the real Nova, Cinder and Keystone, on this machine alone")
        with Sandbox.start() as sandbox, sandbox.project() as project:
            take_tour(project, directory)
    except (DemoError, SandboxError) as error:
        return f"\nThe demo failed: {error}"
    except TimeoutError:
        return "\nThe demo failed: one step in the sandbox took over a minute; try again on a less busy machine."
    except KeyboardInterrupt:
        return 130
    heading("Now on your own cloud")
    say(*ON_YOUR_CLOUD.splitlines())
    return 0


sys.exit(main())
