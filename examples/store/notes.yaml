# PUT a text at any path, and GET it back. It has a volume, so it stays with its data whatever happens.
apiVersion: muster/v1
kind: Workload
metadata: {name: notes}
spec:
  run:
    process: {command: [python3, notes.py]}
    env: [{name: RELEASE, value: "1"}]
    volumes: [{name: data, path: data}]
    files:
      - path: notes.py
        content: |
          import os, sqlite3
          from http.server import BaseHTTPRequestHandler, HTTPServer

          notes = sqlite3.connect("data/notes.db", isolation_level=None)
          notes.execute("create table if not exists notes (path text primary key, body blob)")

          class Notes(BaseHTTPRequestHandler):
              def do_PUT(self) -> None:
                  body = self.rfile.read(int(self.headers["Content-Length"]))
                  notes.execute("replace into notes values (?, ?)", (self.path, body))
                  self.answer(200, b"")

              def do_GET(self) -> None:
                  row = notes.execute("select body from notes where path = ?", (self.path,)).fetchone()
                  self.answer(200 if row else 404, row[0] if row else b"")

              def answer(self, status: int, body: bytes) -> None:
                  self.send_response(status)
                  self.send_header("Release", os.environ["RELEASE"])
                  self.end_headers()
                  self.wfile.write(body)

          HTTPServer(("", int(os.environ["PORT_HTTP"])), Notes).serve_forever()
    ports: [{name: http}]
    readiness: {tcp: {port: http}}
    stop: {delay: 500ms}
  resources: {cpu: 100m, memory: 32Mi}
  placement:
    where: {labels: {role: store}}
