"""Seeded mixes of faults on fat trees and rail pods: none is missed, and nothing else is reported."""
import random
import re

import pytest

from harness import Sim, fabricmap, fattree
from topologies import rail_pod
from verdicts import finding, found

FAULTS_IN_A_MIX = 6
HOSTS = "node", "gpu"
COUNTERS = {
    "link-errors": ["SymbolErrorCounter=700", "PortRcvErrors=90", "LinkErrorRecoveryCounter=20",
                    "LocalLinkIntegrityErrors=2"],
    "link-flapping": ["LinkDownedCounter=25"],
    "counter-saturated": ["SymbolErrorCounter=65535", "LinkDownedCounter=255"],
    "packets-dropped": ["PortRcvConstraintErrors=200"],
}
HARMLESS = ["LinkDownedCounter=2", "SymbolErrorCounter=3", "PortXmitWait=50000000", "VL15Dropped=4",
            "PortXmitDiscards=4000"]


class Mix:
    """Each fault has a leaf of its own, so that the right findings are beyond doubt."""

    def __init__(self, text, seed):
        self.random = random.Random(seed)
        self.text = text
        self.links = [link["ports"] for link in
                      fabricmap("links", "--json", "--from", "-", input=self.text).json["links"]]
        # Programs and the SM attach below the first leaf.
        self.leaves = self.named("leaf")[1:]
        self.random.shuffle(self.leaves)
        self.dead, self.hosts_taken = set(), {"node0000"}
        self.actions, self.last_actions, self.expected = [], [], []

    def named(self, prefix):
        return sorted({end["node"] for link in self.links for end in link if end["node"].startswith(prefix)})

    def links_of(self, node):
        return [(near, far) for link in self.links for near, far in (link, link[::-1])
                if near["node"] == node and far["node"] not in self.dead]

    def take(self, kinds=(*HOSTS, "spine")):
        links = []
        while not links:
            links = [(near, far) for near, far in self.links_of(self.leaves.pop())
                     if far["node"].startswith(kinds) and far["node"].split()[0] not in self.hosts_taken]
        near, far = self.random.choice(links)
        if far["type"] != "switch":
            self.hosts_taken.add(far["node"].split()[0])
        return near, far

    def expect(self, code, *ends):
        self.expected.append(finding(code, *((end["node"], end["port"]) for end in ends)))

    def set_rate(self, link, rate):
        for near in link:
            pattern = rf'^(\w+\s+\d+ \S+\s+# "{near["node"]}".*\n(?:\[.*\n)*?\[{near["port"]}\].*)4xHDR'
            self.text, count = re.subn(pattern, rf"\g<1>{rate}", self.text, flags=re.MULTILINE)
            assert count == 1

    def degrade(self):
        link = self.take()
        self.set_rate(link, self.random.choice(["1xHDR", "2xHDR", "4xEDR", "4xSDR"]))
        self.expect("link-degraded", *link)

    def slow_leaf(self):
        links = self.links_of(self.leaves.pop())
        for link in links:
            self.set_rate(link, "2xHDR")
        self.expect("link-degraded", *(end for link in links for end in link))

    def kill_switches(self):
        tiers = [self.leaves[-1:], self.named("spine")[1:], self.named("core")]
        self.leaves.pop()
        self.dead = {self.random.choice(tier) for tier in tiers if tier and self.random.random() < 0.5}
        for switch in self.dead:
            self.actions.append(["unplug", switch])
            self.expect("link-down", *(far for _, far in self.links_of(switch) if far["type"] == "switch"))

    def count(self, code=None):
        link = self.take()
        end = self.random.choice(link)
        setting = self.random.choice(COUNTERS[code] if code else HARMLESS)
        if code == "counter-saturated":
            self.actions.append(["set-device", end["node"], "lacks=wide-counters"])
        self.actions.append(["set-counter", end["node"], end["port"], setting])
        if code:
            self.expect(code, *link)

    def disable(self):
        near, _ = self.take()
        self.actions.append(["disable", near["node"], near["port"]])
        self.expect("port-disabled", near)

    def unplug(self):
        near, far = self.take()
        self.actions.append(["unplug", near["node"], near["port"]])
        if far["type"] == "switch":
            self.expect("uneven-uplinks", near)
        else:
            self.expect("adapter-missing", near)

    def unplug_flapping(self):
        near, far = self.take()
        self.actions += [["unplug", near["node"], near["port"]],
                         ["set-counter", near["node"], near["port"], "LinkDownedCounter=200"]]
        self.expect("link-flapping", near, *([far] if far["type"] == "switch" else []))

    def silence(self):
        near, far = self.take(HOSTS)
        self.last_actions.append(["silent", far["node"]])
        self.expect("peer-silent", near)

    def repeat_lid(self):
        first, second = self.take(HOSTS)[1], self.take(HOSTS)[1]
        self.last_actions += [["set-lid", end["node"], 900] for end in (first, second)]
        self.expect("duplicate-lid", first, second)

    def repeat_guid(self):
        first, second = self.take(HOSTS)[1], self.take(HOSTS)[1]
        self.last_actions.append(["set-guid", first["node"], second["guid"]])
        self.expect("duplicate-guid", first, second)

    def plant(self):
        self.kill_switches()
        if self.random.random() < 0.5:
            self.slow_leaf()
        faults = [self.degrade, self.disable, self.unplug, self.unplug, self.unplug_flapping, self.silence,
                  self.repeat_lid, self.repeat_guid, *(lambda code=code: self.count(code) for code in COUNTERS)]
        for fault in self.random.sample(faults, FAULTS_IN_A_MIX) + [self.count] * 2:
            fault()


@pytest.mark.parametrize("seed", range(8))
@pytest.mark.parametrize("fabric", [lambda: fattree(8, 8), lambda: rail_pod(hosts=10)], ids=["fat tree", "rail pod"])
def test_no_miss_and_no_false_alarm(fabric, seed):
    mix = Mix(fabric(), seed)
    mix.plant()
    with Sim(mix.text) as sim:
        for action in mix.actions + mix.last_actions:
            sim.control(*action)
        reported = found(sim.fabricmap("check", "--json"))
    # A lost adapter's own name is a guess, which a fault on a like host can spoil.
    reported = [(code, [end for end in ends if code != "adapter-missing" or end[0].startswith("leaf")])
                for code, ends in reported]
    misses = [entry for entry in mix.expected if entry not in reported]
    false_alarms = [entry for entry in reported if entry not in mix.expected]
    assert (misses, false_alarms, len(reported)) == ([], [], len(mix.expected))
