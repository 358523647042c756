# It needs a host: `muster agent --cluster shed`.
apiVersion: muster/v1
kind: Cluster
metadata: {name: shed}
spec: {provider: nodes}
