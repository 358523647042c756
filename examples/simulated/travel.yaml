# Placement by price, distance, spread and tiers, and an update in waves, in a namespace with a quota.
# The clusters are simulated, so the server needs --demo. Things to try:
#   muster plan -f examples/simulated/travel.yaml
#   muster apply -f examples/simulated/travel.yaml --wait
#   muster explain booking -n travel
#   muster patch workload booking -n travel --set spec.run.container.image=nginx:1.28
#   muster rollout status booking -n travel
#   muster drain paris -n travel
apiVersion: muster/v1
kind: Namespace
metadata: {name: travel}
spec:
  quota: {instances: 20, cpu: 16, memory: 16Gi}
---
apiVersion: muster/v1
kind: Cluster
metadata:
  name: paris
  namespace: travel
  labels: {owned: "true", canary: "true"}
spec:
  provider: fake
  region: eu-west
  location: {city: Paris, country: FR, latitude: 48.86, longitude: 2.35}
  price: 0.04
  capacity: {cpu: 8, memory: 16Gi}
  fake: {nodes: 2}
---
apiVersion: muster/v1
kind: Cluster
metadata:
  name: milan
  namespace: travel
  labels: {owned: "true"}
spec:
  provider: fake
  region: eu-south
  location: {city: Milan, country: IT, latitude: 45.46, longitude: 9.19}
  price: 0.04
  capacity: {cpu: 8, memory: 16Gi}
---
# Rented, near and dear.
apiVersion: muster/v1
kind: Cluster
metadata: {name: zurich, namespace: travel}
spec:
  provider: fake
  region: eu-central
  location: {city: Zurich, country: CH, latitude: 47.38, longitude: 8.54}
  price: 0.09
  capacity: {cpu: 16, memory: 32Gi}
---
# Rented, farther and cheap.
apiVersion: muster/v1
kind: Cluster
metadata: {name: warsaw, namespace: travel}
spec:
  provider: fake
  region: eu-central
  location: {city: Warsaw, country: PL, latitude: 52.23, longitude: 21.01}
  price: 0.02
  capacity: {cpu: 16, memory: 32Gi}
---
# The cheapest, but too far away.
apiVersion: muster/v1
kind: Cluster
metadata: {name: montreal, namespace: travel}
spec:
  provider: fake
  region: ca-east
  location: {city: Montreal, country: CA, latitude: 45.5, longitude: -73.57}
  price: 0.01
  capacity: {cpu: 16, memory: 32Gi}
---
apiVersion: muster/v1
kind: Workload
metadata: {name: booking, namespace: travel}
spec:
  replicas: 6
  run:
    container: {image: "nginx:1.27"}
  resources: {cpu: 1, memory: 512Mi}
  placement:
    near: {latitude: 50.11, longitude: 8.68, withinKm: 2000}   # Frankfurt
    prefer: {price: 2, distance: 1}
    spread: [{by: region}]
    tiers:                                  # four replicas on the owned clusters, the rest on any
      - {where: {labels: {owned: "true"}}, max: 4}
      - {}
  rollout:
    waves:                                  # the canary, then half of the clusters, then the rest
      - {where: {labels: {canary: "true"}}, soak: 10s}
      - {share: 50%, soak: 5s}
    deadline: 1m
    autoRollback: true
