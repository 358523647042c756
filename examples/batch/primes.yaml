# Counts the primes below 1.2 million in twelve parts, six at a time. The basement holds four, and two overflow.
apiVersion: muster/v1
kind: Workload
metadata: {name: primes}
spec:
  replicas: 12
  job: {parallelism: 6, retries: 2, deadline: 10m}
  run:
    process: {command: [python3, count.py]}
    restart: onFailure
    files:
      - path: count.py
        content: |
          import math, os

          def is_prime(number: int) -> bool:
              return number > 1 and all(number % factor for factor in range(2, math.isqrt(number) + 1))

          first = int(os.environ["MUSTER_INDEX"]) * 100_000
          print(sum(map(is_prime, range(first, first + 100_000))))
  resources: {cpu: 250m, memory: 32Mi}
  placement:
    where: {labels: {role: batch}}
    prefer: {price: 1}
