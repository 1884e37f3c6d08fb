"""Choosing the local port, and what is said when there is none, with the real libibumad."""
import pytest

from harness import fabricmap
from hosts import seen_at

ACTIVE, INIT, POLLING = ("4: ACTIVE", "5: LinkUp"), ("2: INIT", "5: LinkUp"), ("1: DOWN", "2: Polling")


class Host:
    """No umad device here may be opened, so the error tells which port was chosen."""

    def __init__(self, root):
        self.root = root
        self.umads = 0

    def write(self, folder, **files):
        (self.root / folder).mkdir(parents=True, exist_ok=True)
        for name, text in files.items():
            (self.root / folder / name).write_text(f"{text}\n")

    def add(self, device, state=ACTIVE, port=1, layer="InfiniBand", guid=None, mask=0, umad=True,
            rate="200 Gb/sec (4X HDR)"):
        guid = f"0002:c903:0000:{self.umads + 1 if guid is None else guid:04x}"
        folder = f"sys/class/infiniband/{device}"
        self.write(folder, node_type="1: CA", fw_ver="1", hw_rev="0", hca_type="MT4123",
                   node_guid=guid, sys_image_guid=guid)
        self.write(f"{folder}/ports/{port}", state=state[0], phys_state=state[1], lid="0x1",
                   lid_mask_count=0, sm_lid="0x1", sm_sl=0, rate=rate,
                   cap_mask=hex(mask), link_layer=layer)
        self.write(f"{folder}/ports/{port}/gids", **{"0": f"fe80:0000:0000:0000:{guid}"})
        self.write(f"{folder}/ports/{port}/pkeys", **{"0": "0xffff"})
        if umad:
            name = f"umad{self.umads}"
            self.write("sys/class/infiniband_mad", abi_version=5)
            self.write(f"sys/class/infiniband_mad/{name}", ibdev=device, port=port)
            self.write("dev/infiniband", **{name: ""})
            (self.root / "dev/infiniband" / name).chmod(0)
        self.umads += 1

    def add_nvlink_manager(self):
        """Four functions in one slot, of which only the last two have the mark."""
        for number in range(4):
            self.add(f"mlx5_{number}", mask=0x400 if number else 0, rate="100 Gb/sec (2X HDR)")
            self.write(f"sys/class/infiniband/mlx5_{number}/device", uevent=f"PCI_SLOT_NAME=0000:05:00.{number}",
                       vpd="\x02\0name\0VA" + "MLX:MN=MLNX:SMDL=SW_MNG:MODL=C7010Z" * (number > 1))

    def error(self, *options, command="links", status=3):
        result = fabricmap(command, *options, env=seen_at(self.root))
        assert (result.status, result.out, result.err.count("\n")) == (status, "", 1), result.err
        return result.err


@pytest.fixture
def host(tmp_path):
    return Host(tmp_path)


@pytest.mark.parametrize("command, status", [
    ("links", 3), ("check", 3), ("counters", 3), ("sm", 3), ("ibnetdiscover", 255), ("sminfo", 255)])
def test_no_device(host, command, status):
    assert "no InfiniBand device" in host.error(command=command, status=status)


def test_only_ethernet(host):
    host.add("mlx5_0", layer="Ethernet")
    assert "mlx5_0 port 1 is Ethernet (RoCE)" in host.error()


def test_no_permission(host):
    host.add("mlx5_0")
    assert "Permission denied; run as root" in host.error()


def test_no_umad_module(host):
    host.add("mlx5_0", umad=False)
    assert "modprobe ib_umad" in host.error()


def test_active_comes_before_up_and_both_by_name(host):
    host.add("mlx5_0", layer="Ethernet")
    host.add("mlx5_1", POLLING)
    host.add("mlx5_10", INIT)
    assert "open mlx5_10 port 1" in host.error()
    host.add("mlx5_2", INIT)
    assert "open mlx5_2 port 1" in host.error()
    host.add("mlx5_11", POLLING)
    host.add("mlx5_11", port=2)
    assert "open mlx5_11 port 2" in host.error()
    assert "open mlx5_2 port 1" in host.error("-P", "1")
    assert "open mlx5_1 port 1" in host.error("-C", "mlx5_1")
    assert "mlx5_1 has no port 2" in host.error("-C", "mlx5_1", "-P", "2")
    assert "no usable device is called 'mlx9'" in host.error("-C", "mlx9")


def test_the_configuration_chooses_unless_an_option_does(host):
    host.add("mlx5_0")
    host.add("mlx5_1")
    host.write(".", conf="CA=mlx5_1")
    assert "open mlx5_1" in host.error("-z", host.root / "conf")
    assert "open mlx5_0" in host.error("-z", host.root / "conf", "-C", "mlx5_0")


def test_a_broken_device_and_many_others_hide_nothing(host):
    host.write("sys/class/infiniband/broken0", node_type="1: CA")
    for number in range(143):
        host.add(f"mlx5_{number}", layer="Ethernet", guid=0, umad=False)
    host.umads = 0
    host.add("mlx5_143")
    assert "open mlx5_143 port 1" in host.error()


def test_the_halves_of_a_split_port_are_paired(host):
    host.add("mlx5_smi0", guid=7)
    host.add("mlx5_8", guid=7, mask=0x400)
    assert "open mlx5_8 port 1" in host.error("-C", "mlx5_smi0")


@pytest.mark.parametrize("state", [ACTIVE, POLLING])
@pytest.mark.parametrize("vpd_mode", [0o600, 0], ids=["root", "user"])
def test_ports_that_manage_nvlink_come_last(host, state, vpd_mode):
    host.add_nvlink_manager()
    for path in host.root.glob("sys/class/infiniband/*/device/vpd"):
        path.chmod(vpd_mode)
    assert "open mlx5_0 port 1" in host.error()
    host.add("mlx5_4", state)
    assert "open mlx5_4 port 1" in host.error()
    assert "open mlx5_0 port 1" in host.error("-C", "mlx5_0")


def test_an_adapter_with_two_ports_does_not_pass_for_one_that_manages_nvlink(host):
    for number in range(2):
        host.add(f"mlx5_{number}", rate="100 Gb/sec (4X EDR)")
        host.write(f"sys/class/infiniband/mlx5_{number}/device", uevent=f"PCI_SLOT_NAME=0000:05:00.{number}", vpd="")
        (host.root / f"sys/class/infiniband/mlx5_{number}/device/vpd").chmod(0)
    host.add("mlx5_2")
    assert "open mlx5_0 port 1" in host.error()


def test_omni_path_is_used_only_by_name(host):
    host.add("hfi1_0")
    assert "hfi1_0 port 1 is Omni-Path" in host.error()
    host.add("a_renamed_one")
    host.write("sys/class/infiniband/a_renamed_one/device", uevent="DRIVER=hfi1")
    host.add("mlx5_0", POLLING)
    assert "open mlx5_0 port 1" in host.error()
    assert "open hfi1_0 port 1" in host.error("-C", "hfi1_0")


def test_a_port_without_smps_comes_after_any_other_with_a_link(host):
    host.add("mlx5_0", POLLING)
    host.add("mlx5_1", mask=0xa740ec48)
    assert "open mlx5_1 port 1" in host.error()
    host.add("mlx5_2", INIT)
    assert "open mlx5_2 port 1" in host.error()


def test_a_split_port_ranks_as_a_whole_one_and_uses_a_plane_that_is_up(host):
    host.add("mlx5_0", guid=7, mask=0x400)
    (host.root / "dev/infiniband/umad0").chmod(0o600)
    host.add("smi0", POLLING, guid=7)
    host.add("smi0", port=2, guid=7)
    host.add("mlx5_1")
    assert "open smi0 port 2" in host.error()
