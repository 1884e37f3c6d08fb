"""Each fault ends the test within 30 s, with its cause and without a rate."""

import re

import pytest

from .bw import LIMITED, PATIENT, across, failed, faulty, passed


@pytest.mark.parametrize("operation, fault, receiver, offset", [
    ("write", "flip:40000", "server", 40000),
    ("send", "flip:65536", "server", 65536),
    ("read", "cut:65536", "client", 65536),
])
def test_a_corrupted_buffer(guest, operation, fault, receiver, offset):
    result = guest.run(f"{faulty(fault)} bw --loopback -d rxe0 --json --op {operation} -s 65537")
    words = failed(result, "data-corrupt")
    assert f"{receiver}: the first wrong byte is at offset {offset} " in words
    assert re.search(r"; 1 of \d+ bytes differ", words)


@pytest.mark.parametrize("operation", ["write", "read", "send"])
def test_one_corrupted_message_among_a_thousand(guest, operation):
    result = guest.run(f"{faulty('every:1000')} bw --loopback -d rxe0 --json --op {operation} "
                       f"-s 5000 -n 1000 {PATIENT}")
    assert re.search(r"at offset 4999 .* 1 of the last 1\d\d messages", failed(result, "data-corrupt"))


def test_a_p_key_index_that_the_port_lacks(guest):
    result = across(guest, "-n 1", server="--pkey_index 1")
    assert "server: the port has no P_Key at index 1" in failed(result, "setup-failed")


def test_protection_error_above_64_kib(guest):
    result = across(guest, "-s 1M", client=faulty("key:65536"))
    assert "remote access error" in failed(result, "protection-error")
    assert result.json["largest_size_passed"] == 65536


def test_a_gid_without_a_route(guest):
    words = failed(across(guest, "-x 1"), "gid-unroutable")
    assert "no route from rxa port 1, GID 1 (172.16.1.2" in words and "client -x 2" in words


def test_ten_percent_loss(router):
    result = across(router, "-s 2M -n 1000", before="shape netem loss 10%")
    assert "the largest size that passed is" in failed(result, "packet-loss")
    assert 4096 <= result.json["largest_size_passed"] <= 2 << 20
    assert int(result.json["server"]["counters"]["out_of_seq_request"]) > 0


def test_mtu_black_hole(router):
    assert "-m 1024" in failed(across(router, before="set_router_mtu 1500"), "mtu-black-hole")
    passed(across(router, "-m 1024 -n 5"))


def test_a_path_that_passes_only_tcp(router):
    result = across(router, before="block_rdma")
    assert "UDP port 4791" in failed(result, "path-dead")
    assert [place["node"] for place in result.json["findings"][0]["ports"]] == [
        "guest rxa", "guest rxb"]


def test_a_path_that_dies_during_the_test(router):
    failed(across(router, "-D 60", meanwhile="await_packets 500; block_everything"), "path-dead")


def test_a_killed_server(guest):
    failed(across(guest, "-D 60", meanwhile="await_packets 500; kill -9 $server"), "peer-died")


def test_a_killed_client(guest):
    result = across(guest, "-D 60 --op send", meanwhile="await_packets 500; kill -9 $client\n"
                    "wait $server; exit")
    assert result.status == 1 and "error peer-died: the client died" in result.err


def test_a_low_locked_memory_limit_at_either_end(guest):
    words = failed(across(guest, "-s 1M", client=f"{LIMITED} fabricmap"), "memlock-limit")
    assert "client: cannot register 1 MiB under a locked-memory limit of 64 KiB" in words
    result = guest.run(f"{LIMITED} fabricmap bw -d rxb >&2 & await_listener\n"
                       "fabricmap bw -d rxa --json -s 1M 10.2.0.2")
    assert "the server's rxb port 1 may not lock" in failed(result, "memlock-limit")


def test_the_servers_time_limit(guest):
    result = across(guest, "-n 1000000000", server="--max-time 1")
    assert "the server's limit of 1 s" in failed(result, "deadline-exceeded")


def test_a_port_that_is_down(guest):
    guest.check("ip link add down0 type dummy; rdma link add rxdown type rxe netdev down0")
    try:
        remote = across(guest, server="-d rxdown")
        local = guest.run("fabricmap bw --json --loopback -d rxdown")
    finally:
        guest.check("rdma link del rxdown; ip link del down0")
    assert "the server has no port that is up: rxdown port 1 is down" in failed(remote, "port-down")
    assert local.status == 3 and local.json["findings"][0]["code"] == "port-down"


def test_no_server(guest):
    failed(guest.run("fabricmap bw -d rxa --json 10.2.0.2"), "no-server")


def test_an_unknown_device(guest):
    result = guest.run("fabricmap bw -d mlx5_9 10.2.0.2")
    assert result.status == 3 and "this host has rxa, rxb, rxe0" in result.err
