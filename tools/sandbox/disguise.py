"""Make the cloud look older than it is: lower microversions, and other names in the catalog."""

VERSIONED_SERVICES = {"2": "compute", "3": "volume"}
MIN_VERSIONS = {"compute": "2.1", "volume": "3.0"}


def service_of(version):
    return VERSIONED_SERVICES[version.partition(".")[0]]


def exceeds(version, cap):
    return [int(part) for part in version.split(".") if part.isdigit()] > [int(part) for part in cap.split(".")]


def version_refusal(version, cap):
    """The body of the 406 with which Nova and Cinder refuse a microversion."""
    minimum = MIN_VERSIONS[service_of(cap)]
    message = f"Version {version} is not supported by the API. Minimum is {minimum} and maximum is {cap}."
    return {"computeFault": {"code": 406, "message": message}}


def advertise(cap, document):
    for entry in document.get("versions") or [document.get("version", {})]:
        if entry.get("version") and exceeds(entry["version"], cap):
            entry["version"] = cap


def rename_cinder(types, project_id, document):
    """List Cinder under each of `types`. Under the older ones its URL ends in the project's id."""
    catalog = document.get("token", document).get("catalog", [])
    for cinder in [service for service in catalog if service["type"] == "block-storage"]:
        catalog.remove(cinder)
        for kind in types:
            suffix = "" if kind == "block-storage" else f"/{project_id}"
            endpoints = [{**endpoint, "url": endpoint["url"] + suffix} for endpoint in cinder["endpoints"]]
            catalog.append({**cinder, "type": kind, "endpoints": endpoints})
