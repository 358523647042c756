# Sound bodies to damage, by the name of their schema in openapi.yaml. Whatever has a name is called `one`.
Namespace: {apiVersion: muster/v1, kind: Namespace, metadata: {name: one}, spec: {quota: {instances: 200}}}
Scheduler: {apiVersion: muster/v1, kind: Scheduler, metadata: {name: one}, spec: {}}
ProviderConfig: {apiVersion: muster/v1, kind: ProviderConfig, metadata: {name: one}, spec: {kubernetes: {token: abc}}}
Secret: {apiVersion: muster/v1, kind: Secret, metadata: {name: one}, spec: {data: {key: value}}}
Cluster:
  apiVersion: muster/v1
  kind: Cluster
  metadata: {name: one, labels: {tier: edge}}
  spec: {provider: fake, region: north, location: {city: Oslo, latitude: 59.9, longitude: 10.7}, capacity: {cpu: 16, memory: 64Gi}}
Workload:
  apiVersion: muster/v1
  kind: Workload
  metadata: {name: one}
  spec:
    replicas: 2
    run: {container: {image: web}, env: [{name: MODE, value: live}], ports: [{name: http, port: 80}]}
    resources: {cpu: 500m, memory: 64Mi}
Component:
  apiVersion: muster/v1
  kind: Component
  metadata: {name: one}
  spec: {run: {container: {image: web}}, resources: {cpu: 500m}}
Group: {apiVersion: muster/v1, kind: Group, metadata: {name: one}, spec: {components: [one]}}
Application:
  apiVersion: muster/v1
  kind: Application
  metadata: {name: one}
  spec:
    components: [{component: one, alias: a}, {component: one, alias: b}]
    dependencies: {startupOrders: [{aliases: [a, b]}]}
PublishedValues: {values: {one: text}}
Orka: {version: 1, workload: {kind: container, name: orka, image: web, registry: ghcr, port: 80, environment: [A=b]}}
Profile:
  clusterprofile:
    clustername: theirs
    clusterspec:
      geolocation: {city: Oslo}
      region: {region: north, availabilityzone: a}
      flavors: [{flavorid: 1, totalcapacity: 5}]
      storage: [{typeid: ssd, storagecapacity: 9}]
      cpucapacity: 4
      memcapacity: 8
Allocation:
  apiVersion: globalscheduler.com/v1
  kind: Allocation
  metadata: {name: theirs}
  spec:
    replicas: 1
    resource_group: {name: g, resources: [{name: a, flavors: [{flavor_id: 1}], virtual_machine: {image: os}}]}
    selector: {regions: [{region: north, availability_zone: [a]}], strategy: {location_strategy: discrete}}
Creation:
  name: made
  provider_client_config_uuid: absent
  num_hosts: 1
  num_masters: 1
  infra: {master_flavor: xl, spec: {template: os, ssh_user: admin, labels: [{a: b}]}}
Stratos:
  - type: part
    category: data
    portMapping: [{protocol: http, port: 80, proxyPort: 80}]
    iaasProvider: [{type: kubernetes, imageId: web}]
    property: [{name: KUBERNETES_CONTAINER_CPU, value: 500m}, {name: payload_parameter.A, value: b}]
  - {name: pair, cartridges: [part], dependencies: {terminationBehaviour: terminate-all}}
  - {id: load, loadThresholds: {requestsInFlight: {threshold: 10}}}
  - {id: here, networkPartitions: [{id: net, partitionAlgo: round-robin, partitions: [{id: p, partitionMax: 4}]}]}
  - applicationId: theirs
    components:
      cartridges: [{type: part, cartridgeMin: 1, cartridgeMax: 2, subscribableInfo: {alias: a, autoscalingPolicy: load, deploymentPolicy: here}}]
      groups: [{name: pair, alias: g, groupMinInstances: 1, cartridges: [{type: part, subscribableInfo: {alias: b}}]}]
      dependencies: {startupOrders: [{aliases: [group.g, cartridge.a]}]}
