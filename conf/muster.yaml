# Every setting of the server, at its default. Use a copy with `muster serve --config FILE`.
# MUSTER_* variables override the file (MUSTER_COLLECTOR_INTERVAL=1s), and --set KEY=VALUE overrides both.

http:
  # Where the REST API listens. Port 0 picks a free one.
  address: 127.0.0.1:8080

grpc:
  # Where agents and collectors connect. Port 0 picks a free one.
  address: 127.0.0.1:50053
  # Take SendClusterProfile and UpdateClusterStatus without a token.
  anonymousCollectors: false

# See docs/tls.md.
tls:
  # Which of the HTTP, gRPC and bridge ports have TLS: auto (those beyond loopback; all, with a certificate), always or never.
  mode: auto
  # A PEM file with a certificate of yours, and its issuers' after it. Without it, Muster's own authority signs one.
  certificate:
  # A PEM file with that certificate's key.
  key:
  # More host names and addresses for the certificate that Muster signs.
  names: []
  # Of the certificates that Muster signs. Each is renewed after a third of it.
  lifetime: 2160h
  # The authorities of other processes, each as sha256:DIGEST or as a PEM file.
  trust:
    # For a site, or a collector that runs alone: that of its server.
    server:
    # With it, collector.address is dialled over TLS.
    collector:
    # With it, schedulers that have an address are dialled over TLS.
    scheduler:

bridge:
  # HOST:PORT for the TCP bridge to the event bus. Without it, there is none.
  address:

database:
  # An outside PostgreSQL, as postgresql://user:password@host:port/db.
  # Without it, an embedded one runs under the data directory.
  url:

# For `muster serve --clustered`. conf/clustered.yaml is a whole set-up.
members:
  # Which of those below this process is.
  self:
  # Every member, as NAME: HOST:PORT. Each listens for the others at that port and at the next.
  all: {}
  # How long a member may be silent before the others take over its work.
  lease: 5s
  # Says that only members reach those ports. Beyond loopback it is required, because Hazelcast's has no TLS.
  privateNetwork: false

collector:
  # HOST:PORT of another ClusterProtocol server. Without it, the built-in collector is used.
  address:
  # The bearer token that is sent to that server, if it wants one. `muster serve --parts collector` requires it.
  token:
  # The time between two polls of a cluster.
  interval: 5s
  # How long a cluster has to answer a poll.
  timeout: 3s
  # Polls missed in a row before a cluster is Unreachable.
  misses: 3

controller:
  # For `muster serve --parts collector`: the gRPC HOST:PORT of its server.
  address:
  # A token of that server with the role collector.
  token:

scheduler:
  # The bearer token that is sent to schedulers that have an address. `muster serve --parts scheduler` requires it.
  token:
  # How long such a scheduler has to answer one call.
  timeout: 5s

delivery:
  # Retries after the first attempt to send a profile to the collector. Then the cluster is Unavailable.
  retries: 5
  # The pause before the first retry. It doubles each time.
  backoff: 200ms

dispatchers:
  # The clusters are shared between this many, named dispatcher-1 and so on.
  count: 1

failover:
  # From Down or Unreachable until a cluster's instances are replaced. A workload can set its own.
  after: 30s
  # Failover is held while at least three clusters, and more than this share of all, are Unreachable.
  holdAbove: 0.55

autoscale:
  # The time between two looks at the load of autoscaled workloads.
  interval: 10s

metadata:
  # The server's URL as instances reach it, such as http://muster.example.com:8080. They get it, with /metadata/v1 added,
  # in MUSTER_METADATA_URL. Without it, they get the address that the server listens on.
  url:

metrics:
  # Add six series for each cluster to /metrics. Each scrape then reads all clusters.
  perCluster: false

events:
  # How many of the latest events the feed keeps.
  keep: 1000000

audit:
  # How long a record of the audit trail is kept: 90 days.
  keepFor: 2160h
  # How many of the latest changes are kept at most.
  keepChanges: 10000000
  # The same for refusals, which are counted apart.
  keepRefusals: 1000000

instances:
  # How long an instance is kept, with its exit code and its logs, after it has finished.
  keepFinished: 168h

providers:
  fake:
    # Allow simulated clusters. --demo, or a mapping to fake, turns it on.
    enabled: false
    # HOST:PORT of a `muster simulator`. Without it, simulated clusters live in the server.
    simulator:
  # New clusters that name a provider on the left get the one on the right, and keep it: {external: fake}.
  map: {}

clouds:
  # The limit for one request to a cloud.
  timeout: 1m
  # The longest that a cloud takes to list what it has made. Until then, nothing is made again or counted as gone.
  settle: 2m

dial:
  # Dial no cluster, cloud, machine or scheduler but on loopback. For tests and rehearsals.
  loopbackOnly: false
  # Addresses that are never dialled for a user: link-local ones, and the metadata services of clouds.
  deny: [169.254.0.0/16, "fe80::/10", "fd00:ec2::/32", "fd20:ce::254", "fd00:c1::a9fe:a9fe", 192.0.0.192, 100.100.100.200, 168.63.129.16]

# At each port. See docs/limits.md.
limits:
  # For each token, and for each address that calls without one.
  requestsPerSecond: 50000
  # Of one token.
  connections: 16000
  # How long a connection may have no request in progress.
  idleTimeout: 11m
  # The same, until it has shown a valid token.
  anonymousTimeout: 30s

# For `muster serve --parts site`.
site:
  # The cluster that its agents join, and its name in the file that registers it.
  name: site
  # Where it listens for Muster, over TLS. Its agents connect at grpc.address.
  address: 127.0.0.1:50070
  # The HOST:PORT in the file that registers it. Without it, the address above.
  advertise:
  # What runs its instances: nodes (its own agents) or fake.
  provider: nodes
  # How many simulated nodes it has, with provider fake.
  fakeNodes: 3
  # A PEM file with its certificate. Without it, the site makes one in its data directory.
  certificate:
  # A PEM file with that certificate's key.
  key:
  # The longest that it says "starting" while it waits for its agents to come back.
  startup: 30s
