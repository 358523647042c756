# The fleet of `muster serve --demo`. It is applied once for each data directory.
# HELLO_SCRIPT stands for the path of the script that starts dev.muster.server.Hello.
apiVersion: muster/v1
kind: Cluster
metadata: {name: ams-1, labels: {tier: core}}
spec:
  provider: fake
  location: {city: Amsterdam, country: "NL", latitude: 52.37, longitude: 4.9}
  region: eu-west
  operator: acme
  price: 0.04
  capacity: {cpu: 64, memory: 256Gi}
  fake: {nodes: 4}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: fra-1, labels: {tier: core}}
spec:
  provider: fake
  location: {city: Frankfurt, country: "DE", latitude: 50.11, longitude: 8.68}
  region: eu-central
  operator: acme
  price: 0.045
  capacity: {cpu: 64, memory: 256Gi}
  fake: {nodes: 4}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: sto-1, labels: {tier: edge}}
spec:
  provider: fake
  location: {city: Stockholm, country: "SE", latitude: 59.33, longitude: 18.07}
  region: eu-north
  operator: borealis
  price: 0.03
  capacity: {cpu: 32, memory: 128Gi}
  fake: {nodes: 2}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: nyc-1, labels: {tier: core}}
spec:
  provider: fake
  location: {city: New York, country: "US", latitude: 40.71, longitude: -74.01}
  region: us-east
  operator: acme
  price: 0.05
  capacity: {cpu: 64, memory: 256Gi}
  fake: {nodes: 4}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: sfo-1, labels: {tier: edge}}
spec:
  provider: fake
  location: {city: San Francisco, country: "US", latitude: 37.77, longitude: -122.42}
  region: us-west
  operator: pacifica
  price: 0.06
  capacity: {cpu: 32, memory: 128Gi}
  fake: {nodes: 2}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: sin-1, labels: {tier: edge}}
spec:
  provider: fake
  location: {city: Singapore, country: "SG", latitude: 1.35, longitude: 103.82}
  region: ap-southeast
  operator: pacifica
  price: 0.055
  capacity: {cpu: 16, memory: 64Gi}
  fake: {nodes: 1}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: local}
spec:
  provider: nodes
  description: This machine, through an agent inside the demo server.
---
apiVersion: muster/v1
kind: Workload
metadata: {name: web}
spec:
  replicas: 6
  run:
    container: {image: "nginx:1.27"}
    ports: [{name: http}]
  resources: {cpu: 2, memory: 1Gi}
  placement:
    where: {region: [eu-west, eu-central, eu-north]}
    whenFull: wait
  failover: {after: 5s}
---
apiVersion: muster/v1
kind: Workload
metadata: {name: cache}
spec:
  replicas: 4
  run:
    container: {image: "redis:7.4"}
  resources: {cpu: 1, memory: 8Gi}
  placement:
    where: {region: [us-east, us-west, ap-southeast]}
    whenFull: wait
  failover: {after: 5s}
---
apiVersion: muster/v1
kind: Workload
metadata: {name: hello}
spec:
  replicas: 1
  run:
    process: {command: [/bin/sh, HELLO_SCRIPT, $(PORT_HTTP)]}
    ports: [{name: http}]
    readiness: {http: {port: http, path: /healthz}}
  resources: {cpu: 50m, memory: 64Mi}
  placement:
    where: {cluster: [local]}
    whenFull: wait
