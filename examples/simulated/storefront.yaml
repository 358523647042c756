# Four replicas on the edge clusters of fleet.yaml. To see them fail over, run `muster watch` beside
#   muster patch cluster oslo --set spec.fake.state=down
apiVersion: muster/v1
kind: Workload
metadata:
  name: storefront
spec:
  replicas: 4
  run:
    container: {image: "nginx:1.27"}
    ports: [{name: http}]
    readiness: {http: {port: http, path: /}}
  resources: {cpu: 500m, memory: 256Mi}
  placement:
    where:
      labels: {fleet: example, tier: edge}
  failover: {after: 5s}
