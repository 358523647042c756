# A price list in every shop. Change it and apply again: the canary goes first, then half of the shops, then the rest.
apiVersion: muster/v1
kind: Workload
metadata: {name: till}
spec:
  per: cluster
  run:
    process: {command: [python3, -m, http.server, $(PORT_HTTP), --directory, www]}
    files: [{path: www/prices.txt, content: "coffee 3.10\n"}]
    ports: [{name: http}]
    readiness: {http: {port: http, path: /prices.txt}}
    stop: {delay: 500ms}
  resources: {cpu: 100m, memory: 32Mi}
  placement:
    where: {labels: {site: shop}}
  rollout:
    maxUnavailable: 25%
    waves:
      - {where: {labels: {ring: canary}}, soak: 3s}
      - {share: 50%, soak: 3s}
