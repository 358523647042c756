# Each needs a host: `muster agent --cluster basement`, and the same for rented.
apiVersion: muster/v1
kind: Cluster
metadata: {name: basement, labels: {role: batch}}
spec: {provider: nodes, price: 0.01, capacity: {cpu: 1}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: rented, labels: {role: batch}}
spec: {provider: nodes, price: 0.12}
