# Alert rules for the metrics of `fabricmap counters`. Add this file to rule_files in prometheus.yml.
groups:
  - name: fabricmap
    rules:
      # Without its metrics, none of the other alerts can fire.
      - alert: InfiniBandExporterDown
        expr: up == 0 and on (instance, job) count_over_time(fabricmap_sweep_success[1d])
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "The exporter at {{ $labels.instance }} does not answer"

      - alert: InfiniBandSweepFailing
        expr: fabricmap_sweep_success == 0
        for: 5m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot read the fabric; run 'fabricmap local' there"

      - alert: InfiniBandSweepStale
        expr: time() - fabricmap_sweep_timestamp_seconds > 900
        labels: {severity: warning}
        annotations:
          summary: "The metrics of {{ $labels.instance }} are over 15 minutes old"

      - alert: InfiniBandSweepIncomplete
        expr: fabricmap_sweep_unread > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "{{ $value }} reads keep failing; 'fabricmap check' names them"

      - alert: InfiniBandNoMasterSM
        expr: fabricmap_sweep_success == 1 unless on (instance, job) fabricmap_sm_state == 3
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "No master subnet manager answers; run 'fabricmap sm'"

      - alert: InfiniBandSeveralMasterSMs
        expr: count by (instance, job) (fabricmap_sm_state == 3) > 1
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $value }} subnet managers are master; run 'fabricmap sm'"

      - alert: InfiniBandLinkDown
        expr: fabricmap_link_up == 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} port {{ $labels.port }} to {{ $labels.peer }} is down"

      - alert: InfiniBandLinkFlapping
        expr: increase(fabricmap_link_flaps_total[1h]) > 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} port {{ $labels.port }} to {{ $labels.peer }} keeps going down"

      - alert: InfiniBandLinkDegraded
        expr: fabricmap_link_degraded == 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} port {{ $labels.port }} to {{ $labels.peer }} runs too slowly"

      - alert: InfiniBandSwitchPortErrors
        expr: >
          (increase(infiniband_switch_port_symbol_error_total[1h])
           + increase(infiniband_switch_port_receive_errors_total[1h]) > 10)
          * on (instance, job, guid, port) group_left (switch, uplink) infiniband_switch_uplink_info
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.switch }} port {{ $labels.port }} gets errors from {{ $labels.uplink }}"

      - alert: InfiniBandAdapterPortErrors
        expr: >
          (increase(infiniband_hca_port_symbol_error_total[1h])
           + increase(infiniband_hca_port_receive_errors_total[1h]) > 10)
          * on (instance, job, guid, port) group_left (hca, uplink) infiniband_hca_uplink_info
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.hca }} gets errors from {{ $labels.uplink }}"

  # These need --phy.
  - name: fabricmap-phy
    rules:
      - alert: InfiniBandWeakLight
        expr: fabricmap_phy_fault{code="optics-power"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} port {{ $labels.port }} has too little light; run 'fabricmap check --phy'"

      - alert: InfiniBandHot
        expr: fabricmap_phy_fault{code=~"module-hot|switch-hot|adapter-hot"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} is near its limit of heat ({{ $labels.code }}); run 'fabricmap check --phy'"

      - alert: InfiniBandFanOrSupplyFailed
        expr: fabricmap_phy_fault{code=~"fan-failed|psu-failed"}
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} has {{ $labels.code }}; run 'fabricmap switches'"

      # Where a link retransmits, only what is left after that counts.
      - alert: InfiniBandErrorsAfterFEC
        expr: >
          (increase(fabricmap_phy_symbol_errors_total[2h])
           or increase(fabricmap_phy_effective_errors_total[2h])) >= 3
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} port {{ $labels.port }} has errors that FEC cannot mend"

      - alert: InfiniBandRawBitErrorRate
        expr: >
          increase(fabricmap_phy_raw_errors_total[30m])
          / (8 * increase(fabricmap_phy_received_bytes_total[30m])) > 1e-5
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.node }} port {{ $labels.port }} has nearly more errors than FEC can mend"

      - alert: InfiniBandPhysicalLayerStale
        expr: time() - fabricmap_phy_timestamp_seconds > 3600
        labels: {severity: warning}
        annotations:
          summary: "{{ $labels.instance }} last read the physical layer over an hour ago"
