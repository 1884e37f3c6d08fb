"""fabricmap cabling on a simulated fabric with no subnet manager."""
import json
import signal
import threading
from contextlib import contextmanager

import pytest

from harness import FABRICMAP, TIMEOUT, TOPOLOGIES, Sim, assert_no_sanitizer_report, fabricmap
from plans import cable, codes, pairs
from verdicts import timeless

PLAN = TOPOLOGIES / "leaf-spine.topo"


@pytest.fixture
def sim():
    with Sim(PLAN, "--no-sm") as running:
        yield running


def check(sim, *options):
    return sim.fabricmap("cabling", "--plan", PLAN, "--json", "-t", "50", *options)


@contextmanager
def watching(sim, *options):
    process = sim.popen([FABRICMAP, "cabling", "--plan", PLAN, "--watch", "--interval", "0.05",
                         *options])
    watchdog = threading.Timer(TIMEOUT, process.kill)
    watchdog.start()
    try:
        yield process
    finally:
        watchdog.cancel()
        process.kill()
        assert_no_sanitizer_report(process.communicate()[1])


def read_until(process, start):
    for line in process.stdout:
        if line.startswith(start):
            return line.strip()
    pytest.fail(f"no line starts with '{start}'")


def test_a_missing_cable_has_the_state_of_its_ports(sim):
    assert check(sim).status == 0
    sim.control("unplug", "leaf02", "21")
    sim.control("disable", "leaf03", "1")
    unplugged, disabled = check(sim).json["findings"]
    assert pairs(unplugged) == [cable("leaf02 21 spine01 3")]
    assert unplugged["message"].count("is Down (Polling)") == 2
    assert "leaf03 port 1, which is Disabled" in disabled["message"]
    assert disabled["advice"].startswith("Enable leaf03 port 1")


def test_an_unplugged_switch_is_one_finding(sim):
    sim.control("unplug", "leaf03")
    [finding] = check(sim).json["findings"]
    assert finding["message"].startswith("switch leaf03 is not in the fabric")
    assert len(pairs(finding)) == 7


def test_cables_behind_a_silent_switch_are_not_called_missing(sim, tmp_path):
    sim.control("silent", "leaf03")
    sim.control("unplug", "leaf02", "1")
    live = check(sim)
    report = live.json
    assert (live.status, report["complete"], codes(report)) == (1, False, ["cable-missing"])
    assert (report["summary"]["missing"], report["summary"]["unchecked"]) == (1, 7)
    assert "whether spine01 port 5 is cabled to leaf03 port 21" in report["unread"]

    saved = tmp_path / "saved.json"
    sim.fabricmap("snapshot", "--links-only", "-t", "50", saved)
    again = fabricmap("cabling", "--plan", PLAN, "--json", "--from", saved).json
    assert timeless(again) == timeless(report)
    assert not fabricmap("cabling", "--plan", saved, "--json", "--lint").json["complete"]


def test_watch_shows_what_is_mended_as_cables_are_plugged(sim):
    sim.control("unplug", "leaf02", "1")
    sim.control("unplug", "leaf02", "2")
    with watching(sim, "--until-done") as watch:
        assert read_until(watch, "30 cables").endswith("28 in place, 2 missing.")
        sim.control("plug", "leaf02", "9", "node04", "1")
        assert read_until(watch, "now miswired").endswith(
            "Move the plug in leaf02 port 9 to leaf02 port 1.")
        sim.control("plug", "leaf02", "2", "node05", "1")
        assert read_until(watch, "mended").startswith("mended: leaf02 port 2 to node05 mlx5_0")
        assert read_until(watch, "30 cables").endswith("29 in place, 1 miswired.")
        sim.control("unplug", "leaf02", "9")
        sim.control("plug", "leaf02", "1", "node04", "1")
        read_until(watch, "No problems found.")
        assert watch.wait(TIMEOUT) == 0


def test_watch_prints_json_at_each_change_until_interrupted(sim):
    def next_report():
        text = ""
        for line in watch.stdout:
            text += line
            if line == "}\n":
                return json.loads(text)

    with watching(sim, "--json") as watch:
        assert next_report()["findings"] == []
        sim.control("unplug", "leaf02", "1")
        while codes(next_report()) != ["cable-missing"]:
            pass
        watch.send_signal(signal.SIGINT)
        assert watch.wait(TIMEOUT) == 1


@pytest.mark.parametrize("interval", [0.001, 0.3, 1000])
def test_watch_ends_at_the_deadline_with_the_last_verdict(sim, interval):
    result = sim.fabricmap("cabling", "--plan", PLAN, "--watch", "--interval", interval,
                           "--deadline", 2)
    assert result.status == 0 and result.out.endswith("No problems found.\n"), result.err
