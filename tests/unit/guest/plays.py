"""A play as the roles' first step sees it, without Ansible."""

from ansible_collections.stowage.openstack.plugins.plugin_utils._roles.host import describe


class Play:
    host = "here"
    is_slice = False

    def __init__(self, variables, others):
        self.variables = {self.host: variables} | others
        self.variable_names = variables.keys()
        self.groups = {"all": self.hosts()}

    def hosts(self):
        return list(self.variables)

    def server_of(self, host):
        return host

    def values(self, names, host=None):
        variables = self.variables[host or self.host]
        return {name: variables[name] for name in names if name in variables}

    def once(self, _key, work_out):
        return work_out()


def described(job, others=None, **variables):
    """`others` has the other hosts' entries. The keywords are variables, less their prefix stowage_."""
    own = {f"stowage_{name}": value for name, value in variables.items()}
    return describe(job, Play(own, {host: {"stowage_volumes": each} for host, each in (others or {}).items()}))
