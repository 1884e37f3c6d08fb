"""A server serves no stranger, and sends nothing to an address that is not the client's."""

import json
import struct

from .bw import PATIENT, failed, faulty, passed

PLAN, PATH, DETAILS, TRIAL, KNOCK, PROOF = 3, 6, 7, 8, 16, 17


def test_a_client_from_elsewhere_is_told_how_it_could_be_served(guest):
    # Connections to 10.77.0.1 come from an address that is on none of the guest's subnets.
    client = f"fabricmap bw -d rxe0 --json -n 1 {PATIENT} 10.77.0.1"
    guest.check("ip -batch - <<<$'route add local 198.51.100.9 dev lo\\n"
                "route add local 10.77.0.1 dev lo src 198.51.100.9'")
    refused = guest.run(f"fabricmap bw -d rxe0 >&2 & await_listener; {client}")
    assert "start the server with --allow 198.51.100.9" in failed(refused, "test-refused")
    assert "turned away 198.51.100.9" in refused.err
    passed(guest.run(f"fabricmap bw -d rxe0 --allow 198.51.100.0/24 >&2 & await_listener; {client}"))


def frame(kind, **body):
    text = json.dumps(body).encode()
    return "".join(f"\\x{byte:02x}" for byte in struct.pack(">4sHHI", b"FMBW", 2, kind, len(text)) + text)


def test_no_packet_goes_to_an_address_that_the_client_only_names(guest):
    bystander = dict(
        device="rxa", port=1, gid_index=2, node_guid="1", port_guid="1", state=4, ethernet=True,
        roce_v2=True, excluded=False, on_route=False, gid="::ffff:10.1.0.2", ip="10.1.0.2", netdev="",
        lid=0, sm_lid=0, mtu=4096, mbps=0, pcie_mbps=0, pcie="", numa_node=-1, pkey_index=0)
    connect = (
        frame(PLAN, host="liar", operation=1, latency=False, bidirectional=True, smallest=4096,
              largest=4096, queue_pairs=1, depth=8, duration_s=0, deadline_ms=9000, secret="")
        + frame(PATH, client=bystander, server_offer=1, rdma_cm=False, with_grh=False, mtu=4096,
                service_level=-1, traffic_class=-1, ack_timeout=14, checking=dict(size=0, places=0))
        + frame(DETAILS, address="4096", rkey=1, psn=1, max_reads=1, needs_grh=False, cm_port=0,
                token="1", pkey=0, qp_numbers=[17]))
    guess = frame(KNOCK, wait_ms=300) + frame(PROOF, failed=False, answer="0")
    flood = frame(TRIAL, size=4096, depth=8, count="99", duration_ms=0, stall_ms=500, limit_ms=500,
                  seed=1)
    for frames, outcomes in (connect + flood, 1), (connect + guess + flood, 2):
        result = guest.run(f"""
            sent=/sys/class/infiniband/rxb/ports/1/hw_counters/sent_pkts
            before=$(<$sent)
            fabricmap bw -d rxb >&2 & await_listener
            exec 3<>/dev/tcp/10.2.0.2/18515
            printf '{frames}' >&3
            cat <&3; wait
            echo "sent $(($(<$sent) - before)) packets" """)
        assert result.out.count('"fault":0') == 1 and result.out.count('"fault":') == outcomes
        assert result.out.count('"rkey":') == result.out.count('"address":"0","rkey":0') == 1
        assert "protocol-mismatch" in result.err and result.out.endswith("sent 0 packets\n")


def test_a_client_that_does_not_see_the_servers_number_is_not_served(guest):
    result = guest.run(f"{faulty('cut:4')} bw -d rxb >&2 & await_listener\n"
                       f"fabricmap bw -d rxa --json {PATIENT} 10.2.0.2")
    assert "server: the number that proves the client's address" in failed(result, "data-corrupt")
