# For `promtool test rules`: each alert fires on its fault, and only then.
rule_files: [../../monitoring/alerts.yml]
tests:
  - interval: 1m
    input_series:
      - {series: 'fabricmap_sweep_success{instance="a"}', values: '1x40'}
      - {series: 'fabricmap_sm_state{instance="a",node="sm01"}', values: '3x20 2x20'}
      - {series: 'fabricmap_link_up{node="leaf01",port="1",peer="node01"}', values: '1x20 0x20'}
      - series: 'infiniband_switch_port_symbol_error_total{guid="0x1",port="1"}'
        values: '5x20 5+10x20'
      - {series: 'infiniband_switch_port_receive_errors_total{guid="0x1",port="1"}', values: '0x40'}
      - series: 'infiniband_switch_uplink_info{guid="0x1",port="1",switch="leaf01",uplink="node01"}'
        values: '1x40'
    promql_expr_test:
      - {expr: 'count(ALERTS)', eval_time: 19m, exp_samples: []}
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 40m
        exp_samples:
          - {labels: '{alertname="InfiniBandNoMasterSM"}', value: 1}
          - {labels: '{alertname="InfiniBandLinkDown"}', value: 1}
          - {labels: '{alertname="InfiniBandSwitchPortErrors"}', value: 1}

  - interval: 1m
    input_series:
      - {series: 'fabricmap_phy_fault{code="optics-power"}', values: '_x20 1x50'}
      - {series: 'fabricmap_phy_fault{code="module-hot"}', values: '_x20 1x50'}
      - {series: 'fabricmap_phy_fault{code="fan-failed"}', values: '_x20 1x50'}
      - {series: 'fabricmap_phy_fault{code="link-down"}', values: '1x70'}
      - {series: 'fabricmap_phy_effective_errors_total{port="1"}', values: '0+10x70'}
      - {series: 'fabricmap_phy_symbol_errors_total{port="1"}', values: '7x70'}
      - {series: 'fabricmap_phy_effective_errors_total{port="2"}', values: '7x20 7+1x50'}
      - {series: 'fabricmap_phy_received_bytes_total{port="1"}', values: '0+1.25e12x70'}
      - {series: 'fabricmap_phy_raw_errors_total{port="1"}', values: '0+1e5x20 1e9+1e9x50'}
      - {series: 'fabricmap_phy_timestamp_seconds', values: '0x70'}
    promql_expr_test:
      - {expr: 'count(ALERTS)', eval_time: 19m, exp_samples: []}
      - expr: 'count by (alertname) (ALERTS{alertstate="firing"})'
        eval_time: 65m
        exp_samples:
          - {labels: '{alertname="InfiniBandWeakLight"}', value: 1}
          - {labels: '{alertname="InfiniBandHot"}', value: 1}
          - {labels: '{alertname="InfiniBandFanOrSupplyFailed"}', value: 1}
          - {labels: '{alertname="InfiniBandErrorsAfterFEC"}', value: 1}
          - {labels: '{alertname="InfiniBandRawBitErrorRate"}', value: 1}
          - {labels: '{alertname="InfiniBandPhysicalLayerStale"}', value: 1}
