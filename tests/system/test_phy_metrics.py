"""The exporter's metrics of the physical layer."""
from harness import Sim, fabricmap
from physical import HDR, plant
from test_prometheus import assert_promtool_accepts, get, serving, values

PORT = 'port="21"', 'node="leaf01"'


def test_what_was_planted_is_a_sample_and_a_fault(tmp_path):
    with Sim(HDR) as sim:
        plant(sim, """set-cable leaf01 21 serial=S"1 temperature=47.5
                      set-light leaf01 21 lane=1 rx=-20
                      set-ber leaf01 21 raw=3e-7
                      set-device leaf02 fan3=0 psu2=dead""")
        result = sim.fabricmap("counters", "--prometheus", "--phy", "--ignore", "psu-failed")
        sim.fabricmap("snapshot", "--phy", tmp_path / "saved")
        assert "fabricmap_phy" not in sim.fabricmap("counters", "--prometheus").out
        assert sim.fabricmap("counters", "--phy").status == 2
    assert result.status == 0, result.err
    saved = fabricmap("counters", "--prometheus", "--phy", "--ignore", "psu-failed", "--from", tmp_path / "saved")
    for text in result.out, saved.out:
        assert_promtool_accepts(text)
        assert values(text, "fabricmap_module_rx_power_dbm", *PORT, 'lane="1"') == [-20]
        assert values(text, "fabricmap_module_temperature_celsius", *PORT) == [47.5]
        assert values(text, "fabricmap_module_info", *PORT, r'serial="S\"1"') == [1]
        assert values(text, "fabricmap_phy_raw_ber", *PORT) == [3e-7]
        assert values(text, "fabricmap_phy_fault") == [1, 1]
        assert values(text, "fabricmap_phy_fault", *PORT, 'code="optics-power"') == [1]
        for name in "fan_status_info", "power_supply_status_info":
            assert values(text, f"infiniband_switch_{name}", 'status="ERROR"') == [1]


def test_the_server_reads_it_at_a_pace_of_its_own():
    def heat(server):
        return values(get(server.url), "fabricmap_module_temperature_celsius", *PORT)

    with Sim(HDR) as sim:
        for options, heat_after in ([], 50), (["--phy-interval", "0.001"], 60):
            plant(sim, "set-cable leaf01 21 temperature=50")
            with serving(sim, "--phy", *options) as server:
                assert heat(server) == [50]
                plant(sim, "set-cable leaf01 21 temperature=60")
                assert heat(server) == [heat_after]
