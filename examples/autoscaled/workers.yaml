# Each worker reports the files that wait in its inbox, and Muster keeps one worker for every ten of them.
apiVersion: muster/v1
kind: Workload
metadata: {name: workers}
spec:
  autoscale: {min: 1, max: 4, metrics: {queue: 10}, scaleDownAfter: 1m}
  run:
    process: {command: [python3, work.py]}
    files:
      - path: work.py
        content: |
          import json, os, pathlib, time, urllib.request

          def push(queue: int) -> None:
              request = urllib.request.Request(
                  os.environ["MUSTER_METRICS_URL"],
                  json.dumps({"metrics": {"queue": queue}}).encode(),
                  {"Authorization": "Bearer " + os.environ["MUSTER_METRICS_KEY"], "Content-Type": "application/json"},
              )
              urllib.request.urlopen(request, timeout=5).close()

          inbox = pathlib.Path("inbox").absolute()
          inbox.mkdir(exist_ok=True)
          print("Put files in", inbox, flush=True)
          while True:
              try:
                  push(len(list(inbox.iterdir())))
              except OSError as trouble:
                  print("Not pushed:", trouble, flush=True)
              time.sleep(2)
  resources: {cpu: 50m, memory: 32Mi}
  placement:
    where: {cluster: [shed]}
