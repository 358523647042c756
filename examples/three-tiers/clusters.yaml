# Each needs a host: `muster agent --cluster one`, and the same for two and three.
apiVersion: muster/v1
kind: Cluster
metadata: {name: one}
spec: {provider: nodes}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: two}
spec: {provider: nodes}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: three}
spec: {provider: nodes}
