"""`fabricmap bw` where it needs no device. tests/softroce has the rest."""
import pytest
from harness import BUILD, fabricmap

MODES = {"server": [], "client": ["127.0.0.1"], "loopback": ["--loopback"]}


@pytest.fixture
def bw(tmp_path):
    """Hides any devices that this host has."""
    environment = {"LD_PRELOAD": BUILD / "tests/preload/fake_root.so", "FAKE_ROOT": tmp_path,
                   "ASAN_OPTIONS": "verify_asan_link_order=0"}
    return lambda *arguments: fabricmap("bw", *arguments, env=environment)


@pytest.mark.parametrize("output", [[], ["--perftest"]])
@pytest.mark.parametrize("mode", MODES)
def test_without_a_device_it_cannot_run(bw, mode, output):
    result = bw(*MODES[mode], *output)
    assert (result.status, result.out) == (3, "")
    assert "this host has no RDMA device" in result.err


@pytest.mark.parametrize("mode, code", [
    ("server", "cannot-serve"), ("client", "no-device"), ("loopback", "no-device")])
def test_json_is_valid_on_failure(bw, mode, code):
    result = bw(*MODES[mode], "--json")
    assert result.status == 3 and result.json["schema"] == 1
    [finding] = result.json["findings"]
    assert (finding["code"], finding["severity"]) == (code, "error")
    if mode != "server":
        assert result.json["results"] == [] and result.json["verified"] is False


def test_perftests_flags_are_taken(bw):
    flags = "-d mlx5_0 -i 1 -s 64K -n 5 -q 2 -t 8 -b -x 0 -m 1024 -p 4000 -S 0 -R -F --report_gbits"
    result = bw(*flags.split(), "127.0.0.1", "--json")
    assert result.status == 3
    assert result.json["test"] == {
        "operation": "write", "latency": False, "bidirectional": True, "queue_pairs": 2}


@pytest.mark.parametrize("line, complaint", [
    ("--loopback 127.0.0.1", "a HOST or --loopback"),
    ("--peer-device mlx5_1 127.0.0.1", "--peer-device is for --loopback"),
    ("--stay 127.0.0.1", "--stay is for a server"),
    ("--allow any 127.0.0.1", "--allow is for a server"),
    ("--allow node01", "cannot allow 'node01'"),
    ("--loopback -R --pkey_index 1", "give it no P_Key index"),
    ("--min 90%", "--min is for the client"),
    ("--loopback --min fast", "'fast' is not a minimum"),
    ("--loopback --op swap", "write, read or send"),
    ("--loopback -s 0", "--size"),
    ("--loopback -s 2G", "--size"),
    ("--loopback -s 1K -a", "--all"),
    ("--loopback -n 5 -D 1", "--duration"),
    ("--loopback -q 257", "--qp"),
    ("--loopback -m 1500", "256, 512, 1024, 2048 or 4096"),
    ("--loopback --latency -b", "one message in flight"),
    ("--loopback -D 10 --deadline 5", "deadline of 5 s"),
    ("--loopback --json --perftest", "--perftest"),
])
def test_bad_usage(bw, line, complaint):
    result = bw(*line.split())
    assert (result.status, result.out) == (2, "")
    assert complaint in result.err
