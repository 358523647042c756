# `promtool test rules` runs these. Each alert is silent at minute 20, and fires at minute 40.
rule_files: [alerts.yaml]
tests:
  - name: "MusterDown: only Muster's targets count"
    interval: 1m
    input_series:
      - {series: 'up{job="muster", instance="a"}', values: 1x20 0x20}
      - {series: 'up{job="other", instance="c"}', values: 0x40}
    alert_rule_test:
      - {alertname: MusterDown, eval_time: 20m}
      - alertname: MusterDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: critical, instance: a}
            exp_annotations:
              summary: "a cannot be scraped."
              description: Instances keep running without Muster. Check the process, and the token of the scrape.
  - name: "MusterStoreDown: a blip is let pass"
    interval: 1m
    input_series:
      - {series: 'muster_store_up{job="muster", instance="a"}', values: 1x18 0 1 0x20}
    alert_rule_test:
      - {alertname: MusterStoreDown, eval_time: 20m}
      - alertname: MusterStoreDown
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: critical, instance: a}
            exp_annotations:
              summary: "a gets no answer from PostgreSQL."
              description: Requests get 503. The server recovers by itself when the database is back.
  - name: "MusterNoController: a takeover is no outage"
    interval: 1m
    input_series:
      - {series: 'muster_controller_active{job="muster", instance="a"}', values: 1x9 0x31}
      - {series: 'muster_controller_active{job="muster", instance="b"}', values: 0x9 1x10 0x20}
    alert_rule_test:
      - {alertname: MusterNoController, eval_time: 20m}
      - alertname: MusterNoController
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: critical}
            exp_annotations:
              summary: No controller is active.
              description: Nothing is written, placed or failed over. See the log, and `muster members`.
  - name: "MusterControllerReloading: one load is normal"
    interval: 1m
    input_series:
      - {series: 'muster_controller_loads_total{job="muster", instance="a"}', values: 1x20 2+1x20}
    alert_rule_test:
      - {alertname: MusterControllerReloading, eval_time: 20m}
      - alertname: MusterControllerReloading
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning}
            exp_annotations:
              summary: The controller keeps loading the fleet again.
              description: Commits fail, or members keep losing the lease. The log gives the cause of each.
  - name: "MusterPartStalled: it names the part"
    interval: 1m
    input_series:
      - {series: 'muster_part_up{job="muster", instance="a", part="collector"}', values: 1x20 0x20}
    alert_rule_test:
      - {alertname: MusterPartStalled, eval_time: 20m}
      - alertname: MusterPartStalled
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: critical, instance: a, part: collector}
            exp_annotations:
              summary: "collector of a does not answer."
              description: Its event loop is held up. Check CPU and memory, and take a thread dump.
  - name: "MusterCommitsSlow: quick commits, then slow ones"
    interval: 1m
    input_series:
      - {series: 'muster_commit_seconds_bucket{job="muster", instance="a", le="1.0"}', values: 0+60x20 1200x20}
      - {series: 'muster_commit_seconds_bucket{job="muster", instance="a", le="2.5"}', values: 0+60x40}
      - {series: 'muster_commit_seconds_bucket{job="muster", instance="a", le="+Inf"}', values: 0+60x40}
    alert_rule_test:
      - {alertname: MusterCommitsSlow, eval_time: 20m}
      - alertname: MusterCommitsSlow
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning}
            exp_annotations:
              summary: Commits take more than a second.
              description: Every write waits for one. Check the database's disk.
  - name: "MusterQueueBacklog: a burst is let pass"
    interval: 1m
    input_series:
      - {series: 'muster_queue_depth{job="muster", instance="a", queue="writes"}', values: 0x15 5000x4 5000x20}
    alert_rule_test:
      - {alertname: MusterQueueBacklog, eval_time: 20m}
      - alertname: MusterQueueBacklog
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning, instance: a, queue: writes}
            exp_annotations:
              summary: "The queue writes of a does not drain."
              description: docs/monitoring.md says what each queue waits for.
  - name: "MusterRequestsFailing: readiness probes do not count"
    interval: 1m
    input_series:
      - {series: 'muster_http_requests_seconds_count{job="muster", instance="a", operation="getReadiness", status="503"}', values: 0+60x40}
      - {series: 'muster_http_requests_seconds_count{job="muster", instance="a", operation="apply", status="503"}', values: 0x20 60+60x20}
    alert_rule_test:
      - {alertname: MusterRequestsFailing, eval_time: 20m}
      - alertname: MusterRequestsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning}
            exp_annotations:
              summary: More than 5% of requests fail.
              description: The log has their ids and causes.
  - name: "MusterFailoverHeld: members give one alert"
    interval: 1m
    input_series:
      - {series: 'muster_failover_held{job="muster", instance="a"}', values: 0x20 1x20}
      - {series: 'muster_failover_held{job="muster", instance="b"}', values: 0x20 1x20}
    alert_rule_test:
      - {alertname: MusterFailoverHeld, eval_time: 20m}
      - alertname: MusterFailoverHeld
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: critical}
            exp_annotations:
              summary: Failover is held, because most clusters vanished at once.
              description: Check Muster's own network. If the clusters are really gone, run `muster failover resume`.
  - name: "MusterClustersOut: members are not added up"
    interval: 1m
    input_series:
      - {series: 'muster_resources{job="muster", instance="a", kind="Cluster", phase="Down"}', values: 0x20 2x20}
      - {series: 'muster_resources{job="muster", instance="b", kind="Cluster", phase="Down"}', values: 0x20 2x20}
      - {series: 'muster_resources{job="muster", instance="a", kind="Cluster", phase="Ready"}', values: 9x40}
    alert_rule_test:
      - {alertname: MusterClustersOut, eval_time: 20m}
      - alertname: MusterClustersOut
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning, phase: Down}
            exp_annotations:
              summary: "Clusters that are Down: 2."
              description: "`muster get clusters -A` says which, and why."
  - name: "MusterWorkloadsDegraded: it counts them"
    interval: 1m
    input_series:
      - {series: 'muster_resources{job="muster", instance="a", kind="Workload", phase="Degraded"}', values: 0x20 3x20}
    alert_rule_test:
      - {alertname: MusterWorkloadsDegraded, eval_time: 20m}
      - alertname: MusterWorkloadsDegraded
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning}
            exp_annotations:
              summary: "Workloads that are Degraded: 3."
              description: "`muster get workloads -A --phase Degraded` says which, and why."
  - name: "MusterNoRoom: a standby hides nothing"
    interval: 1m
    input_series:
      - {series: 'muster_placement_waiting_workloads{job="muster", instance="a"}', values: 0x20 4x20}
      - {series: 'muster_placement_waiting_workloads{job="muster", instance="b"}', values: 0x40}
    alert_rule_test:
      - {alertname: MusterNoRoom, eval_time: 20m}
      - alertname: MusterNoRoom
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning}
            exp_annotations:
              summary: "Workloads that find no place: 4."
              description: "`muster explain workload NAME` says what rules each cluster out."
  - name: "MusterSchedulerFailing: one error is let pass"
    interval: 1m
    input_series:
      - {series: 'muster_placement_answers_total{job="muster", instance="a", result="failed"}', values: 0x12 1x7 2+1x20}
    alert_rule_test:
      - {alertname: MusterSchedulerFailing, eval_time: 20m}
      - alertname: MusterSchedulerFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning}
            exp_annotations:
              summary: A scheduler keeps failing.
              description: See `muster get schedulers`.
  - name: "MusterBreakersOpen: a delivery under way is no fault"
    interval: 1m
    input_series:
      - {series: 'muster_breakers{job="muster", instance="a", state="closed"}', values: 7x40}
      - {series: 'muster_breakers{job="muster", instance="a", state="open"}', values: 0x20 1x20}
    alert_rule_test:
      - {alertname: MusterBreakersOpen, eval_time: 20m}
      - alertname: MusterBreakersOpen
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning}
            exp_annotations:
              summary: "Profiles that the collector does not take: 1."
              description: Their clusters are Unavailable. Check the collector.
  - name: "MusterPollsFailing: it names the member"
    interval: 1m
    input_series:
      - {series: 'muster_polls_total{job="muster", instance="a", result="healthy"}', values: 0+60x40}
      - {series: 'muster_polls_total{job="muster", instance="a", result="timeout"}', values: 0+1x20 80+60x20}
    alert_rule_test:
      - {alertname: MusterPollsFailing, eval_time: 20m}
      - alertname: MusterPollsFailing
        eval_time: 40m
        exp_alerts:
          - exp_labels: {job: muster, severity: warning, instance: a}
            exp_annotations:
              summary: "More than a quarter of the polls of a get no answer."
              description: If other members are not affected, the fault is in this one's network.
