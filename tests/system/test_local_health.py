"""`fabricmap local` as a node health check: error counters, expectations and the state file."""
import re
import socket
import subprocess
from functools import partial

import pytest
from harness import FABRICMAP, ROOT, fabricmap, run
from hosts import EDR, POLLING, ROCE, findings, run_local, seen_at, write_host

HOST = socket.gethostname().partition(".")[0]
FLAPPING = [("link-flapping", "error", ["mlx5_0"])]
ERRORS = [("link-errors", "error", ["mlx5_0"])]


def counts(**values):
    return {f"ports/1/counters/{name}": str(value) for name, value in values.items()}


def skipped(result):
    return {skip["rule"] for skip in result.json["skipped"]}


@pytest.fixture
def local(tmp_path):
    return lambda *devices, args=(): run_local(tmp_path, *devices, args=["--json", *args])


@pytest.fixture
def state(tmp_path):
    return tmp_path / "state"


@pytest.fixture
def again(local, state):
    return partial(local, args=["--state", state])


@pytest.mark.parametrize("values, code, severity", [
    (dict(link_downed=255, symbol_error=65535), "link-flapping", "error"),
    (dict(link_downed=10), "link-flapping", "warning"), (dict(symbol_error=11), "link-errors", "warning"),
    (dict(port_rcv_errors=5000), "link-errors", "error"), (dict(link_error_recovery=4), "link-errors", "warning"),
    (dict(local_link_integrity_errors=1), "link-errors", "warning"),
    (dict(excessive_buffer_overrun_errors=1), "link-errors", "warning"),
    (dict(port_rcv_constraint_errors=101), "packets-dropped", "warning"),
    (dict(port_xmit_discards=20046), "congestion", "info")])
def test_totals_are_judged(local, values, code, severity):
    result = local({}, counts(**values))
    assert (result.status, findings(result)) == (severity != "info", [(code, severity, ["mlx5_1"])])


def test_a_few_old_errors_pass_and_are_shown(local):
    result = local(counts(link_downed=9, symbol_error=10))
    assert (result.status, findings(result)) == (0, []) and "counters" not in skipped(result)
    assert result.json["devices"][0]["ports"][0]["counters"] == {"symbol_error": "10", "link_downed": "9"}


def test_a_counter_that_the_kernel_lacks_is_unknown(local):
    result = local(counts(link_downed="N/A (no PMA)", symbol_error=""))
    assert (result.status, result.json["devices"][0]["ports"][0]["counters"]) == (0, {})
    assert "counters" in skipped(result)


def test_thresholds_replace_the_limits(local, tmp_path):
    (tmp_path / "limits").write_text("SymbolErrorCounter=500\nLinkDownedCounter=1\n")
    result = local(counts(symbol_error=500), counts(link_downed=2), args=["--thresholds", tmp_path / "limits"])
    assert findings(result) == [("link-flapping", "warning", ["mlx5_1"])]


def test_with_a_state_only_growth_counts(again):
    first = again(counts(symbol_error=5000, link_downed=3))
    assert findings(first) == ERRORS and "growth" in skipped(first)
    assert findings(again()) == [] and "growth" not in skipped(again())
    grown = again(counts(link_downed=4))
    assert findings(grown) == FLAPPING and "LinkDownedCounter up by 1 in" in grown.json["findings"][0]["message"]
    assert findings(again()) == []


def test_what_was_counted_since_a_reset_is_growth(again):
    again(counts(symbol_error=9))
    assert findings(again(counts(symbol_error=0))) == []
    again(counts(symbol_error=9))
    assert findings(again(counts(symbol_error=2))) == ERRORS


def test_a_full_counter_does_not_pass_for_a_quiet_one(again):
    again(counts(link_downed=255))
    assert findings(again()) == [("counter-saturated", "error", ["mlx5_0"])]


def test_a_reboot_starts_afresh(again, state):
    again(counts(link_downed=1))
    state.write_text(re.sub(r"boot=.*", "boot=earlier", state.read_text()))
    assert findings(again(counts(link_downed=2))) == []


def test_growth_survives_a_run_that_does_not_see_the_port(local, again, state):
    again(counts(symbol_error=0), counts(symbol_error=0))
    assert findings(local(counts(symbol_error=1), args=["--state", state, "mlx5_1"])) == []
    assert findings(again(counts(symbol_error="N/A (no PMA)"))) == []
    assert findings(again(counts(symbol_error=1))) == ERRORS


def test_growth_that_could_not_be_told_is_told_again(again, state, tmp_path):
    again(counts(symbol_error=0))
    write_host(tmp_path, counts(symbol_error=1))
    with open("/dev/full", "w") as full:
        assert fabricmap("local", "--sysfs", tmp_path, "--state", state, stdout=full).status == 3
    assert findings(again()) == ERRORS
    assert sorted(path.name for path in tmp_path.iterdir()) == ["class", "state"]


def test_of_several_runs_at_once_one_tells_of_the_growth(again, state, tmp_path):
    again(counts(symbol_error=0))
    write_host(tmp_path, counts(symbol_error=1))
    racers = [subprocess.Popen([FABRICMAP, "local", "--sysfs", tmp_path, "--state", state], stdout=subprocess.DEVNULL)
              for _ in range(6)]
    assert sorted(racer.wait() for racer in racers) == [0, 0, 0, 0, 0, 1]


@pytest.mark.parametrize("text", ["root:x:0:0\n", "expect=4xNDR\n", "# notes\n", "fabricmap-local-state=2\n"])
def test_another_file_is_not_taken_for_the_state(again, state, text):
    state.write_text(text)
    result = again({})
    assert (result.status, state.read_text()) == (2, text) and "no state file" in result.err


def test_expected_ports(local):
    assert findings(local(args=["--expect-ports", 2])) == [("port-missing", "error", [])]
    result = local({}, ROCE, args=["--expect-ports", 2])
    assert result.json["findings"][0]["message"] == "1 of 2 expected InfiniBand ports is Active"
    result = local({}, ROCE, POLLING | counts(link_downed=255), args=["--expect-ports", 1])
    assert (result.status, findings(result)) == (0, [("port-unused", "info", ["mlx5_2"])])


@pytest.mark.parametrize("rates, slow", [
    (["200G"], ["mlx5_1"]), (["HDR100"], []),
    (["4xHDR"], ["mlx5_1"]), (["NDR"], ["mlx5_0", "mlx5_1"]), (["4x"], []), (["mlx5_1=EDR", "HDR"], []),
    (["HDR", "stor[1-9]=EDR"], []), (["EDR", "gpu*=NDR"], []), (["EDR", "0x0002c90300010000=NDR"], ["mlx5_0"])])
def test_expected_rates_leave_out_the_ethernet_port(local, rates, slow):
    result = local({}, EDR | {"node_desc": "stor7 mlx5_1"}, ROCE, args=[f"--expect={rate}" for rate in rates])
    assert findings(result) == [("link-degraded", "error", [device]) for device in slow]


@pytest.mark.parametrize("option", ["--expect=fast", "--expect==HDR", "--expect-ports=x", "--expect-ports=a=-1",
                                    "--ignore=no-such-code", "--state=-"])
def test_bad_values_are_refused(local, option):
    assert local({}, args=[option]).status == 2


@pytest.mark.parametrize("term, silenced", [
    ("link-errors", 1), ("link-*:mlx5_0", 1), ("*:stor7", 1), ("*:stor7 mlx5_0 port 1", 1),
    ("*:stor7 mlx5_0 port 2", 0), ("*:stor8", 0), ("pcie-slow,factory-name", 0)])
def test_findings_are_silenced_by_the_names_of_the_fabric(local, term, silenced):
    result = local(counts(symbol_error=5000) | {"node_desc": "stor7 mlx5_0"}, args=["--ignore", term])
    assert (result.status, result.json["silenced"]) == (1 - silenced, silenced)


def test_the_host_goes_by_its_own_name(tmp_path):
    def codes(*args):
        result = fabricmap("local", "--json", "--ignore=memlock-low,verbs-unusable", *args, env=seen_at(tmp_path))
        return [finding["code"] for finding in result.json["findings"]]

    write_host(tmp_path / "sys", {})
    assert codes(f"--expect-ports={HOST}=2", "--expect-ports=1", f"--expect={HOST}=NDR") == \
        ["port-missing", "link-degraded"]
    assert codes(f"--expect-ports=not-{HOST}=2", f"--expect=not-{HOST}=NDR") == []
    assert codes("--expect-ports=2", "--expect=NDR", f"--ignore=*:{HOST}") == []


def test_the_prolog_of_the_manual(tmp_path):
    [script] = re.findall(r"```sh\n(#!/bin/sh\n.*?)```", (ROOT / "docs/everyday.md").read_text(), re.DOTALL)
    script = script.replace("/usr/local/bin", str(FABRICMAP.parent)).replace("/run/", f"{tmp_path}/")

    def prolog():
        result = run(["sh", "-c", 'scontrol() { echo "$@"; }\n' + script.replace(" local ", " local --sysfs . ")],
                     env={"SLURMD_NODENAME": "gpu07"}, cwd=tmp_path)
        return result.status, result.out

    healthy = {"ports/1/rate": "400 Gb/sec (4X NDR)", "device/current_link_speed": "32.0 GT/s PCIe"}
    write_host(tmp_path, *[healthy | counts(link_downed=2)] * 8)
    assert prolog() == prolog() == (0, "")
    write_host(tmp_path, healthy | counts(link_downed=3))
    status, drained = prolog()
    assert status == 1 and re.fullmatch(
        r"update nodename=gpu07 state=drain reason=FABRICMAP LOCAL CRITICAL - 1 error: mlx5_0:1 has been going down: "
        r"LinkDownedCounter up by 1 in .* (s|minutes)\n", drained)
