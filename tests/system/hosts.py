"""Copies of /sys for hosts that are made up."""
import os

from harness import BUILD, fabricmap

EMPTY_GID = "0000:0000:0000:0000:0000:0000:0000:0000"
DOWN = {"ports/1/state": "1: DOWN", "ports/1/rate": "10 Gb/sec (4X SDR)"}
POLLING = {**DOWN, "ports/1/phys_state": "2: Polling"}
INIT = {"ports/1/state": "2: INIT", "ports/1/lid": "0xffff"}
EDR = {"ports/1/rate": "100 Gb/sec (4X EDR)"}
GEN3 = {"device/current_link_speed": "8.0 GT/s PCIe"}
GEN3_ADAPTER = {**GEN3, "device/max_link_speed": "8.0 GT/s PCIe"}
DISABLED = {**DOWN, "ports/1/phys_state": "3: Disabled"}
NO_SMPS = {"ports/1/cap_mask": "0xa740ec48"}
ROCE = {
    "ports/1/link_layer": "Ethernet",
    "ports/1/rate": "25 Gb/sec (1X EDR)",
    "ports/1/gids/0": "fe80:0000:0000:0000:0202:c9ff:fe00:0001",
    "ports/1/gid_attrs/types/0": "IB/RoCE v1",
    "ports/1/gid_attrs/ndevs/0": "eth2",
    "ports/1/gids/1": EMPTY_GID,
    "ports/1/gids/10": "0000:0000:0000:0000:0000:ffff:c000:0207",
    "ports/1/gid_attrs/types/10": "RoCE v2",
    "ports/1/gid_attrs/ndevs/10": "eth2.100",
    "../../net/eth2/mtu": "9000",
}
SOFT_ROCE = {**ROCE, "hca_type": None, "board_id": None}


def adapter(number):
    return {
        "node_guid": f"0002:c903:0000:{number:04x}",
        "sys_image_guid": f"0002:c903:0000:{number:04x}",
        "hca_type": "MT4123",
        "board_id": "MT_0000000223",
        "fw_ver": "20.39.1002",
        "device/uevent": f"DRIVER=mlx5_core\nPCI_SLOT_NAME=0000:{number:02x}:00.0",
        "device/numa_node": "1",
        "device/current_link_speed": "16.0 GT/s PCIe",
        "device/current_link_width": "16",
        "device/max_link_speed": "16.0 GT/s PCIe",
        "device/max_link_width": "16",
        f"device/net/ib{number}/dev_port": "0",
        f"device/net/ib{number}/mtu": "2044",
        f"device/net/ib{number}.8001/dev_port": "0",
        "ports/1/link_layer": "InfiniBand",
        "ports/1/state": "4: ACTIVE",
        "ports/1/phys_state": "5: LinkUp",
        "ports/1/rate": "200 Gb/sec (4X HDR)",
        "ports/1/lid": "0x1a",
        "ports/1/lid_mask_count": "0",
        "ports/1/sm_lid": "0x1",
        "ports/1/cap_mask": "0xa651e848",
        "ports/1/gids/0": f"fe80:0000:0000:0000:0002:c903:0001:{number:04x}",
        "ports/1/gids/1": "fe80:0000:0000:0000:0000:0000:0000:0000",
    }


def write_host(sysfs, *devices):
    """Takes each device's differences from a healthy adapter. None leaves a file out, and "name" renames it."""
    (sysfs / "class").mkdir(parents=True, exist_ok=True)
    for number, changes in enumerate(devices):
        files = {"name": f"mlx5_{number}", **adapter(number), **changes}
        device = files.pop("name")
        for name, text in files.items():
            path = sysfs / os.path.normpath(f"class/infiniband/{device}/{name}")
            if text is not None:
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(text.encode(errors="surrogateescape") + b"\n")


def seen_at(root):
    """The environment in which a program takes root/sys for /sys, and cannot open a file of mode 0."""
    return {"FAKE_ROOT": root, "LD_PRELOAD": BUILD / "tests/preload/fake_root.so",
            "ASAN_OPTIONS": os.environ.get("ASAN_OPTIONS", "") + ":verify_asan_link_order=0"}


def run_local(sysfs, *devices, args=("--json",)):
    """On these devices, and on those that are there already."""
    write_host(sysfs, *devices)
    return fabricmap("local", "--sysfs", sysfs, *args)


def findings(result):
    return [(finding["code"], finding["severity"], [port["node"] for port in finding["ports"]])
            for finding in result.json["findings"]]
