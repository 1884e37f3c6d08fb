"""Random fabrics come through being written, read, simulated and discovered unchanged."""
import random
from dataclasses import dataclass, field

import pytest

from harness import Sim, fabricmap

RATES = ["1xSDR", "4xSDR", "4xDDR", "4xQDR", "8xQDR", "12xQDR", "4xFDR", "4xEDR", "2xHDR", "4xHDR"]
NAMES = ["node{} mlx5_0", "MF0;sw{}:MQM8700/U1", "rack #{} a=b", "Straße {}", "one for many",
         "{} lid 7 lmc 1 4xSDR", "[{}](x)"]


@dataclass
class Node:
    kind: str
    guid: int
    name: str
    port_count: int
    links: dict = field(default_factory=dict)

    @property
    def id(self):
        return f"{self.kind[0].replace('C', 'H')}-{self.guid:016x}"

    @property
    def free_ports(self):
        return [port for port in range(1, self.port_count + 1) if port not in self.links]


def join(chance, near, far):
    ends = []
    for node in near, far:
        free = [port for port in node.free_ports if (node, port) not in ends]
        if not free:
            return
        ends.append((node, chance.choice(free)))
    rate = chance.choice(RATES)
    for (node, port), (peer, peer_port) in ends, ends[::-1]:
        node.links[port] = (peer, peer_port, rate)


def random_fabric(seed):
    """A tree of switches with more cables on top: parallel ones, loops, and two-port adapters."""
    chance = random.Random(seed)
    guids = iter(chance.sample(range(1 << 20, 1 << 60, 16), 100))

    def node(kind, port_count):
        return Node(kind, next(guids), chance.choice(NAMES).format(chance.randrange(99)), port_count)

    def roomy_switch():
        return chance.choice([switch for switch in switches if switch.free_ports])

    switches = [node("Switch", 40)]
    for _ in range(chance.randrange(12)):
        switch = node("Switch", chance.choice([8, 24, 36, 65]))
        join(chance, switch, roomy_switch())
        switches.append(switch)
    adapters = [node("Ca", chance.choice([1, 2])) for _ in range(chance.randrange(1, 15))]
    for adapter in adapters:
        for _ in range(chance.randint(1, adapter.port_count)):
            join(chance, adapter, roomy_switch())
    for _ in range(chance.randrange(3 * len(switches))):
        join(chance, chance.choice(switches), chance.choice(switches))
    return switches + adapters


def text_of(nodes):
    return "".join(
        f'{node.kind.lower()}guid={node.guid:#x}\n'
        f'{node.kind} {node.port_count} "{node.id}" # "{node.name}"\n'
        + "".join(f'[{port}] "{peer.id}"[{peer_port}] # {rate}\n'
                  for port, (peer, peer_port, rate) in sorted(node.links.items())) + "\n"
        for node in nodes)


def planned_links(nodes):
    return sorted(([(node.guid, node.name, port), (peer.guid, peer.name, peer_port)], rate)
                  for node in nodes for port, (peer, peer_port, rate) in node.links.items()
                  if (node.guid, port) < (peer.guid, peer_port))


def found_links(result):
    assert result.status == 0, result.err
    return sorted((sorted((int(end["guid"], 16), end["node"], end["port"]) for end in link["ports"]),
                   link["width"] + link["speed"]) for link in result.json["links"])


@pytest.mark.parametrize("seed", range(20))
def test_a_random_fabric_stays_the_same(seed, tmp_path):
    nodes = random_fabric(seed)
    links = planned_links(nodes)
    (tmp_path / "typed").write_text(text_of(nodes))
    fabricmap("snapshot", "--from", "typed", "converted", cwd=tmp_path)
    fabricmap("export", "ibsim", "--from", "converted", "--output", "exported", cwd=tmp_path)
    with Sim(tmp_path / "converted", *["--no-sm"] * (seed % 2)) as sim:
        assert found_links(sim.fabricmap("links", "--json")) == links
        sim.fabricmap("snapshot", "discovered", cwd=tmp_path)
        sim.fabricmap("ibnetdiscover", "--cache", "cache", "listed", cwd=tmp_path)
        (tmp_path / "debians").write_text(sim.debian("ibnetdiscover").out)
    for name in "typed", "converted", "exported", "discovered", "cache":
        assert found_links(fabricmap("links", "--json", "--from", tmp_path / name)) == links, name
    # ibnetdiscover prints a blank for each byte that is not ASCII.
    for node in nodes:
        node.name = node.name.replace("ß", "  ")
    for name in "listed", "debians":
        result = fabricmap("links", "--json", "--from", tmp_path / name)
        assert found_links(result) == planned_links(nodes), name
