"""What every sandbox holds at the start."""

from tools.sandbox.config import BACK_ENDS, REGION

MAIN, SECOND, _REMOTE = BACK_ENDS
CATALOG = {  # service: its type, and the path of its endpoint
    "identity": ("identity", "/identity/v3"),
    "placement": ("placement", "/placement"),
    "image": ("image", "/image"),
    "network": ("network", "/network"),
    "volume": ("block-storage", "/volume/v3"),
    "compute": ("compute", "/compute/v2.1"),
}
FLAVORS = {"tiny": {"ram": 64, "vcpus": 1, "disk": 1}, "small": {"ram": 128, "vcpus": 2, "disk": 2}}
VOLUME_TYPES = {
    "fast": {"volume_backend_name": MAIN, "sandbox:tier": "fast"},
    "slow": {"volume_backend_name": MAIN, "sandbox:tier": "slow"},
    "multiattach": {"volume_backend_name": MAIN, "multiattach": "<is> True"},
    "elsewhere": {"volume_backend_name": SECOND},
}


def identity(admin, origins, catalog):
    """Fill the catalog, let the services act as the admin, and return the roles' ids by name."""
    for name, (kind, path) in catalog.items():
        service = admin.post("identity", "/services", json={"service": {"name": name, "type": kind}})["service"]
        for interface in ("public", "internal"):
            endpoint = {"service_id": service["id"], "interface": interface, "region_id": REGION}
            admin.post("identity", "/endpoints", json={"endpoint": {**endpoint, "url": origins[name] + path}})
    roles = {role["name"]: role["id"] for role in admin.get("identity", "/roles")["roles"]}
    admin.put("identity", f"/projects/{admin.project_id}/users/{admin.user_id}/roles/{roles['service']}")
    admin.log_out()  # the token so far has neither the catalog nor that role
    return roles


def resources(admin):
    """Make the flavors, volume types, image and network, and return the ids that a boot needs."""
    flavors = {
        name: admin.post("compute", "/flavors", json={"flavor": {"name": name, **shape}})["flavor"]["id"]
        for name, shape in FLAVORS.items()
    }
    for name, specs in VOLUME_TYPES.items():
        admin.post("volume", "/types", json={"volume_type": {"name": name, "extra_specs": specs}})
    cirros = {"name": "cirros", "disk_format": "raw", "container_format": "bare", "visibility": "public"}
    image = admin.post("image", "/images", json=cirros)["id"]
    admin.put("image", f"/images/{image}/file", data=bytes(1024), headers={"Content-Type": "application/octet-stream"})
    network = admin.post("network", "/networks", json={"network": {"name": "private", "shared": True}})["network"]["id"]
    subnet = {"name": "private", "network_id": network, "ip_version": 4, "cidr": "10.0.0.0/16"}
    admin.post("network", "/subnets", json={"subnet": subnet})
    return {"flavor_ids": flavors, "image_id": image, "network_id": network}
