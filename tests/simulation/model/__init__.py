"""As much of Cinder and Nova as creating, attaching, detaching and deleting need.

tests/integration/test_model_contract.py holds it to the real services.
"""

from tests.simulation.model.backend import Backend
from tests.simulation.model.cloud import ModelCloud

__all__ = ["Backend", "ModelCloud"]
