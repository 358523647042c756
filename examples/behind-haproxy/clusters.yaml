# Each needs a host: `muster agent --cluster east`, and the same for west.
apiVersion: muster/v1
kind: Cluster
metadata: {name: east, labels: {role: api}}
spec: {provider: nodes}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: west, labels: {role: api}}
spec: {provider: nodes}
