"""What `fabricmap local` learns from libibverbs, which no copy of sysfs can show."""


def test_verbs_opens_the_device_and_tells_its_mtu(guest):
    result = guest.run("ulimit -l unlimited; fabricmap local --json rxa")
    assert result.status == 0, result.out + result.err
    [port] = result.json["devices"][0]["ports"]
    assert (port["state"], port["mtu"], port["interface"], port["interface_mtu"]) == (
        "Active", 4096, "a0", 9000)
    assert [gid["address"] for gid in port["gids"]][1:] == ["172.16.1.2", "10.1.0.2"]
    assert result.json["complete"] and result.json["findings"] == []


def test_a_device_that_verbs_cannot_open(guest):
    hidden = """unshare --mount sh -c 'mount -t tmpfs none /dev; exec fabricmap "$@"' -"""
    local = guest.run(f"ulimit -l unlimited; {hidden} local --json rxa")
    assert local.status == 1, local.out + local.err
    assert [finding["code"] for finding in local.json["findings"]] == ["verbs-unusable"]
    bw = guest.run(f"{hidden} bw --loopback -d rxa")
    assert bw.status == 3 and "libibverbs cannot open rxa" in bw.err
