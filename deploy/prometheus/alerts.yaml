# Alerts for Muster. docs/monitoring.md says how to scrape it. Each control plane is one job, whose name begins with "muster".
groups:
  - name: muster-server
    rules:
      - alert: MusterDown
        expr: up{job=~"muster.*"} == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} cannot be scraped."
          description: Instances keep running without Muster. Check the process, and the token of the scrape.
      - alert: MusterStoreDown
        expr: muster_store_up == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.instance }} gets no answer from PostgreSQL."
          description: Requests get 503. The server recovers by itself when the database is back.
      - alert: MusterNoController
        expr: max by (job) (muster_controller_active) == 0
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: No controller is active.
          description: Nothing is written, placed or failed over. See the log, and `muster members`.
      - alert: MusterControllerReloading
        expr: sum by (job) (increase(muster_controller_loads_total[15m])) > 3
        labels: {severity: warning}
        annotations:
          summary: The controller keeps loading the fleet again.
          description: Commits fail, or members keep losing the lease. The log gives the cause of each.
      - alert: MusterPartStalled
        expr: muster_part_up == 0
        for: 2m
        labels: {severity: critical}
        annotations:
          summary: "{{ $labels.part }} of {{ $labels.instance }} does not answer."
          description: Its event loop is held up. Check CPU and memory, and take a thread dump.
      - alert: MusterCommitsSlow
        expr: histogram_quantile(0.99, sum by (job, le) (rate(muster_commit_seconds_bucket[5m]))) > 1
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: Commits take more than a second.
          description: Every write waits for one. Check the database's disk.
      - alert: MusterQueueBacklog
        expr: muster_queue_depth > 1000
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "The queue {{ $labels.queue }} of {{ $labels.instance }} does not drain."
          description: docs/monitoring.md says what each queue waits for.
      - alert: MusterRequestsFailing
        expr: |
          sum by (job) (rate(muster_http_requests_seconds_count{status=~"5..", operation!="getReadiness"}[5m]))
            / sum by (job) (rate(muster_http_requests_seconds_count[5m])) > 0.05
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: More than 5% of requests fail.
          description: The log has their ids and causes.

  - name: muster-fleet
    rules:
      - alert: MusterFailoverHeld
        expr: max by (job) (muster_failover_held) == 1
        for: 1m
        labels: {severity: critical}
        annotations:
          summary: Failover is held, because most clusters vanished at once.
          description: Check Muster's own network. If the clusters are really gone, run `muster failover resume`.
      - alert: MusterClustersOut
        expr: max by (job, phase) (muster_resources{kind="Cluster", phase=~"Down|Unreachable|Unavailable"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Clusters that are {{ $labels.phase }}: {{ $value }}."
          description: "`muster get clusters -A` says which, and why."
      - alert: MusterWorkloadsDegraded
        expr: max by (job) (muster_resources{kind="Workload", phase="Degraded"}) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "Workloads that are Degraded: {{ $value }}."
          description: "`muster get workloads -A --phase Degraded` says which, and why."
      - alert: MusterNoRoom
        expr: sum by (job) (muster_placement_waiting_workloads) > 0
        for: 15m
        labels: {severity: warning}
        annotations:
          summary: "Workloads that find no place: {{ $value }}."
          description: "`muster explain workload NAME` says what rules each cluster out."
      - alert: MusterSchedulerFailing
        expr: sum by (job) (rate(muster_placement_answers_total{result=~"failed|unreachable"}[5m])) > 0
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: A scheduler keeps failing.
          description: See `muster get schedulers`.
      - alert: MusterBreakersOpen
        expr: sum by (job) (muster_breakers{state!="closed"}) > 0
        for: 5m
        labels: {severity: warning}
        annotations:
          summary: "Profiles that the collector does not take: {{ $value }}."
          description: Their clusters are Unavailable. Check the collector.
      - alert: MusterPollsFailing
        expr: |
          sum by (job, instance, member) (rate(muster_polls_total{result=~"failed|timeout"}[5m]))
            / sum by (job, instance, member) (rate(muster_polls_total[5m])) > 0.25
        for: 10m
        labels: {severity: warning}
        annotations:
          summary: "More than a quarter of the polls of {{ $labels.instance }} get no answer."
          description: If other members are not affected, the fault is in this one's network.
