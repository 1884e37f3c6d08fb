"""Port labels such as ib0 and HCA1, whose meaning only the fabric or the user can give."""
import random

import pytest

from plans import Bench, codes, faults, plan, table, with_model
from topologies import topology

FACTORY = "MT4123 ConnectX6 Mellanox Technologies"
UNMANAGED = "Quantum Mellanox Technologies"
TWO_HOSTS = topology("sw1 1 h1 1", "sw1 2 h2 1", names={"h1": "n01 mlx5_0", "h2": "n02 mlx5_0"})

# What a plan calls the adapter of each rail.
HOST_LABELS = {
    "ib0": [f"ib{rail}" for rail in range(4)],
    "ibp26s0": [f"ibp{bus}s0" for bus in (26, 60, 77, 94)],
    "ibs1f0": ["ibs1f0", "ibs1f1", "ibs2f0", "ibs2f1"],
    "HCA1": [f"HCA{rail + 1}" for rail in range(4)],
    "IB Port 1": [f"IB Port {rail + 1}" for rail in range(4)],
    "OSFP1-P1": [f"OSFP{rail // 2 + 1}-P{rail % 2 + 1}" for rail in range(4)],
    "Slot 3 Port 1": [f"Slot {slot} Port 1" for slot in (3, 5, 10, 12)],
    "IB-A": [f"IB-{letter}" for letter in "ABCD"],
}
# As on a DGX, the labels are in another order than the devices, which have gaps.
DEVICES = ["mlx5_4", "mlx5_0", "mlx5_10", "mlx5_3"]


@pytest.fixture
def bench(tmp_path):
    return Bench(tmp_path)


class Pod:
    """Hosts gpu1 and up, each with an adapter on each of the leaves sw0 to sw3."""

    def __init__(self, hosts=6, devices=lambda host: DEVICES):
        self.plugs = {(host, rail): (f"sw{rail}", host)
                      for host in range(1, hosts + 1) for rail in range(4)}
        self.planned = dict(self.plugs)
        self.names = {f"h{host}-{rail}": f"gpu{host} {devices(host)[rail]}"
                      for host, rail in self.plugs}
        self.prefix = "sw"
        self.uplinks = [(f"sw{rail}", 39, "swS", rail + 1) for rail in range(4)]

    def swap(self, one, other):
        self.plugs[one], self.plugs[other] = self.plugs[other], self.plugs[one]

    def fabric(self):
        return topology(*(f"{leaf} {port} h{host}-{rail} 1"
                          for (host, rail), (leaf, port) in self.plugs.items()),
                        *(" ".join(map(str, uplink)) for uplink in self.uplinks),
                        names=self.names).replace("Ca 2", "Ca 1")

    def unname_switches(self):
        """The file's own IDs would name them too, so the plan calls them otherwise."""
        self.names.update(dict.fromkeys(["sw0", "sw1", "sw2", "sw3", "swS"], UNMANAGED))
        self.prefix = "unit"

    def plan(self, labels=HOST_LABELS["HCA1"]):
        return table([*((f"gpu{host}", labels[rail], *plug)
                        for (host, rail), plug in self.planned.items()), *self.uplinks]
                     ).replace("sw", self.prefix)


def meanings(report):
    return {(item["label"], item["means"]): item["count"] for item in report["labels"]}


@pytest.mark.parametrize("labels", [("ibp26s0", "ib0"), ("IB Port 1", "IB Port 1")])
def test_any_label_means_the_only_adapter_of_a_host(bench, labels):
    report = bench.check(TWO_HOSTS, plan(f"n01,{labels[0]},sw1,1", f"n02,{labels[1]},sw1,Port 2"))
    assert (codes(report), report["summary"]["in_place"]) == ([], 2)


def test_a_host_with_one_adapter_can_still_be_miswired(bench):
    [finding] = faults(bench.check(TWO_HOSTS, plan("n01,ib0,sw1,1", "n02,ib0,sw1,3")))
    assert finding["advice"] == "Move the plug in sw1 port 2 to sw1 port 3."


@pytest.mark.parametrize("style", HOST_LABELS)
def test_labels_are_learnt_and_that_is_said(bench, style):
    labels = HOST_LABELS[style]
    report = bench.check(Pod().fabric(), Pod().plan(labels))
    [note] = report["findings"]
    assert (note["code"], report["summary"]["in_place"]) == ("labels-inferred", 28)
    assert f"{labels[0]} is mlx5_4 on 6 hosts" in note["message"]
    assert meanings(report) == dict.fromkeys(zip(labels, DEVICES), 6)


@pytest.mark.parametrize("seed", range(16))
def test_a_swap_shows_against_the_hosts_that_agree(bench, seed):
    chance = random.Random(seed)
    pod = Pod()
    one, other = chance.sample(sorted(pod.plugs), 2)
    if seed % 2:
        other = one[0], (one[1] + 1) % 4
    pod.swap(one, other)
    [finding] = faults(bench.check(pod.fabric(), pod.plan(chance.choice([*HOST_LABELS.values()]))))
    assert finding["code"] == "cable-swapped"
    assert {port["node"] for port in finding["ports"] if " " in port["node"]} == {
        pod.names[f"h{host}-{rail}"] for host, rail in (one, other)}


def test_an_adapter_with_no_cable_is_missing_under_both_its_names(bench):
    pod = Pod()
    del pod.plugs[2, 0]
    [finding] = faults(bench.check(pod.fabric(), pod.plan()))
    assert finding["code"] == "cable-missing"
    assert "gpu2 HCA1 (mlx5_4)" in finding["message"]


def test_each_kind_of_host_has_its_own_meanings(bench):
    pod = Pod(7, lambda host: DEVICES if host <= 4 else ["mlx5_1", "mlx5_0", "mlx5_2", "mlx5_5"])
    report = bench.check(pod.fabric(), pod.plan())
    assert codes(report) == []
    assert (meanings(report)["HCA1", "mlx5_4"], meanings(report)["HCA1", "mlx5_1"]) == (4, 3)


def test_a_label_that_is_not_understood_is_never_a_miswire(bench):
    pod = Pod(2)
    pod.swap((1, 0), (1, 2))
    pod.names.update({"h1-0": "gpu1 mlx5_6", "h2-0": "gpu2 mlx5_6", "h1-2": "gpu1 mlx5_5",
                      "h2-2": "gpu2 mlx5_5", "h1-1": "gpu1 mlx5_9", "h2-1": "gpu2 mlx5_9",
                      "h1-3": "gpu1 mlx5_0", "h2-3": "gpu2 mlx5_0"})
    report = bench.check(pod.fabric(), pod.plan())
    [finding] = faults(report)
    assert (finding["code"], report["summary"]["unchecked"]) == ("label-unknown", 4)
    assert "--labels" in finding["advice"]


def test_stated_meanings_show_a_mistake_that_all_hosts_share(bench):
    pod = Pod(3)
    for host in 1, 2, 3:
        pod.swap((host, 0), (host, 1))
    assert codes(bench.check(pod.fabric(), pod.plan())) == []
    report = bench.check(pod.fabric(), pod.plan(), "--labels", "hca1=mlx5_4, HCA2=mlx5_0",
                         "--labels", "HCA3=mlx5_10,HCA4=mlx5_3")
    assert [finding["code"] for finding in report["findings"]] == ["cable-swapped"] * 3
    assert "gpu1 mlx5_4 (HCA1)" in report["findings"][0]["message"]


def test_a_meaning_for_some_hosts_goes_before_one_for_all(bench):
    fabric = TWO_HOSTS.replace("n02 mlx5_0", "n02 mlx5_3")
    rows = plan("n01,HCA1,sw1,1", "n02,HCA1,sw1,2")
    assert codes(bench.check(fabric, rows, "--labels", "HCA1=mlx5_0")) == ["cable-miswired"]
    assert bench.check(fabric, rows, "--labels", "*2:HCA1=mlx5_3,HCA1=mlx5_0")["findings"] == []


@pytest.mark.parametrize("labels", ["HCA1", "=mlx5_0", "HCA1=", "HCA1=first", "HCA1=mlx5_0,"])
def test_a_statement_that_says_nothing_is_refused(bench, labels):
    result = bench.run(TWO_HOSTS, plan("n01,HCA1,sw1,1"), "--labels", labels)
    assert result.status == 2 and "does not say what a label means" in result.err


@pytest.mark.parametrize("spelling", ["sw{}p{}", "IB1/{}/{}", "1/{}/{}", "OSFP{}-P{}", "Cage {} Port {}"])
def test_ports_of_a_switch_with_cages(bench, spelling):
    fabric = with_model(topology("sw1 37 h1 1", "sw1 38 h2 1", "sw1 3 h3 1"), "sw1", 0xd2f2, 65)
    rows = [f"sw1,{spelling.format(*label)},h{host},1"
            for host, label in enumerate([(19, 1), (19, 2), (2, 1)], 1)]
    assert codes(bench.check(fabric, plan(*rows))) == []
    rows[2] = f"sw1,{spelling.format(2, 2)},h3,1"
    [finding] = faults(bench.check(fabric, plan(*rows)))
    assert finding["advice"].startswith("Move the plug in sw1 port 3 (panel 2/1) to sw1 port 4 (")


@pytest.mark.parametrize("spelling", ["M/P{}", "main/P{}", "L1/P{}", "IB{}", "swp{}", "sw{}p1"])
def test_ports_of_a_plain_switch(bench, spelling):
    fabric = topology("sw1 19 h1 1", "sw1 4 h2 1")
    rows = plan(f"sw1,{spelling.format(19)},h1,1", f"sw1,{spelling.format(4)},h2,1")
    report = bench.check(fabric, rows)
    assert (codes(report), report["summary"]["in_place"]) == ([], 2)


def test_a_directors_front_ports_in_a_topo_file(bench):
    text = "MTS14400 core1\n  L1/P1 -> MT23108 n01 P1\n  L2/P12 -> MT23108 n02 P1\n"
    for written in text, text.replace("L1/", "M/"):
        report = bench.check(None, written)
        assert (report["findings"], report["summary"]["planned"]) == ([], 2)


def test_the_front_ports_of_blades_are_learnt_where_the_chip_numbers_them_otherwise(bench):
    names = {f"sw{blade}": f"MF0;core1:IS5600/L0{blade}/U1" for blade in range(1, 5)}
    names["swS"] = "MF0;core1:IS5600/S01/U1"
    plugs = {(blade, port): 37 - port for blade in range(1, 5) for port in (1, 2, 3)}
    plugs[4, 1], plugs[4, 2] = plugs[4, 2], plugs[4, 1]
    fabric = topology(*(f"sw{blade} {number} n{blade}{port} 1" for (blade, port), number in plugs.items()),
                      *(f"sw{blade} 1 swS {blade}" for blade in range(1, 5)), names=names)
    report = bench.check(fabric, plan(*(f"core1,L{blade}/P{port},n{blade}{port},1" for blade, port in plugs)))
    [finding] = faults(report)
    assert finding["code"] == "cable-swapped"
    assert {port["node"] for port in finding["ports"]} == {"n41", "n42", names["sw4"]}


def test_labels_and_nameless_switches_are_found_together(bench):
    pod = Pod(devices=lambda host: ["mlx5_0", "mlx5_3", "mlx5_4", "mlx5_10"])
    pod.unname_switches()
    pod.swap((1, 0), (2, 0))
    assert codes(bench.check(pod.fabric(), pod.plan())) == ["cable-swapped"]


def test_nameless_switches_and_labels_out_of_order_give_no_miswire(bench):
    pod = Pod()
    pod.unname_switches()
    report = bench.check(pod.fabric(), pod.plan())
    [finding] = faults(report)
    assert finding["code"] == "plan-unplaced" and "--labels" in finding["advice"]
    stated = ",".join(f"HCA{rail + 1}={device}" for rail, device in enumerate(DEVICES))
    assert codes(bench.check(pod.fabric(), pod.plan(), "--labels", stated)) == []


def nameless_pod():
    pod = Pod()
    pod.names = {node: FACTORY for node in pod.names}
    pod.unname_switches()
    return pod


@pytest.mark.parametrize("labels", [DEVICES, HOST_LABELS["HCA1"], [1, 2, 3, 4]])
def test_a_fabric_of_factory_names_cannot_be_placed_until_it_is_anchored(bench, labels):
    pod = nameless_pod()
    report = bench.check(pod.fabric(), pod.plan(labels))
    [finding] = report["findings"]
    assert finding["message"].startswith("the plan cannot be placed on the fabric, so 28 cables")
    assert "--node-name-map" in finding["advice"] and "GUID" in finding["advice"]
    assert [report["summary"][key] for key in ("unchecked", "missing", "unplanned")] == [28, 0, 0]
    names = bench.save("names", f'{finding["ports"][0]["guid"]} "unit0"\n')
    report = bench.check(pod.fabric(), pod.plan(labels), "--node-name-map", names)
    assert (codes(report), report["summary"]["in_place"]) == ([], 28)


def test_a_plan_of_another_fabric_with_names_is_still_missing(bench):
    assert set(codes(bench.check(TWO_HOSTS, plan("sw7,1,a,1")))) == {"cable-missing", "cable-unplanned"}
