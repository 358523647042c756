"""seed.py STEP FIRST_PORT PASSWORD: fills the new cloud through its public APIs."""

import json
import sys
from urllib import request

step, first_port, password = sys.argv[1:]
identity, placement, image, network, compute = (f"http://127.0.0.1:{int(first_port) + n}" for n in range(5))
compute += "/v2.1"
http = request.build_opener(request.ProxyHandler({}))
token = ""


def send(method, url, data=None, kind="application/json"):
    return http.open(request.Request(url, data, {"X-Auth-Token": token, "Content-Type": kind}, method=method))


def create(url, key, /, **fields):
    answer = json.load(send("POST", url, json.dumps({key: fields} if key else fields).encode()))
    return (answer[key] if key else answer)["id"]


default = {"id": "default"}
token = send(
    "POST",
    f"{identity}/v3/auth/tokens",
    json.dumps(
        {
            "auth": {
                "identity": {
                    "methods": ["password"],
                    "password": {"user": {"name": "admin", "domain": default, "password": password}},
                },
                "scope": {"project": {"name": "admin", "domain": default}},
            }
        }
    ).encode(),
).headers["X-Subject-Token"]

if step == "catalog":
    for name, kind, url in (
        ("placement", "placement", placement),
        ("glance", "image", image),
        ("neutron", "network", network),
        ("nova", "compute", compute),
    ):
        service = create(f"{identity}/v3/services", "service", name=name, type=kind)
        for interface in "public", "internal":
            create(
                f"{identity}/v3/endpoints",
                "endpoint",
                service_id=service,
                interface=interface,
                url=url,
                region_id="RegionOne",
            )
    sys.exit()

project = create(f"{identity}/v3/projects", "project", name="demo", domain_id="default")
user = create(f"{identity}/v3/users", "user", name="demo", domain_id="default", password=password)
member = json.load(send("GET", f"{identity}/v3/roles?name=member"))["roles"][0]["id"]
send("PUT", f"{identity}/v3/projects/{project}/users/{user}/roles/{member}")

for n, (name, vcpus, ram, disk) in enumerate(
    (("tiny", 1, 512, 1), ("small", 1, 2048, 20), ("medium", 2, 4096, 40), ("large", 4, 8192, 80)), 1
):
    create(f"{compute}/flavors", "flavor", id=str(n), name=f"m1.{name}", vcpus=vcpus, ram=ram, disk=disk)

blank = create(
    f"{image}/v2/images", None, name="blank", disk_format="raw", container_format="bare", visibility="public"
)
send("PUT", f"{image}/v2/images/{blank}/file", bytes(4096), "application/octet-stream")

# Both ranges are loopback, so a client that dials a server's address stays on this machine.
public = create(f"{network}/v2.0/networks", "network", name="public", **{"router:external": True})
create(f"{network}/v2.0/subnets", "subnet", network_id=public, ip_version=4, cidr="127.20.0.0/22", enable_dhcp=False)
private = create(f"{network}/v2.0/networks", "network", name="private", project_id=project)
subnet = create(
    f"{network}/v2.0/subnets",
    "subnet",
    network_id=private,
    ip_version=4,
    cidr="127.10.0.0/22",
    enable_dhcp=False,
    project_id=project,
)
router = create(
    f"{network}/v2.0/routers", "router", name="router", project_id=project, external_gateway_info={"network_id": public}
)
send("PUT", f"{network}/v2.0/routers/{router}/add_router_interface", json.dumps({"subnet_id": subnet}).encode())

print(f"OS_PROJECT_ID={project}\nOPENSTACK_IMAGE_ID={blank}\nOPENSTACK_FLAVOR_ID=1")
print(f"OPENSTACK_NETWORK_ID={private}\nOPENSTACK_EXTERNAL_NETWORK_ID={public}")
