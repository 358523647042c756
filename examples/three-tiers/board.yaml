# PUT a text at any path of the front end, and GET it back. The front end finds the API, and the API the store, through the
# metadata service. Stop the agent of cluster two and its processes: the API moves, and the texts are still there.
apiVersion: muster/v1
kind: Component
metadata: {name: store}
spec:
  exports: [token]
  resources: {cpu: 100m, memory: 32Mi}
  run:
    process: {command: [python3, store.py]}
    ports: [{name: http, expose: public}]
    readiness: {tcp: {port: http}}
    volumes: [{name: data, path: data}]
    files:
      - path: store.py
        content: |
          import dbm, json, os, secrets, ssl
          from http.server import BaseHTTPRequestHandler, HTTPServer
          from urllib.request import Request, urlopen

          env = os.environ
          with dbm.open("data/own", "c") as own:
              token: str = own.setdefault(b"token", secrets.token_hex().encode()).decode()

          # Published before the port opens, so it is there when the API starts.
          url = f"{env['MUSTER_METADATA_URL']}/{env['MUSTER_APPLICATION_ID']}/{env['MUSTER_ALIAS']}/values"
          trust = ssl.create_default_context(cadata=env.get("MUSTER_METADATA_CA"))
          body = json.dumps({"values": {"token": token}}).encode()
          urlopen(Request(url, body, {"Authorization": "Bearer " + env["MUSTER_APPLICATION_KEY"]}, method="PUT"), context=trust)

          class Store(BaseHTTPRequestHandler):
              def do_GET(self) -> None:
                  text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                  if not secrets.compare_digest(self.headers.get("Token", "").encode(), token.encode()):
                      return self.send_error(403)
                  with dbm.open("data/texts", "c") as texts:
                      if self.command == "PUT":
                          texts[self.path] = text
                      text = texts.get(self.path, b"")
                  self.send_response(200)
                  self.end_headers()
                  self.wfile.write(text)

              do_PUT = do_GET

          HTTPServer(("", int(env["PORT_HTTP"])), Store).serve_forever()
---
apiVersion: muster/v1
kind: Component
metadata: {name: relay}
spec:
  description: Passes each request to the dependency that its payload names, and signs the answer.
  resources: {cpu: 100m, memory: 32Mi}
  run:
    process: {command: [python3, relay.py]}
    ports: [{name: http, expose: public}]
    readiness: {tcp: {port: http}}
    files:
      - path: relay.py
        content: |
          import json, os, random, ssl, threading, time
          from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
          from typing import Any
          from urllib.request import Request, urlopen

          env = os.environ
          url = f"{env['MUSTER_METADATA_URL']}/{env['MUSTER_APPLICATION_ID']}/{env['MUSTER_ALIAS']}"
          trust = ssl.create_default_context(cadata=env.get("MUSTER_METADATA_CA"))

          def read(query: str) -> Any:
              return json.load(urlopen(Request(url + query, None, {"Authorization": "Bearer " + env["MUSTER_APPLICATION_KEY"]}), timeout=60, context=trust))

          def follow() -> None:
              global known
              while True:
                  try:
                      known = read("?after=" + known["version"])
                  except OSError:  # While Muster is away, the last addresses stand.
                      time.sleep(1)

          class Relay(BaseHTTPRequestHandler):
              def do_GET(self) -> None:
                  text = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                  behind = known["dependencies"][known["payload"]["next"]]
                  try:
                      to = random.choice(behind["addresses"])
                      headers = {"Token": behind["values"].get("token", "")}
                      answer = urlopen(Request(f"http://{to['host']}:{to['port']}{self.path}", text or None, headers, method=self.command), timeout=5)
                  except (IndexError, OSError):
                      return self.send_error(503)
                  self.send_response(200)
                  self.send_header("Via", f"{env['MUSTER_ALIAS']}@{env['MUSTER_CLUSTER']} {answer.headers.get('Via', '')}".strip())
                  self.end_headers()
                  self.wfile.write(answer.read())

              do_PUT = do_GET

          known = read("")
          threading.Thread(target=follow, daemon=True).start()
          ThreadingHTTPServer(("", int(env["PORT_HTTP"])), Relay).serve_forever()
---
apiVersion: muster/v1
kind: Application
metadata: {name: board}
spec:
  components:
    - component: store
      placement: {where: {cluster: [one]}}
    - alias: api
      component: relay
      payload: {next: store}
      placement: {tiers: [{where: {cluster: [two]}}, {where: {cluster: [three]}}]}
      failover: {after: 2s}
    - alias: front
      component: relay
      payload: {next: api}
      placement: {where: {cluster: [three]}}
  dependencies:
    startupOrders: [{aliases: [store, api, front]}]
