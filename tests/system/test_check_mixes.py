"""Seeded mixes of faults on a fat tree: none is missed, and nothing else is reported."""
import random
import re

import pytest

from harness import Sim, fabricmap, fattree
from verdicts import finding, found

FAULTS_IN_A_MIX = 9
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

    def __init__(self, seed):
        self.random = random.Random(seed)
        self.text = fattree(8, 8)
        self.links = [link["ports"] for link in
                      fabricmap("links", "--json", "--from", "-", input=self.text).json["links"]]
        # Programs and the SM attach below the first leaf.
        self.leaves = sorted({end["node"] for link in self.links for end in link
                              if end["node"].startswith("leaf")})[1:]
        self.random.shuffle(self.leaves)
        self.actions, self.last_actions, self.expected = [], [], []

    def take(self, kinds=("node", "spine")):
        leaf = self.leaves.pop()
        return self.random.choice([(near, far) for near, far in self.links
                                   if near["node"] == leaf and far["node"].startswith(kinds)])

    def expect(self, code, *ends):
        self.expected.append(finding(code, *((end["node"], end["port"]) for end in ends)))

    def degrade(self):
        link = self.take()
        rate = self.random.choice(["1xHDR", "2xHDR", "4xEDR", "4xSDR"])
        for end in link:
            pattern = rf'(\[{end["port"]}\]\S*\s+#.*"{end["node"]}" lid \d+ )4xHDR'
            self.text, count = re.subn(pattern, rf"\g<1>{rate}", self.text)
            assert count == 1
        self.expect("link-degraded", *link)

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

    def silence(self):
        near, far = self.take("node")
        self.last_actions.append(["silent", far["node"]])
        self.expect("peer-silent", near)

    def repeat_lid(self):
        first, second = self.take("node")[1], self.take("node")[1]
        self.last_actions.append(["set-lid", first["node"], second["lid"]])
        self.expect("duplicate-lid", first, second)

    def repeat_guid(self):
        first, second = self.take("node")[1], self.take("node")[1]
        self.last_actions.append(["set-guid", first["node"], second["guid"]])
        self.expect("duplicate-guid", first, second)

    def plant(self):
        faults = [self.degrade, self.disable, self.unplug, self.silence, self.repeat_lid,
                  self.repeat_guid, *(lambda code=code: self.count(code) for code in COUNTERS)]
        for fault in self.random.sample(faults * 2, FAULTS_IN_A_MIX) + [self.count] * 3:
            fault()


@pytest.mark.parametrize("seed", range(12))
def test_no_miss_and_no_false_alarm(seed):
    mix = Mix(seed)
    mix.plant()
    with Sim(mix.text) as sim:
        for action in mix.actions + mix.last_actions:
            sim.control(*action)
        reported = found(sim.fabricmap("check", "--json"))
    misses = [entry for entry in mix.expected if entry not in reported]
    false_alarms = [entry for entry in reported if entry not in mix.expected]
    assert (misses, false_alarms, len(reported)) == ([], [], len(mix.expected))
