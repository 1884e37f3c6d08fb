"""Fabrics for tests of paths, and the paths in them as Debian's ibtracert and a plain search see them."""
import re
from collections import defaultdict

from harness import fattree
from topologies import rail_pod


def small_pod():
    """Two groups of 3 hosts, each with a leaf for each of 2 rails."""
    return rail_pod(hosts=3, rails=2)


def small_tree():
    """Three levels: 3 pods of 3 leaves, with one adapter in each host."""
    return re.sub(r'"node(\d+) mlx5_(\d)"', r'"node\1\2 mlx5_0"', fattree(6, 3))


def with_switches(text, adaptive):
    """Gives every switch a model that can route adaptively, or one that cannot."""
    model = f"vendid=0x2c9\ndevid={0xd2f0 if adaptive else 0xc738:#x}\n"
    return re.sub(r"^(?=Switch\s)", model, text, flags=re.MULTILINE)


def host_of(adapter):
    return adapter.split()[0]


class Map:
    """The links of a simulated fabric, before any fault. A port is (name, number)."""

    def __init__(self, sim):
        self.sim = sim
        self.peers, self.lids, self.traces = {}, {}, {}
        for link in sim.fabricmap("links", "--json").json["links"]:
            one, other = ((end["node"], end["port"]) for end in link["ports"])
            self.peers |= {one: other, other: one}
            self.lids |= {end["node"]: end["lid"] for end in link["ports"]}
        self.adapters = sorted(name for name in self.lids if " " in name)
        self.hosts = sorted({host_of(name) for name in self.adapters})
        self.trunks = sorted(port for port, peer in self.peers.items()
                             if port < peer and " " not in port[0] + peer[0])
        self.ports_of = defaultdict(list)
        for port in self.peers:
            self.ports_of[port[0]].append(port)

    def pairs(self, hosts):
        adapters = [name for name in self.adapters if host_of(name) in hosts]
        return [(a, b) for a in adapters for b in adapters if host_of(a) != host_of(b)]

    def traced(self, source, target, offset=0):
        """The ports by which ibtracert says that packets leave."""
        key = self.peers[source, 1][0], target, offset
        if key not in self.traces:
            result = self.sim.debian("ibtracert", self.lids[source], self.lids[target] + offset)
            assert result.status == 0, result.err
            hops = re.findall(r'^\[(\d+)\] -> .*"(.*)"$', result.out, re.MULTILINE)
            assert hops[-1][1] == target
            self.traces[key] = {(before[1], int(hop[0])) for before, hop in zip(hops, hops[1:])}
        return {(source, 1)} | self.traces[key]

    def shortest(self, source, target):
        """The ports by which any equally short path leaves."""
        distances, rim = {target: 0}, [target]
        for node in rim:
            for far, _ in map(self.peers.get, self.ports_of[node]):
                if far not in distances:
                    distances[far] = distances[node] + 1
                    rim.append(far)
        ports, rim = set(), [source]
        for node in rim:
            closer = {port for port in self.ports_of[node]
                      if distances[self.peers[port][0]] < distances[node]} - ports
            ports |= closer
            rim += {self.peers[port][0] for port in closer}
        return ports
