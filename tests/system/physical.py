"""Fabrics and readings for the tests of the physical layer."""
from harness import TOPOLOGIES

HDR = (TOPOLOGIES / "leaf-spine.topo").read_text()
# Quantum-2 and ConnectX-7. Ports 1 and 2 of a switch share a cage, and so on.
NDR = (HDR.replace("0xd2f0", "0xd2f2").replace("0x101b", "0x1021").replace("4xHDR", "4xNDR")
       .replace("Switch\t40", "Switch\t64"))


def plant(sim, actions):
    for action in actions.strip().splitlines():
        sim.control(*action.split())


def ports_of(result):
    """The ports of `phy --json`, by name and number."""
    assert result.status == 0, result.err
    return {(port["node"], port["port"]): port for port in result.json["ports"]}


def serials(sim):
    return {place: port["module"]["serial"]
            for place, port in ports_of(sim.fabricmap("phy", "--json")).items() if port["module"]}


def findings_at(result, place):
    """The warnings and errors that name a port, or a node as (name, None)."""
    assert result.status in (0, 1), result.err
    return [finding for finding in result.json["findings"] if finding["severity"] != "info"
            and place in [(end["node"], end["port"]) for end in finding["ports"]]]
