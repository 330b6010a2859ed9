"""An environment from which the user's own clouds can't be reached."""

import json
import os


def isolated_environment(directory, clouds):
    """Return os.environ without cloud or proxy settings, and with `clouds` as the SDK's whole configuration."""
    environment = {
        name: value
        for name, value in os.environ.items()
        if not name.startswith("OS_") and not name.lower().endswith("_proxy")
    }
    # Both files must exist: the SDK passes over a missing one and goes on to the user's.
    for variable, name, content in (
        ("OS_CLIENT_CONFIG_FILE", "clouds.yaml", clouds),
        ("OS_CLIENT_SECURE_FILE", "secure.yaml", {}),
    ):
        (directory / name).write_text(json.dumps({"clouds": content}, indent=2))
        environment[variable] = str(directory / name)
    return environment
