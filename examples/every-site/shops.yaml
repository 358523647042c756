# Twenty shops. The first three are real hosts, each with `muster agent --cluster shop-NN`; the others are simulated.
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-01, labels: {site: shop, ring: canary}}
spec: {provider: nodes, location: {city: Amsterdam}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-02, labels: {site: shop}}
spec: {provider: nodes, location: {city: Antwerp}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-03, labels: {site: shop}}
spec: {provider: nodes, location: {city: Berlin}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-04, labels: {site: shop}}
spec: {provider: fake, location: {city: Bremen}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-05, labels: {site: shop}}
spec: {provider: fake, location: {city: Brussels}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-06, labels: {site: shop}}
spec: {provider: fake, location: {city: Cologne}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-07, labels: {site: shop}}
spec: {provider: fake, location: {city: Copenhagen}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-08, labels: {site: shop}}
spec: {provider: fake, location: {city: Dublin}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-09, labels: {site: shop}}
spec: {provider: fake, location: {city: Ghent}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-10, labels: {site: shop}}
spec: {provider: fake, location: {city: Hamburg}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-11, labels: {site: shop}}
spec: {provider: fake, location: {city: Leeds}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-12, labels: {site: shop}}
spec: {provider: fake, location: {city: Lille}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-13, labels: {site: shop}}
spec: {provider: fake, location: {city: Lisbon}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-14, labels: {site: shop}}
spec: {provider: fake, location: {city: Lyon}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-15, labels: {site: shop}}
spec: {provider: fake, location: {city: Madrid}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-16, labels: {site: shop}}
spec: {provider: fake, location: {city: Milan}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-17, labels: {site: shop}}
spec: {provider: fake, location: {city: Oslo}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-18, labels: {site: shop}}
spec: {provider: fake, location: {city: Porto}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-19, labels: {site: shop}}
spec: {provider: fake, location: {city: Turin}, capacity: {cpu: 2, memory: 4Gi}}
---
apiVersion: muster/v1
kind: Cluster
metadata: {name: shop-20, labels: {site: shop}}
spec: {provider: fake, location: {city: Vienna}, capacity: {cpu: 2, memory: 4Gi}}
