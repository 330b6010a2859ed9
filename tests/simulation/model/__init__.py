"""As much of Cinder, Nova and Glance as the modules that create, attach and delete need.

tests/integration/test_model_contract.py holds it to the real services.
"""

from tests.simulation.model.backend import Backend, Habit
from tests.simulation.model.cloud import ModelCloud

__all__ = ["Backend", "Habit", "ModelCloud"]
