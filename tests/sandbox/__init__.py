"""A real OpenStack control plane on loopback, with faults to order. docs/sandbox.md is the manual."""

from tests.sandbox.api import ApiError
from tests.sandbox.cloud import Sandbox
from tests.sandbox.processes import Unsupported
from tests.sandbox.project import Project

__all__ = ["ApiError", "Project", "Sandbox", "Unsupported"]
