"""other programs' files, for 2,048 hosts and for ten times as many"""
import gzip
import json
import subprocess
from functools import partial
from typing import Any, Callable, Iterator

from bench.report import Report
from bench.rig import FABRICMAP, ROOT, fattree

Record = dict[str, Any]
End = tuple[Record, Record]  # a node of a snapshot, and one of its ports


def lid_of(end: End) -> int:
    node, port = end
    return int(node["ports"][0]["lid"] if node["type"] == "switch" else port["lid"])


def link_ends(nodes: list[Record]) -> Iterator[tuple[End, End]]:
    for node in nodes:
        for port in node["ports"]:
            if "peer_node" in port:
                far = nodes[port["peer_node"]]
                yield (node, port), (far, far["ports"][port["peer_port"] - far["ports"][0]["port"]])


def as_iblinkinfo(nodes: list[Record]) -> Iterator[str]:
    headed = None
    for (node, port), far in link_ends(nodes):
        is_switch = node["type"] == "switch"
        if node is not headed:
            yield f"Switch: {node['guid']} {node['name']}:" if is_switch else f"CA: {node['name']}:"
        headed = node
        yield (f"{'' if is_switch else port['guid']} {lid_of((node, port)):6} {port['port']:4}[  ] ==( 4X 53.125 Gbps "
               f"Active/  LinkUp)==> {lid_of(far):6} {far[1]['port']:4}[  ] \"{far[0]['name']}\" ( )")


def as_lst(nodes: list[Record]) -> Iterator[str]:
    def text(end: End) -> str:
        node, port = end
        guid = node["guid"][2:]
        return (f"{{ {'SW' if node['type'] == 'switch' else 'CA'} Ports:{node['ports'][-1]['port']:02X} "
                f"SystemGUID:{guid} NodeGUID:{guid} PortGUID:{(port.get('guid') or node['guid'])[2:]} VenID:000002C9 "
                f"DevID:{node['device_id']:04X} Rev:000000A0 {{{node['name']}}} LID:{lid_of(end):04X} "
                f"PN:{port['port']:02X} }}")
    for near, far in link_ends(nodes):
        yield f"{text(near)} {text(far)} PHY=4x LOG=ACT SPD=50"


def as_db_csv(nodes: list[Record]) -> Iterator[str]:
    yield "START_NODES\nNodeDesc,NumPorts,NodeType,NodeGUID,DeviceID"
    for node in nodes:
        yield (f"\"{node['name']}\",{node['ports'][-1]['port']},{2 if node['type'] == 'switch' else 1},"
               f"{node['guid']},{node['device_id']}")
    yield "END_NODES\nSTART_PORTS\nNodeGuid,PortNum,LID,LinkWidthActv,LinkSpeedActv,PortPhyState,PortState"
    for node in nodes:
        for port in node["ports"]:
            if "peer_node" in port or not port["port"]:
                yield f"{node['guid']},{port['port']},{lid_of((node, port))},2,1024,5,4"
    yield "END_PORTS\nSTART_LINKS\nNodeGuid1,PortNum1,NodeGuid2,PortNum2"
    for (node, port), (far, far_port) in link_ends(nodes):
        yield f"{node['guid']},{port['port']},{far['guid']},{far_port['port']}"
    yield "END_LINKS"


FORMATS: dict[str, Callable[[list[Record]], Iterator[str]]] = {
    "iblinkinfo": as_iblinkinfo, "lst": as_lst, "lst.gz": as_lst, "db_csv": as_db_csv}


def nodes_of(radix: int, pods: int) -> list[Record]:
    text = subprocess.check_output([ROOT / "sim-topologies/fattree", str(radix), str(pods)])
    return list(json.loads(subprocess.check_output([FABRICMAP, "snapshot", "--from", "-"], input=text))["nodes"])


def run(report: Report) -> None:
    sizes = {"usual": nodes_of(32, 8), "tenfold": nodes_of(64, 20)}
    links = [len(list(link_ends(nodes))) // 2 for nodes in sizes.values()]
    with fattree(4, 2, "--no-sm") as fabric:
        for name, write in FORMATS.items():
            for size, nodes in sizes.items():
                data = "".join(f"{line}\n" for line in write(nodes)).encode()
                (fabric.folder / size).write_bytes(gzip.compress(data, 1) if name.endswith(".gz") else data)
            usual, tenfold = report.measure({
                f"links --from {name}, {size}": partial(fabric.ours, "links", "--csv", "--from", size, wire=False)
                for size in sizes})
            report.target("every link is read",
                          [series.runs[0].out.count("\n") - 1 for series in (usual, tenfold)] == links)
            report.at_most("times as long", tenfold.seconds / usual.seconds, 20)
