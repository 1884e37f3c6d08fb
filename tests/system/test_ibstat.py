"""ibstat, ibstatus and ibdev2netdev, on a made-up sysfs and on the simulator."""
from pathlib import Path

import pytest

from compare import assert_same, assert_same_result, ours
from harness import BUILD, TOPOLOGIES, Sim, run
from patching import complaint

ACTIVE = {"state": "4: ACTIVE", "phys_state": "5: LinkUp"}
PORTS = {
    ("mlx4_0", 1): {**ACTIVE, "rate": "40 Gb/sec (4X FDR10)"},
    ("mlx4_0", 2): {"state": "1: DOWN", "phys_state": "2: Polling", "rate": "2.5 Gb/sec (1X SDR)"},
    ("mlx5_10", 1): {"state": "2: INIT", "phys_state": "5: LinkUp", "rate": "800 Gb/sec (4X XDR)"},
    ("mlx5_2", 1): {**ACTIVE, "rate": "100 Gb/sec (4X EDR)", "link_layer": "Ethernet"},
}


def write(folder, files):
    for name, text in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(f"{text}\n")


def make_sysfs(root):
    for index, ((device, number), files) in enumerate(PORTS.items(), 1):
        folder = root / "class/infiniband" / device
        write(folder, {"node_type": "1: CA", "hca_type": "MT4123", "fw_ver": "20.39.1002", "hw_rev": "0x0",
                       "node_guid": f"0002:c903:0000:0{index}00", "sys_image_guid": "0002:c903:0000:ffff"})
        write(folder / f"ports/{number}", {
            "lid": hex(index + 10), "lid_mask_count": index % 2, "sm_lid": "0x1", "sm_sl": 0,
            "cap_mask": "0xa651e848", "link_layer": "InfiniBand", "pkeys/0": "0xffff",
            "gids/0": f"fe80:0000:0000:0000:0002:c903:0000:0{index}01", **files})
    write(root / "class/infiniband_mad", {"abi_version": 5})
    return root


@pytest.fixture(scope="module")
def sysfs(tmp_path_factory):
    return make_sysfs(tmp_path_factory.mktemp("sys"))


@pytest.fixture(scope="module")
def sim():
    with Sim(TOPOLOGIES / "leaf-spine.topo") as sim:
        yield sim


def on(sysfs, folder, command):
    tool, *args = command.split()
    return run([Path(folder) / tool, *args], env={
        "LD_PRELOAD": BUILD / "tests/preload/othersys.so", "OTHERSYS": sysfs,
        "ASAN_OPTIONS": "verify_asan_link_order=0"})


def ours_on(sysfs, command):
    return on(sysfs, BUILD / "compat", command)


@pytest.mark.parametrize("arguments", [
    "", "-l", "-s", "-p", "-l -p", "mlx4_0", "mlx4_0 2", "-s mlx4_0 2", "-p mlx4_0", "-l mlx5_2",
    "-v -z /dev/null mlx5_10", "mlx4_0 3", "mlx4_0 0", "nothing",
])
def test_ibstat_as_debian(sysfs, arguments):
    assert_same_result(ours_on(sysfs, f"ibstat {arguments}"), on(sysfs, "/usr/sbin", f"ibstat {arguments}"))


# slurmibtopology runs ibstat -l.
@pytest.mark.parametrize("arguments", ["", "-l", "-p", "-d -s", "ibsim0 1"])
@pytest.mark.parametrize("node", ["node01", "leaf02"])
def test_ibstat_as_debian_on_the_simulator(sim, node, arguments):
    assert_same(sim, f"ibstat {arguments}", at=node)


@pytest.mark.parametrize("arguments", ["", "mlx4_0", "mlx5_2:1 mlx4_0:2"])
def test_ibstatus_as_debian(sysfs, arguments):
    """Debian's is a script, with the path in it."""
    script = Path("/usr/sbin/ibstatus").read_text().replace("/sys/class", f"{sysfs}/class")
    their = run(["sh", "-c", script, "ibstatus", *arguments.split()], env={"LC_ALL": "C"})
    assert "status:" in their.out
    assert_same_result(ours_on(sysfs, f"ibstatus {arguments}"), their)


def test_ibstatus_sees_the_simulator(sim):
    gid = "fe80:0000:0000:0000:0002:c903:0010:0011"
    assert f"'ibsim0' port 1 status:\n\tdefault gid:\t {gid}\n" in ours(sim, "ibstatus").out


@pytest.mark.parametrize("command, words", [
    ("ibstat nothing", "this host has mlx4_0, mlx5_10, mlx5_2"), ("ibstatus nothing", "no device is called"),
    ("ibstatus mlx4_0:3", "no port '3'"), ("ibstat mlx4_0 1x", "no port '1x'"),
])
def test_one_clear_line(sysfs, command, words):
    result = ours_on(sysfs, command)
    assert (result.status, result.out) == (255, "") and words in complaint(result)


@pytest.mark.parametrize("command, status", [("ibstat", 0), ("ibstatus", 255), ("ibdev2netdev", 0)])
def test_no_device(tmp_path, command, status):
    result = ours_on(tmp_path, command)
    assert (result.status, result.out) == (status, "") and "no InfiniBand device" in complaint(result)


def test_unreadable_device_hides_no_other(tmp_path):
    (make_sysfs(tmp_path) / "class/infiniband/mlx4_0/node_guid").unlink()
    result = ours_on(tmp_path, "ibstat")
    assert result.status == 255 and "mlx4_0 cannot be read" in result.err and "CA 'mlx5_2'" in result.out


@pytest.mark.parametrize("command", ["ibstat --json mlx4_0 2", "ibstatus --json mlx4_0:2"])
def test_json(sysfs, command):
    device, = ours_on(sysfs, command).json["devices"]
    port, = device["ports"]
    assert (device["firmware"], port["port"], port["lid"], port["physical_state"]) == ("20.39.1002", 2, 12, "Polling")


def test_ibdev2netdev(tmp_path):
    write(make_sysfs(tmp_path) / "class", {
        "infiniband/mlx4_0/device/net/ib0/dev_port": 0, "net/ib0/carrier": 1,
        "infiniband/mlx4_0/device/net/ib1/dev_port": 1, "net/ib1/carrier": 0,
        "infiniband/mlx5_2/ports/1/gid_attrs/ndevs/0": "eth2"})
    result = ours_on(tmp_path, "ibdev2netdev")
    assert (result.status, result.out.splitlines()) == (0, [
        "mlx4_0 port 1 ==> ib0 (Up)", "mlx4_0 port 2 ==> ib1 (Down)",
        "mlx5_2 port 1 ==> eth2 (Down)"])
    assert "mlx5_10 port 1 has no network interface" in complaint(result)
    assert "fw 20.39.1002 port 2 (DOWN  ) ==> ib1" in ours_on(tmp_path, "ibdev2netdev -v").out
    assert ours_on(tmp_path, "ibdev2netdev --json").json["ports"][0] == {
        "device": "mlx4_0", "port": 1, "interface": "ib0", "up": True}
