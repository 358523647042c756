# A real password does not belong in a file that you commit: see `muster secret --help`.
apiVersion: muster/v1
kind: Secret
metadata: {name: api}
spec:
  data: {password: change-me}
---
apiVersion: muster/v1
kind: Workload
metadata: {name: api}
spec:
  replicas: 2
  run:
    process: {command: [python3, api.py]}
    env: [{name: PASSWORD, secret: {name: api, key: password}}]
    files:
      - path: conf/api.json
        content: '{"greeting": "hello"}'
      - path: api.py
        content: |
          import hmac, json, os
          from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

          with open("conf/api.json") as file:
              GREETING: str = json.load(file)["greeting"]

          class Api(BaseHTTPRequestHandler):
              def do_GET(self) -> None:
                  given = self.headers.get("Authorization", "").removeprefix("Bearer ")
                  allowed = hmac.compare_digest(given.encode(), os.environ["PASSWORD"].encode())
                  self.send_response(200 if allowed or self.path == "/healthz" else 401)
                  self.end_headers()
                  if allowed:
                      self.wfile.write(f"{GREETING} from {os.environ['MUSTER_CLUSTER']}".encode())

          ThreadingHTTPServer(("", int(os.environ["PORT_HTTP"])), Api).serve_forever()
    ports: [{name: http, expose: public}]
    readiness: {http: {port: http, path: /healthz}}
    # Long enough for HAProxy to hear of a withdrawal, and for the last requests to finish.
    stop: {delay: 3s, grace: 10s}
  resources: {cpu: 100m, memory: 32Mi}
  placement:
    where: {labels: {role: api}}
    spread: [{by: cluster}]
