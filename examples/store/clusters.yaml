# Each needs a host: `muster agent --cluster north`, and the same for south.
apiVersion: muster/v1
kind: Cluster
metadata: {name: north, labels: {role: store}}
spec: {provider: nodes}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: south, labels: {role: store}}
spec: {provider: nodes}
