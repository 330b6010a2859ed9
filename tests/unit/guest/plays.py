"""A play as the roles' first step sees it, without Ansible."""

from ansible_collections.stowage.openstack.plugins.plugin_utils._roles import host as first_step


class Play:
    is_slice = False

    def __init__(self, variables, host="here"):
        self.variables, self.host = variables, host
        self.variable_names = variables[host].keys()
        self.groups = {"all": self.hosts()}

    def on(self, host):
        return Play(self.variables, host)

    def hosts(self):
        return list(self.variables)

    def server_of(self, host):
        return host

    def values(self, names):
        variables = self.variables[self.host]
        return {name: variables[name] for name in names if name in variables}

    def once(self, _key, work_out):
        return work_out()


def described(job, others=None, **variables):
    """`others` has the other hosts' entries. The keywords are variables, less their prefix stowage_."""
    own = {f"stowage_{name}": value for name, value in variables.items()}
    play = Play({"here": own} | {host: {"stowage_volumes": each} for host, each in (others or {}).items()})
    if job in first_step.FIRST_STEPS:
        return first_step.describe_for_the_fleet(job, play, first_step.settings_of(job, play))
    return first_step.describe(job, play)
