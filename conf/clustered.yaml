# Three members on one machine. Each takes this file, and its own name, data directory and ports:
#
#   export MUSTER_DATABASE_URL=postgresql://muster:PASSWORD@127.0.0.1:5432/muster
#   ./muster serve --clustered --config conf/clustered.yaml --set members.self=a --data a --http 127.0.0.1:8081 --grpc 127.0.0.1:50061 &
#   mkdir b c && cp a/admin.token a/encryption.key b && cp a/admin.token a/encryption.key c    # once a is ready
#   ./muster serve --clustered --config conf/clustered.yaml --set members.self=b --data b --http 127.0.0.1:8082 --grpc 127.0.0.1:50062 &
#   ./muster serve --clustered --config conf/clustered.yaml --set members.self=c --data c --http 127.0.0.1:8083 --grpc 127.0.0.1:50063 &
#
# On three machines, give their addresses below, listen at those too, and set members.privateNetwork. See docs/clustering.md.

members:
  # Each listens for the others at this port and at the next.
  all:
    a: 127.0.0.1:5701
    b: 127.0.0.1:5703
    c: 127.0.0.1:5705

metadata:
  # How the parts of applications reach the API. In production, this is a load balancer in front of all members.
  url: http://127.0.0.1:8081
