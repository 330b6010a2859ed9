"""A real OpenStack control plane on loopback, with faults to order. docs/sandbox.md is the manual."""

from tools.sandbox.api import ApiError
from tools.sandbox.cloud import Sandbox
from tools.sandbox.processes import Unsupported
from tools.sandbox.project import Project

__all__ = ["ApiError", "Project", "Sandbox", "Unsupported"]
