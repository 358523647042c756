# Three simulated clusters. The server must allow them: start it with --demo, or with --set providers.fake.enabled=true.
apiVersion: muster/v1
kind: Cluster
metadata:
  name: lisbon
  labels: {fleet: example, tier: edge}
spec:
  provider: fake
  region: eu-south
  location: {city: Lisbon, country: PT, latitude: 38.72, longitude: -9.14}
  price: 0.05
  capacity: {cpu: 4, memory: 8Gi}
---
apiVersion: muster/v1
kind: Cluster
metadata:
  name: oslo
  labels: {fleet: example, tier: edge}
spec:
  provider: fake
  region: eu-north
  location: {city: Oslo, country: "NO", latitude: 59.91, longitude: 10.75}
  price: 0.04
  capacity: {cpu: 4, memory: 8Gi}
---
apiVersion: muster/v1
kind: Cluster
metadata:
  name: vienna
  labels: {fleet: example, tier: core}
spec:
  provider: fake
  region: eu-central
  location: {city: Vienna, country: AT, latitude: 48.21, longitude: 16.37}
  price: 0.03
  capacity: {cpu: 32, memory: 128Gi, storage: {ssd: 2Ti}}
  fake: {nodes: 4}
