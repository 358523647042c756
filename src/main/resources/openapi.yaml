openapi: 3.0.3
info:
  title: Muster
  version: 0.1.0
  description: |
    Muster runs many clusters as one pool.

    **Clients must ignore fields and enum values that they do not know**: later versions add both. The server does
    the opposite, and refuses a field or query parameter that it does not know.

    Replies leave out fields that have no value, and may leave out empty lists and maps. Outside `/v0`, every error is
    an RFC 9457 problem document with a stable `code`. After a 429 or 503, wait for `Retry-After` seconds. After
    `OutcomeUnknown`, repeat the write with the same `Idempotency-Key`.

    Every reply has an `X-Request-Id`, which the server's log has too. It is the request's own, if that is 1 to 128
    letters, digits and `._:+/=-`.

    Each token has a rate, and a share of connections, requests in progress, streams and memory. Past one, any operation but
    `/healthz` answers 429 `Overloaded`, and nothing was done. A body, URL or header block that is too large gets 413.
servers:
  - url: /
security:
  - bearer: []
tags:
  - {name: Clusters, description: Places that run instances.}
  - {name: Workloads, description: Things to keep running.}
  - {name: Instances, description: The copies of workloads. Muster makes them.}
  - {name: Components, description: Services that applications are made of.}
  - {name: Groups, description: "Components and other groups that start, scale and stop together."}
  - {name: Applications, description: "Many parts that are started in order, wired together, scaled and removed as one."}
  - {name: MetadataService, description: "What the instances of an application call, with its key."}
  - {name: Secrets, description: Values that instances get and nobody reads back.}
  - {name: Volumes, description: Where replicas keep their data. Muster makes them.}
  - {name: ProviderConfigs, description: Credentials that clusters share.}
  - {name: Schedulers, description: Each proposes places from a share of the clusters.}
  - {name: Namespaces, description: Quotas.}
  - {name: Tokens, description: Who may do what.}
  - {name: Fleet, description: Many resources at once.}
  - {name: Events, description: "Every change, in order."}
  - {name: Orka, description: "Orka's controller API, on the namespace `default`. An id is a name."}
  - {name: Server, description: The process itself.}

paths:
  /api/v1/clusters:
    get:
      operationId: listAllClusters
      tags: [Clusters]
      summary: List the clusters of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/clusterPhase'
      responses:
        '200': {$ref: '#/components/responses/ClusterList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/clusters:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listClusters
      tags: [Clusters]
      summary: List the clusters of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/clusterPhase'
      responses:
        '200': {$ref: '#/components/responses/ClusterList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createCluster
      tags: [Clusters]
      summary: Register a cluster
      description: >-
        Answers 409 `AlreadyExists` if the name is taken.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/Cluster'}
      responses:
        '201': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/clusters/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getCluster
      tags: [Clusters]
      summary: Read a cluster
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putCluster
      tags: [Clusters]
      summary: Create or replace a cluster
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Cluster'}
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        '201': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchCluster
      tags: [Clusters]
      summary: Change part of a cluster
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteCluster
      tags: [Clusters]
      summary: Unregister a cluster, after its instances have left
      description: >-
        Answers 202 while it is cleaning up, and 204 if it is gone already.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '202': {$ref: '#/components/responses/Cluster'}
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/clusters/{name}/cordon:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: cordonCluster
      tags: [Clusters]
      summary: Keep new instances off a cluster, or one of its nodes
      description: >-
        What runs there stays.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/CordonRequest'}}
          application/yaml: {schema: {$ref: '#/components/schemas/CordonRequest'}}
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/clusters/{name}/uncordon:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: uncordonCluster
      tags: [Clusters]
      summary: Open a cluster, or one of its nodes, to new instances again
      description: >-
        It ends a drain too. Of a whole cluster, it also calls off a deletion.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/CordonRequest'}}
          application/yaml: {schema: {$ref: '#/components/schemas/CordonRequest'}}
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/clusters/{name}/drain:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: drainCluster
      tags: [Clusters]
      summary: Cordon a cluster, or one of its nodes, and move its instances away
      description: >-
        Answers at once; follow `status.drain`. A drain that could not finish answers 409 with the reasons, and changes
        nothing.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/DrainRequest'}}
          application/yaml: {schema: {$ref: '#/components/schemas/DrainRequest'}}
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/clusters/{name}/report:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: reportCluster
      tags: [Clusters]
      summary: Report the health, room and nodes of an `external` cluster
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/ClusterReport'}}
          application/yaml: {schema: {$ref: '#/components/schemas/ClusterReport'}}
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/clusters/{name}/remove-strays:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: removeStrays
      tags: [Clusters]
      summary: Stop the instances in `status.strays`
      description: >-
        Each leaves the list when its stop is confirmed.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Cluster'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/clusters/{name}/kubeconfig:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getKubeconfig
      tags: [Clusters]
      summary: Get an administrator's access to a cluster that Muster built
      description: This is the only reply that holds the cluster's token.
      responses:
        '200':
          description: A kubeconfig.
          content:
            application/yaml: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/leftovers:
    get:
      operationId: listLeftovers
      tags: [Clusters]
      summary: Search the clouds for machines and addresses that Muster made, and that have no owner
      responses:
        '200': {$ref: '#/components/responses/CloudLeftovers'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/leftovers/remove:
    post:
      operationId: removeLeftovers
      tags: [Clusters]
      summary: Remove leftovers
      description: It searches again, so nothing that has an owner is touched. It can be repeated.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/CloudLeftoverChoice'}}
      responses:
        '200': {$ref: '#/components/responses/CloudLeftovers'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/workloads:
    get:
      operationId: listAllWorkloads
      tags: [Workloads]
      summary: List the workloads of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/workloadPhase'
      responses:
        '200': {$ref: '#/components/responses/WorkloadList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listWorkloads
      tags: [Workloads]
      summary: List the workloads of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/workloadPhase'
      responses:
        '200': {$ref: '#/components/responses/WorkloadList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createWorkload
      tags: [Workloads]
      summary: Create a workload
      description: >-
        Answers 409 `AlreadyExists` if the name is taken. Unless `placement.whenFull` is `wait`, a workload that does not
        fit answers 409 `NoRoom` with the reasons, and nothing is stored.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/Workload'}
      responses:
        '201': {$ref: '#/components/responses/Workload'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getWorkload
      tags: [Workloads]
      summary: Read a workload
      responses:
        '200': {$ref: '#/components/responses/Workload'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putWorkload
      tags: [Workloads]
      summary: Create or replace a workload
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Workload'}
      responses:
        '200': {$ref: '#/components/responses/Workload'}
        '201': {$ref: '#/components/responses/Workload'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchWorkload
      tags: [Workloads]
      summary: Change part of a workload
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Workload'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteWorkload
      tags: [Workloads]
      summary: Delete a workload, after its instances have stopped
      description: >-
        Answers 202 while it is cleaning up, and 204 if it is gone already.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '202': {$ref: '#/components/responses/Workload'}
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads/{name}/scale:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: scaleWorkload
      tags: [Workloads]
      summary: Set the number of replicas
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Scale'}}
          application/yaml: {schema: {$ref: '#/components/schemas/Scale'}}
      responses:
        '200': {$ref: '#/components/responses/Workload'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads/{name}/pause:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: pauseRollout
      tags: [Workloads]
      summary: Stop replacing instances with the current version
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Workload'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads/{name}/resume:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: resumeRollout
      tags: [Workloads]
      summary: Go on with a paused rollout
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Workload'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads/{name}/undo:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: undoRollout
      tags: [Workloads]
      summary: Return to an earlier version
      description: >-
        The versions on record are in `status.history`.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/UndoRequest'}}
          application/yaml: {schema: {$ref: '#/components/schemas/UndoRequest'}}
      responses:
        '200': {$ref: '#/components/responses/Workload'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads/{name}/explain:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: explainWorkload
      tags: [Workloads]
      summary: Say where the next instance would go, and why not elsewhere
      responses:
        '200': {$ref: '#/components/responses/Explanation'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads/{name}/endpoints:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: listWorkloadEndpoints
      tags: [Workloads]
      summary: List the endpoints of a workload's ready instances
      description: >-
        The list has no pages. With more than 100,000 running instances behind it, the answer is 413.
      parameters:
        - $ref: '#/components/parameters/port'
        - $ref: '#/components/parameters/expose'
        - $ref: '#/components/parameters/endpointFormat'
      responses:
        '200': {$ref: '#/components/responses/Endpoints'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/workloads/{name}/endpoints/stream:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: streamWorkloadEndpoints
      tags: [Workloads]
      summary: Follow the endpoints of a workload's ready instances
      description: >-
        The first list comes at once, and another whenever it differs. A slow reader skips to the latest. While the workload
        does not exist, the list is empty.
      parameters:
        - $ref: '#/components/parameters/port'
        - $ref: '#/components/parameters/expose'
        - $ref: '#/components/parameters/endpointFormat'
      responses:
        '200':
          description: Server-sent events. Each has its revision as `id`, and the whole list as `data`.
          content:
            text/event-stream: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/endpoints:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listNamespaceEndpoints
      tags: [Workloads]
      summary: List the endpoints of all the ready instances of a namespace
      description: >-
        The list has no pages. With more than 100,000 running instances or workloads behind it, the answer is 413.
      parameters:
        - $ref: '#/components/parameters/port'
        - $ref: '#/components/parameters/expose'
        - $ref: '#/components/parameters/endpointFormat'
      responses:
        '200': {$ref: '#/components/responses/Endpoints'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/instances:
    get:
      operationId: listAllInstances
      tags: [Instances]
      summary: List the instances of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/instancePhase'
        - $ref: '#/components/parameters/workload'
        - $ref: '#/components/parameters/cluster'
      responses:
        '200': {$ref: '#/components/responses/InstanceList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listInstances
      tags: [Instances]
      summary: List the instances of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/instancePhase'
        - $ref: '#/components/parameters/workload'
        - $ref: '#/components/parameters/cluster'
      responses:
        '200': {$ref: '#/components/responses/InstanceList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getInstance
      tags: [Instances]
      summary: Read an instance
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putInstance
      tags: [Instances]
      summary: Replace an instance's labels and annotations
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Instance'}
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchInstance
      tags: [Instances]
      summary: Change an instance's labels or annotations
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteInstance
      tags: [Instances]
      summary: Stop an instance; its workload replaces it
      description: >-
        Answers 202 while it is cleaning up, and 204 if it is gone already.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '202': {$ref: '#/components/responses/Instance'}
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/release:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: releaseInstance
      tags: [Instances]
      summary: Declare that an instance which is out of contact no longer runs
      description: >-
        It may then be replaced without a confirmed stop, also under `failover.mode` `atMostOne`.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/stop:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: stopInstance
      tags: [Instances]
      summary: Stop an instance, and keep its place
      description: >-
        It turns `Stopped` under a new uid, and keeps its name and its room. Nothing replaces it.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/start:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: startInstance
      tags: [Instances]
      summary: Start an instance that was stopped
      description: >-
        One that runs is left as it is.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/restart:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: restartInstance
      tags: [Instances]
      summary: Stop an instance and start it again in its place
      description: >-
        It keeps its name, and gets a new uid.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/report:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: reportInstance
      tags: [Instances]
      summary: Report the state of an instance on an `external` cluster
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/InstanceReport'}}
          application/yaml: {schema: {$ref: '#/components/schemas/InstanceReport'}}
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/move:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: moveInstance
      tags: [Instances]
      summary: Replace an instance with one on another cluster
      description: >-
        Answers at once. A move that could not finish answers 409 with the reasons, and changes nothing.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        content:
          application/json: {schema: {$ref: '#/components/schemas/MoveRequest'}}
          application/yaml: {schema: {$ref: '#/components/schemas/MoveRequest'}}
      responses:
        '200': {$ref: '#/components/responses/Instance'}
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/explain:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: explainInstance
      tags: [Instances]
      summary: Say why an instance is where it is
      responses:
        '200': {$ref: '#/components/responses/Explanation'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/logs:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getInstanceLogs
      tags: [Instances]
      summary: Read the last lines that an instance wrote
      parameters:
        - $ref: '#/components/parameters/lines'
      responses:
        '200':
          description: Standard output and standard error.
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/usage:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getInstanceUsage
      tags: [Instances]
      summary: Read what an instance uses now
      description: Its cluster is asked. Answers 404 where that has no figures.
      responses:
        '200':
          description: CPU and memory.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Usage'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/instances/{name}/metrics:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: pushInstanceMetrics
      tags: [Instances]
      summary: Say what an instance bears, for the autoscaler
      description: >-
        The values are kept in memory only. A metric that the workload has no target for gives a warning.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/PushedMetrics'}}
          application/yaml: {schema: {$ref: '#/components/schemas/PushedMetrics'}}
      responses:
        '204': {$ref: '#/components/responses/Taken'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/components:
    get:
      operationId: listAllComponents
      tags: [Components]
      summary: List the components of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
      responses:
        '200': {$ref: '#/components/responses/ComponentList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/components:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listComponents
      tags: [Components]
      summary: List the components of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
      responses:
        '200': {$ref: '#/components/responses/ComponentList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createComponent
      tags: [Components]
      summary: Define a component
      description: >-
        Answers 409 `AlreadyExists` if the name is taken.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/Component'}
      responses:
        '201': {$ref: '#/components/responses/Component'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/components/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getComponent
      tags: [Components]
      summary: Read a component
      responses:
        '200': {$ref: '#/components/responses/Component'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putComponent
      tags: [Components]
      summary: Create or replace a component
      description: The applications that use it follow the change.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Component'}
      responses:
        '200': {$ref: '#/components/responses/Component'}
        '201': {$ref: '#/components/responses/Component'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchComponent
      tags: [Components]
      summary: Change part of a component
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Component'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteComponent
      tags: [Components]
      summary: Delete a component
      description: >-
        Answers 409 `Conflict` while a group or an application uses it, with or without `force`.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/groups:
    get:
      operationId: listAllGroups
      tags: [Groups]
      summary: List the groups of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
      responses:
        '200': {$ref: '#/components/responses/GroupList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/groups:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listGroups
      tags: [Groups]
      summary: List the groups of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
      responses:
        '200': {$ref: '#/components/responses/GroupList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createGroup
      tags: [Groups]
      summary: Define a group
      description: >-
        Answers 409 `AlreadyExists` if the name is taken.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/Group'}
      responses:
        '201': {$ref: '#/components/responses/Group'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/groups/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getGroup
      tags: [Groups]
      summary: Read a group
      responses:
        '200': {$ref: '#/components/responses/Group'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putGroup
      tags: [Groups]
      summary: Create or replace a group
      description: The applications that use it follow the change.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Group'}
      responses:
        '200': {$ref: '#/components/responses/Group'}
        '201': {$ref: '#/components/responses/Group'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchGroup
      tags: [Groups]
      summary: Change part of a group
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Group'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteGroup
      tags: [Groups]
      summary: Delete a group
      description: >-
        Answers 409 `Conflict` while a group or an application uses it, with or without `force`.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/applications:
    get:
      operationId: listAllApplications
      tags: [Applications]
      summary: List the applications of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/applicationPhase'
      responses:
        '200': {$ref: '#/components/responses/ApplicationList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/applications:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listApplications
      tags: [Applications]
      summary: List the applications of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/applicationPhase'
      responses:
        '200': {$ref: '#/components/responses/ApplicationList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createApplication
      tags: [Applications]
      summary: Deploy an application
      description: >-
        Answers 409 `AlreadyExists` if the name is taken. It is admitted whole or not at all: if one part does not fit, the
        answer is 409 `NoRoom`, and nothing is stored.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/Application'}
      responses:
        '201': {$ref: '#/components/responses/Application'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/applications/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getApplication
      tags: [Applications]
      summary: Read an application
      responses:
        '200': {$ref: '#/components/responses/Application'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putApplication
      tags: [Applications]
      summary: Create or replace an application
      description: A change reaches its parts in their order. Follow `status.updating`.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Application'}
      responses:
        '200': {$ref: '#/components/responses/Application'}
        '201': {$ref: '#/components/responses/Application'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchApplication
      tags: [Applications]
      summary: Change part of an application
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Application'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteApplication
      tags: [Applications]
      summary: Delete an application, after its parts have stopped
      description: >-
        Answers 202 while they stop, in the reverse of their order. With `force` all stop at once, and the answer is 204.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '202': {$ref: '#/components/responses/Application'}
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/applications/{name}/rotate-key:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: rotateApplicationKey
      tags: [Applications]
      summary: Give an application a new key
      description: >-
        The old key is refused at once. Instances get the new one in a rollout, in their order. No reply has either.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Application'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/secrets:
    get:
      operationId: listAllSecrets
      tags: [Secrets]
      summary: List the secrets of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
      responses:
        '200': {$ref: '#/components/responses/SecretList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/secrets:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listSecrets
      tags: [Secrets]
      summary: List the secrets of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
      responses:
        '200': {$ref: '#/components/responses/SecretList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createSecret
      tags: [Secrets]
      summary: Store a secret
      description: >-
        Answers 409 `AlreadyExists` if the name is taken.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/Secret'}
      responses:
        '201': {$ref: '#/components/responses/Secret'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/secrets/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getSecret
      tags: [Secrets]
      summary: Read a secret
      responses:
        '200': {$ref: '#/components/responses/Secret'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putSecret
      tags: [Secrets]
      summary: Create or replace a secret
      description: >-
        Without `data` it keeps its values. With `data` it has those keys and no others. The workloads that use a value
        which changes are rolled.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Secret'}
      responses:
        '200': {$ref: '#/components/responses/Secret'}
        '201': {$ref: '#/components/responses/Secret'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchSecret
      tags: [Secrets]
      summary: Change part of a secret
      description: Keys that are left out keep their values, and `null` removes one.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Secret'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteSecret
      tags: [Secrets]
      summary: Delete a secret
      description: >-
        Answers 409 `Conflict` while a workload uses it, with or without `force`.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/volumes:
    get:
      operationId: listAllVolumes
      tags: [Volumes]
      summary: List the volumes of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/volumePhase'
      responses:
        '200': {$ref: '#/components/responses/VolumeList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/volumes:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listVolumes
      tags: [Volumes]
      summary: List the volumes of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/volumePhase'
      responses:
        '200': {$ref: '#/components/responses/VolumeList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/volumes/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getVolume
      tags: [Volumes]
      summary: Read a volume
      responses:
        '200': {$ref: '#/components/responses/Volume'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putVolume
      tags: [Volumes]
      summary: Replace a volume's labels and annotations
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Volume'}
      responses:
        '200': {$ref: '#/components/responses/Volume'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchVolume
      tags: [Volumes]
      summary: Change a volume's labels or annotations
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Volume'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteVolume
      tags: [Volumes]
      summary: Delete a volume and its data
      description: >-
        Answers 202 until its cluster has erased the data, and 409 `Conflict` while an instance uses it. With `force`, only
        the record goes, and the data are left behind.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '202': {$ref: '#/components/responses/Volume'}
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/providerconfigs:
    get:
      operationId: listAllProviderConfigs
      tags: [ProviderConfigs]
      summary: List the provider configs of all namespaces
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
      responses:
        '200': {$ref: '#/components/responses/ProviderConfigList'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/providerconfigs:
    parameters:
      - $ref: '#/components/parameters/namespace'
    get:
      operationId: listProviderConfigs
      tags: [ProviderConfigs]
      summary: List the provider configs of a namespace
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
      responses:
        '200': {$ref: '#/components/responses/ProviderConfigList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createProviderConfig
      tags: [ProviderConfigs]
      summary: Store credentials
      description: >-
        Answers 409 `AlreadyExists` if the name is taken.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/ProviderConfig'}
      responses:
        '201': {$ref: '#/components/responses/ProviderConfig'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{namespace}/providerconfigs/{name}:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    get:
      operationId: getProviderConfig
      tags: [ProviderConfigs]
      summary: Read a provider config
      responses:
        '200': {$ref: '#/components/responses/ProviderConfig'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putProviderConfig
      tags: [ProviderConfigs]
      summary: Create or replace a provider config
      description: Secrets that are left out keep their values.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/ProviderConfig'}
      responses:
        '200': {$ref: '#/components/responses/ProviderConfig'}
        '201': {$ref: '#/components/responses/ProviderConfig'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchProviderConfig
      tags: [ProviderConfigs]
      summary: Change part of a provider config
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/ProviderConfig'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteProviderConfig
      tags: [ProviderConfigs]
      summary: Delete a provider config
      description: >-
        Answers 409 `Conflict` while a cluster names it, with or without `force`.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/schedulers:
    get:
      operationId: listSchedulers
      tags: [Schedulers]
      summary: List the schedulers
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/schedulerPhase'
      responses:
        '200': {$ref: '#/components/responses/SchedulerList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createScheduler
      tags: [Schedulers]
      summary: Add a scheduler, which takes a share of the clusters
      description: >-
        Answers 409 `AlreadyExists` if the name is taken.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/Scheduler'}
      responses:
        '201': {$ref: '#/components/responses/Scheduler'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/schedulers/{name}:
    parameters:
      - $ref: '#/components/parameters/name'
    get:
      operationId: getScheduler
      tags: [Schedulers]
      summary: Read a scheduler
      responses:
        '200': {$ref: '#/components/responses/Scheduler'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putScheduler
      tags: [Schedulers]
      summary: Create or replace a scheduler
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Scheduler'}
      responses:
        '200': {$ref: '#/components/responses/Scheduler'}
        '201': {$ref: '#/components/responses/Scheduler'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchScheduler
      tags: [Schedulers]
      summary: Change part of a scheduler
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Scheduler'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteScheduler
      tags: [Schedulers]
      summary: Remove a scheduler; the others take its clusters
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tokens:
    get:
      operationId: listTokens
      tags: [Tokens]
      summary: List the tokens
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/tokenPhase'
      responses:
        '200':
          description: One page, by name.
          content:
            application/json: {schema: {$ref: '#/components/schemas/TokenList'}}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createToken
      tags: [Tokens]
      summary: Make a token
      description: >-
        This is the only reply with the secret, so a repeat with the same `Idempotency-Key` answers 409 `AlreadyExists`, as a
        name that is taken does. A token expires no later than the one that made it.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/Token'}}
          application/yaml: {schema: {$ref: '#/components/schemas/Token'}}
      responses:
        '201':
          description: The token and its secret.
          content:
            application/json: {schema: {$ref: '#/components/schemas/IssuedToken'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tokens/{name}:
    parameters:
      - $ref: '#/components/parameters/name'
    get:
      operationId: getToken
      tags: [Tokens]
      summary: Read a token, without its secret
      responses:
        '200': {$ref: '#/components/responses/Token'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteToken
      tags: [Tokens]
      summary: End a token and free its name
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tokens/{name}/revoke:
    parameters:
      - $ref: '#/components/parameters/name'
    post:
      operationId: revokeToken
      tags: [Tokens]
      summary: End a token and keep its record
      description: Its open streams end too. It cannot be undone.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      responses:
        '200': {$ref: '#/components/responses/Token'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/tls:
    get:
      operationId: getTls
      tags: [Tokens]
      summary: Show Muster's certificate authority, and where agents join
      responses:
        '200':
          description: The authority is made if there is none yet.
          content:
            application/json: {schema: {$ref: '#/components/schemas/TlsFacts'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/whoami:
    get:
      operationId: whoami
      tags: [Tokens]
      summary: Show the caller's own token
      responses:
        '200':
          description: Its name and rights.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Bearer'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces:
    get:
      operationId: listNamespaces
      tags: [Namespaces]
      summary: List the namespaces that have a resource
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/selector'
        - $ref: '#/components/parameters/namespacePhase'
      responses:
        '200': {$ref: '#/components/responses/NamespaceList'}
        default: {$ref: '#/components/responses/Problem'}
    post:
      operationId: createNamespace
      tags: [Namespaces]
      summary: Set limits for a namespace
      description: >-
        Answers 409 `AlreadyExists` if the name is taken.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/Namespace'}
      responses:
        '201': {$ref: '#/components/responses/Namespace'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/namespaces/{name}:
    parameters:
      - $ref: '#/components/parameters/name'
    get:
      operationId: getNamespace
      tags: [Namespaces]
      summary: Read a namespace
      responses:
        '200': {$ref: '#/components/responses/Namespace'}
        default: {$ref: '#/components/responses/Problem'}
    put:
      operationId: putNamespace
      tags: [Namespaces]
      summary: Create or replace a namespace
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/Namespace'}
      responses:
        '200': {$ref: '#/components/responses/Namespace'}
        '201': {$ref: '#/components/responses/Namespace'}
        default: {$ref: '#/components/responses/Problem'}
    patch:
      operationId: patchNamespace
      tags: [Namespaces]
      summary: Change part of a namespace
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
      requestBody: {$ref: '#/components/requestBodies/MergePatch'}
      responses:
        '200': {$ref: '#/components/responses/Namespace'}
        default: {$ref: '#/components/responses/Problem'}
    delete:
      operationId: deleteNamespace
      tags: [Namespaces]
      summary: Remove a namespace's limits; what is in it stays
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/ifMatch'
        - $ref: '#/components/parameters/force'
      responses:
        '204': {$ref: '#/components/responses/Gone'}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/apply:
    post:
      operationId: apply
      tags: [Fleet]
      summary: Create or replace many resources
      description: >-
        Nothing is stored if any document is invalid. Otherwise each is PUT, in dependency order. Centaurus
        cluster profiles, `globalscheduler.com/v1` documents and Orka workloads are read too.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
        - $ref: '#/components/parameters/owner'
        - $ref: '#/components/parameters/prune'
        - $ref: '#/components/parameters/pruneClusters'
        - $ref: '#/components/parameters/allowEmpty'
        - $ref: '#/components/parameters/takeOver'
      requestBody: {$ref: '#/components/requestBodies/Documents'}
      responses:
        '200':
          description: Every document was taken.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Applied'}}
        '409':
          description: At least one document was refused. The others were taken.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Applied'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/plan:
    post:
      operationId: plan
      tags: [Fleet]
      summary: Show what an apply would change and place
      description: >-
        It changes nothing. Answers 400 if any document is invalid, and 200 even if some would be refused.
      parameters:
        - $ref: '#/components/parameters/owner'
        - $ref: '#/components/parameters/prune'
        - $ref: '#/components/parameters/pruneClusters'
        - $ref: '#/components/parameters/allowEmpty'
        - $ref: '#/components/parameters/takeOver'
      requestBody: {$ref: '#/components/requestBodies/Documents'}
      responses:
        '200':
          description: What an apply would do now.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Plan'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/what-if:
    post:
      operationId: whatIf
      tags: [Fleet]
      summary: Show what a loss, a drain or a change would do
      description: >-
        It runs the real decisions on a copy of the fleet, and changes nothing. Answers 400 if a value matches no cluster.
      parameters:
        - $ref: '#/components/parameters/listLimit'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/WhatIf'}}
      responses:
        '200':
          description: What would follow, survivable or not.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Impact'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/what-if/each:
    post:
      operationId: whatIfEach
      tags: [Fleet]
      summary: Try every single loss, and rank them
      description: >-
        What the body supposes holds beside each loss, and may be nothing. It can take minutes on a large fleet.
      parameters:
        - name: by
          in: query
          required: true
          description: One of cluster, region, zone, operator, country and provider, or `label:NAME`.
          schema: {type: string, example: region}
        - $ref: '#/components/parameters/listLimit'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/WhatIf'}}
      responses:
        '200':
          description: The losses, survivable or not.
          content:
            application/json: {schema: {$ref: '#/components/schemas/LossRanking'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/events:
    get:
      operationId: listEvents
      tags: [Events]
      summary: Read the history
      description: >-
        Gives the first events after `after`, or without it the latest ones. Answers 410 `RevisionGone` when
        those events are no longer kept.
      parameters:
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/eventKind'
        - $ref: '#/components/parameters/eventNamespace'
        - $ref: '#/components/parameters/eventName'
      responses:
        '200':
          description: Events, oldest first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/EventList'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/events/stream:
    get:
      operationId: streamEvents
      tags: [Events]
      summary: Follow the events live
      description: >-
        Starts after `Last-Event-ID`, else after `after`, else now. Answers 410 `RevisionGone` when those events
        are no longer kept. A reader that stops reading is disconnected, and can resume.
      parameters:
        - $ref: '#/components/parameters/after'
        - $ref: '#/components/parameters/streamLimit'
        - $ref: '#/components/parameters/eventKind'
        - $ref: '#/components/parameters/eventNamespace'
        - $ref: '#/components/parameters/eventName'
        - $ref: '#/components/parameters/lastEventId'
      responses:
        '200':
          description: Server-sent events. Each has its revision as `id`, and an `Event` as `data`.
          content:
            text/event-stream: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/summary:
    get:
      operationId: getSummary
      tags: [Fleet]
      summary: Count the resources by phase
      responses:
        '200':
          description: The counts.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Summary'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/members:
    get:
      operationId: listMembers
      tags: [Fleet]
      summary: List the members of a clustered control plane
      description: Those that the database has heard from within their lease. A server that runs alone has none.
      responses:
        '200':
          description: The members, by name.
          content:
            application/json: {schema: {$ref: '#/components/schemas/MemberList'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/backup:
    get:
      operationId: getBackup
      tags: [Fleet]
      summary: Download a backup
      description: >-
        All that is stored, as of one moment, for `muster restore`. Writes go on meanwhile. Secrets stay encrypted, and
        their key is not in it. A failure after the first byte ends the connection before the last chunk, and so does a
        reader that stops reading. Answers 429 while two other backups are being made.
      responses:
        '200':
          description: The backup file. It ends with the SHA-256 of all its other bytes.
          content:
            application/octet-stream: {schema: {type: string, format: binary}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/audit:
    get:
      operationId: listAudit
      tags: [Fleet]
      summary: Read the audit trail
      description: >-
        Who changed what and when, and what was refused. An administrator of some namespaces gets only the records of those.
        Go on until a page has no `next`, because one with a filter can be short or empty.
      parameters:
        - $ref: '#/components/parameters/limit'
        - $ref: '#/components/parameters/cursor'
        - $ref: '#/components/parameters/eventKind'
        - $ref: '#/components/parameters/eventNamespace'
        - $ref: '#/components/parameters/eventName'
        - {name: actor, in: query, description: Only of the token with this name., schema: {type: string}}
        - {name: address, in: query, description: Only from this IP address., schema: {type: string}}
        - {name: way, in: query, description: Only by this way in., schema: {$ref: '#/components/schemas/AuditWay'}}
        - {name: operation, in: query, description: Only this operation., schema: {type: string}}
        - {name: outcome, in: query, description: Only this outcome., schema: {$ref: '#/components/schemas/AuditOutcome'}}
        - {name: since, in: query, description: Only from this time on., schema: {type: string, format: date-time}}
        - {name: until, in: query, description: Only before this time., schema: {type: string, format: date-time}}
      responses:
        '200':
          description: Records, newest first.
          content:
            application/json: {schema: {$ref: '#/components/schemas/AuditList'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/encryption-key/rotate:
    post:
      operationId: rotateEncryptionKey
      tags: [Server]
      summary: Encrypt all stored secrets with a new key
      description: >-
        Every running server adds the key to its `encryption.key`, and then one transaction switches to it. Answers 409
        if one of them cannot, and the old key then stays in use. A repeat rotates the key again.
      responses:
        '200':
          description: The new key is in use.
          content:
            application/json: {schema: {$ref: '#/components/schemas/KeyRotation'}}
        default: {$ref: '#/components/responses/Problem'}
  /api/v1/failover/resume:
    post:
      operationId: resumeFailover
      tags: [Fleet]
      summary: End a hold on failover
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: Failover is not held.}
        default: {$ref: '#/components/responses/Problem'}
  /metadata/v1/{id}/{alias}:
    parameters:
      - $ref: '#/components/parameters/applicationId'
      - $ref: '#/components/parameters/alias'
    get:
      operationId: getBriefing
      tags: [MetadataService]
      security:
        - applicationKey: []
      summary: Read a part's payload, and the addresses and values of those before it
      description: >-
        With `after`, the answer waits until the briefing has another version. After `wait` seconds it is given unchanged.
      parameters:
        - {name: after, in: query, description: The `version` that the caller has., schema: {type: string}}
        - name: wait
          in: query
          description: The most seconds to wait. Without `after`, nothing is waited for.
          schema: {type: integer, minimum: 0, maximum: 300, default: 30}
      responses:
        '200':
          description: The briefing as it now is.
          content:
            application/json: {schema: {$ref: '#/components/schemas/Briefing'}}
        default: {$ref: '#/components/responses/Problem'}
  /metadata/v1/{id}/{alias}/values:
    parameters:
      - $ref: '#/components/parameters/applicationId'
      - $ref: '#/components/parameters/alias'
    put:
      operationId: publishValues
      tags: [MetadataService]
      security:
        - applicationKey: []
      summary: Publish values for the parts that come after this one
      parameters:
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/PublishedValues'}}
          application/yaml: {schema: {$ref: '#/components/schemas/PublishedValues'}}
      responses:
        '204': {$ref: '#/components/responses/Taken'}
        default: {$ref: '#/components/responses/Problem'}
  /metadata/v1/{id}/{alias}/metrics:
    parameters:
      - $ref: '#/components/parameters/applicationId'
      - $ref: '#/components/parameters/alias'
    post:
      operationId: pushPartMetrics
      tags: [MetadataService]
      security:
        - applicationKey: []
      summary: Say what one instance of this part bears, for the autoscaler
      description: The body needs `instance`.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/PushedMetrics'}}
          application/yaml: {schema: {$ref: '#/components/schemas/PushedMetrics'}}
      responses:
        '204': {$ref: '#/components/responses/Taken'}
        default: {$ref: '#/components/responses/Problem'}
  /metadata/v1/namespaces/{namespace}/instances/{name}/metrics:
    parameters:
      - $ref: '#/components/parameters/namespace'
      - $ref: '#/components/parameters/name'
    post:
      operationId: pushOwnMetrics
      tags: [MetadataService]
      security:
        - instanceKey: []
      summary: Say what this instance of a plain workload bears, for the autoscaler
      description: The instance finds this URL in `MUSTER_METRICS_URL`.
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/PushedMetrics'}}
          application/yaml: {schema: {$ref: '#/components/schemas/PushedMetrics'}}
      responses:
        '204': {$ref: '#/components/responses/Taken'}
        default: {$ref: '#/components/responses/Problem'}
  /v0/workloads:
    get:
      operationId: listOrkaWorkloads
      tags: [Orka]
      summary: List the container workloads
      responses:
        '200':
          description: "All of them, by name."
          content:
            application/json: {schema: {type: array, items: {$ref: '#/components/schemas/OrkaWorkload'}}}
        default: {$ref: '#/components/responses/OrkaError'}
    post:
      operationId: createOrkaWorkload
      tags: [Orka]
      summary: Create a workload with no instances
      description: >-
        Answers 400 if it is invalid, and 409 if the name is taken.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody:
        required: true
        content:
          application/json: {schema: {$ref: '#/components/schemas/OrkaWorkload'}}
          application/yaml: {schema: {$ref: '#/components/schemas/OrkaWorkload'}}
      responses:
        '201': {$ref: '#/components/responses/OrkaWorkload'}
        default: {$ref: '#/components/responses/OrkaError'}
  /v0/workloads/{id}:
    parameters:
      - $ref: '#/components/parameters/id'
    get:
      operationId: getOrkaWorkload
      tags: [Orka]
      summary: Read a workload
      responses:
        '200': {$ref: '#/components/responses/OrkaWorkload'}
        default: {$ref: '#/components/responses/OrkaError'}
    delete:
      operationId: deleteOrkaWorkload
      tags: [Orka]
      summary: Delete a workload, and stop its instances
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: It is no longer shown here. Its name is free once its instances have stopped.}
        default: {$ref: '#/components/responses/OrkaError'}
  /v0/instances:
    get:
      operationId: listOrkaInstances
      tags: [Orka]
      summary: List the ids of the instances
      responses:
        '200':
          description: "All of them, in order."
          content:
            application/json: {schema: {type: array, items: {type: string}}}
        default: {$ref: '#/components/responses/OrkaError'}
    post:
      operationId: createOrkaInstance
      tags: [Orka]
      summary: Start one more instance of a workload
      description: >-
        Answers 400 with the scheduler's reason if it cannot be placed, and nothing is stored.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      requestBody: {$ref: '#/components/requestBodies/OrkaInstance'}
      responses:
        '201': {$ref: '#/components/responses/OrkaInstance'}
        '202':
          description: "The workload, which has `placement.whenFull` `wait` and now waits for room."
          content:
            application/json: {schema: {$ref: '#/components/schemas/OrkaWorkload'}}
        default: {$ref: '#/components/responses/OrkaError'}
  /v0/instances/{id}:
    parameters:
      - $ref: '#/components/parameters/id'
    get:
      operationId: getOrkaInstance
      tags: [Orka]
      summary: Read an instance
      responses:
        '200': {$ref: '#/components/responses/OrkaInstance'}
        default: {$ref: '#/components/responses/OrkaError'}
    delete:
      operationId: deleteOrkaInstance
      tags: [Orka]
      summary: Stop an instance, which is not replaced
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: It is `Stopping` until its cluster confirms the stop.}
        default: {$ref: '#/components/responses/OrkaError'}
  /v0/instances/{id}/force:
    parameters:
      - $ref: '#/components/parameters/id'
    delete:
      operationId: forceDeleteOrkaInstance
      tags: [Orka]
      summary: Stop an instance, and forget it if its cluster cannot be asked
      description: >-
        It may then still be running.
      parameters:
        - $ref: '#/components/parameters/dryRun'
        - $ref: '#/components/parameters/idempotencyKey'
      responses:
        '204': {description: It is gone or `Stopping`.}
        default: {$ref: '#/components/responses/OrkaError'}
  /healthz:
    get:
      operationId: getHealth
      tags: [Server]
      summary: Check that the process answers
      security: []
      responses:
        '200':
          description: It does.
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /readyz:
    get:
      operationId: getReadiness
      tags: [Server]
      summary: Check that reads and writes are taken
      security: []
      responses:
        '200':
          description: They are. Otherwise the answer is 503.
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /metrics:
    get:
      operationId: getMetrics
      tags: [Server]
      summary: Read the metrics
      responses:
        '200':
          description: The Prometheus text format.
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /openapi.yaml:
    get:
      operationId: getContract
      tags: [Server]
      summary: Read this document
      security: []
      responses:
        '200':
          description: This document.
          content:
            application/yaml: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /docs:
    get:
      operationId: getDocs
      tags: [Server]
      summary: Browse this document
      security: []
      responses:
        '200':
          description: A web page.
          content:
            text/html: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /docs/{file}:
    get:
      operationId: getDocsFile
      tags: [Server]
      summary: Read a script or style sheet of that page
      security: []
      parameters:
        - {name: file, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The file.
          content:
            text/plain: {schema: {type: string}}
        default: {$ref: '#/components/responses/Problem'}
  /:
    get:
      operationId: getConsole
      tags: [Server]
      summary: Open the web console
      security: []
      responses:
        '200':
          description: A web page.
          content:
            text/html: {schema: {type: string}}
        '304': {description: It still has the `ETag` that `If-None-Match` names.}
        default: {$ref: '#/components/responses/Problem'}
  /console/{file}:
    get:
      operationId: getConsoleFile
      tags: [Server]
      summary: Read a file of the console
      security: []
      parameters:
        - {name: file, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The file.
          content:
            text/plain: {schema: {type: string}}
        '304': {description: It still has the `ETag` that `If-None-Match` names.}
        default: {$ref: '#/components/responses/Problem'}
  /console/{folder}/{file}:
    get:
      operationId: getConsoleFolderFile
      tags: [Server]
      summary: Read a file in a folder of the console
      security: []
      parameters:
        - {name: folder, in: path, required: true, schema: {type: string}}
        - {name: file, in: path, required: true, schema: {type: string}}
      responses:
        '200':
          description: The file.
          content:
            text/plain: {schema: {type: string}}
        '304': {description: It still has the `ETag` that `If-None-Match` names.}
        default: {$ref: '#/components/responses/Problem'}

components:
  securitySchemes:
    bearer:
      type: http
      scheme: bearer
      description: >-
        The administrator's token is in `admin.token`, in the server's data directory, and `createToken` makes others. One
        whose role or namespaces do not allow a request gets 403 `Forbidden`. Lists, events and the summary show only the
        token's namespaces.
    instanceKey:
      type: http
      scheme: bearer
      description: >-
        An instance of a workload that scales on pushed metrics finds it in `MUSTER_METRICS_KEY`. It takes that instance's
        metrics, and nothing else. A wrong key and an unknown instance get the same 401.
    applicationKey:
      type: http
      scheme: bearer
      description: >-
        An instance finds it in `MUSTER_APPLICATION_KEY`. It opens the metadata service for its own application, and nothing
        else. A wrong key and an unknown id get the same 401.

  parameters:
    namespace: {name: namespace, in: path, required: true, schema: {$ref: '#/components/schemas/Name'}}
    name: {name: name, in: path, required: true, schema: {$ref: '#/components/schemas/Name'}}
    id: {name: id, in: path, required: true, schema: {$ref: '#/components/schemas/Name'}}
    applicationId: {name: id, in: path, required: true, description: "`MUSTER_APPLICATION_ID`: the application's uid.", schema: {type: string}}
    alias: {name: alias, in: path, required: true, description: "`MUSTER_ALIAS`: the part's id.", schema: {$ref: '#/components/schemas/Name'}}
    limit:
      name: limit
      in: query
      description: The most items on the page.
      schema: {type: integer, minimum: 1, maximum: 5000, default: 500}
    listLimit:
      name: limit
      in: query
      description: The most entries in each list of the answer.
      schema: {type: integer, minimum: 1, maximum: 10000, default: 200}
    cursor:
      name: cursor
      in: query
      description: The `next` of the page before. Go on until a page has none, because a page with a selector can be short or empty.
      schema: {type: string}
    selector:
      name: selector
      in: query
      description: Tests of labels that must all pass, as in `tier=edge,env!=test,zone in (a,b),gpu,!spot`.
      schema: {type: string}
    clusterPhase: {name: phase, in: query, description: Only this phase., schema: {$ref: '#/components/schemas/ClusterPhase'}}
    workloadPhase: {name: phase, in: query, description: Only this phase., schema: {$ref: '#/components/schemas/WorkloadPhase'}}
    instancePhase: {name: phase, in: query, description: Only this phase., schema: {$ref: '#/components/schemas/InstancePhase'}}
    applicationPhase: {name: phase, in: query, description: Only this phase., schema: {$ref: '#/components/schemas/PartPhase'}}
    volumePhase: {name: phase, in: query, description: Only this phase., schema: {$ref: '#/components/schemas/VolumePhase'}}
    schedulerPhase: {name: phase, in: query, description: Only this phase., schema: {$ref: '#/components/schemas/SchedulerPhase'}}
    tokenPhase: {name: phase, in: query, description: Only this phase., schema: {$ref: '#/components/schemas/TokenPhase'}}
    namespacePhase: {name: phase, in: query, description: Only this phase., schema: {$ref: '#/components/schemas/NamespacePhase'}}
    workload: {name: workload, in: query, description: Only of this workload., schema: {$ref: '#/components/schemas/Name'}}
    cluster: {name: cluster, in: query, description: Only on this cluster., schema: {$ref: '#/components/schemas/Name'}}
    lines:
      name: lines
      in: query
      description: How many of the last lines.
      schema: {type: integer, minimum: 1, maximum: 10000, default: 200}
    after:
      name: after
      in: query
      description: Only events with a higher revision.
      schema: {type: integer, format: int64, minimum: 0}
    streamLimit:
      name: limit
      in: query
      description: End the stream after this many events.
      schema: {type: integer, minimum: 1}
    eventKind: {name: kind, in: query, description: Only about this kind., schema: {$ref: '#/components/schemas/Kind'}}
    eventNamespace: {name: namespace, in: query, description: Only in this namespace., schema: {$ref: '#/components/schemas/Name'}}
    eventName: {name: name, in: query, description: Only about this name., schema: {$ref: '#/components/schemas/Name'}}
    lastEventId:
      name: Last-Event-ID
      in: header
      description: The `id` of the last event that was read.
      schema: {type: string}
    dryRun:
      name: dryRun
      in: query
      description: Answer as usual, and store nothing.
      schema: {type: boolean, default: false}
    force:
      name: force
      in: query
      description: Do not wait for instances to confirm their stop. They may then still be running.
      schema: {type: boolean, default: false}
    port: {name: port, in: query, description: Only the port of this name., schema: {$ref: '#/components/schemas/Name'}}
    expose: {name: expose, in: query, description: Only ports that are exposed like this., schema: {type: string, enum: [cluster, public]}}
    endpointFormat:
      name: format
      in: query
      description: "`prometheus` gives the form of Prometheus's HTTP service discovery."
      schema: {type: string, enum: [list, prometheus], default: list}
    owner:
      name: owner
      in: query
      description: >-
        Set as the label `muster/owner` of each resource. One that has another owner is refused. Without it, each keeps the
        owner that it has.
      schema: {$ref: '#/components/schemas/Name'}
    prune:
      name: prune
      in: query
      description: Once every document is taken, delete the owner's other resources, wherever the token may. Needs `owner`.
      schema: {type: boolean, default: false}
    pruneClusters:
      name: pruneClusters
      in: query
      description: Prune clusters too. Needs `prune`.
      schema: {type: boolean, default: false}
    allowEmpty:
      name: allowEmpty
      in: query
      description: Prune even though there are no documents. Needs `prune`.
      schema: {type: boolean, default: false}
    takeOver:
      name: force
      in: query
      description: Take resources over from another owner. Needs `owner`.
      schema: {type: boolean, default: false}
    idempotencyKey:
      name: Idempotency-Key
      in: header
      description: >-
        For a day, a repeat of the request with this key takes no further effect. Another request with the key
        answers 422 `IdempotencyKeyReused`.
      schema: {type: string, minLength: 1, maxLength: 255}
    ifMatch:
      name: If-Match
      in: header
      description: An `ETag`, a list of them, or `*`. Answers 412 `PreconditionFailed` unless the resource matches.
      schema: {type: string}

  headers:
    ETag: {description: Follows `metadata.uid` and `metadata.generation`., schema: {type: string}}
    Location: {description: "The resource's path, in a 201 or 202.", schema: {type: string}}
    Warning: {description: '`299 - "text"` for each warning. The text is percent-encoded.', schema: {type: string}}
    Retry-After: {description: "Seconds to wait, in a 429 or 503.", schema: {type: integer}}

  requestBodies:
    Cluster:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Cluster'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Cluster'}}
    ProviderConfig:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/ProviderConfig'}}
        application/yaml: {schema: {$ref: '#/components/schemas/ProviderConfig'}}
    Secret:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Secret'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Secret'}}
    Volume:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Volume'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Volume'}}
    Workload:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Workload'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Workload'}}
    Instance:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Instance'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Instance'}}
    Scheduler:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Scheduler'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Scheduler'}}
    Namespace:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Namespace'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Namespace'}}
    Component:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Component'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Component'}}
    Group:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Group'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Group'}}
    Application:
      required: true
      description: At most 1 MiB. What the server owns, such as `status`, is ignored.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Application'}}
        application/yaml: {schema: {$ref: '#/components/schemas/Application'}}
    Documents:
      required: true
      description: YAML or JSON documents, at most 64 MiB. Errors in a multipart body name their file.
      content:
        application/yaml: {schema: {type: string}}
        application/json: {schema: {type: string}}
        multipart/form-data:
          schema:
            type: object
            # With "properties" here, openapi-generator imports a model that it does not make.
            description: One part named `file` for each file, with its `filename`.
    OrkaInstance:
      required: true
      content:
        application/json: {schema: {$ref: '#/components/schemas/OrkaInstanceRequest'}}
        application/yaml: {schema: {$ref: '#/components/schemas/OrkaInstanceRequest'}}
    MergePatch:
      required: true
      description: A JSON merge patch (RFC 7396) of at most 1 MiB. `null` removes a field, and a list is replaced whole.
      content:
        application/merge-patch+json: {schema: {type: object}}
        application/json: {schema: {type: object}}

  responses:
    Cluster:
      description: The cluster as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Cluster'}}
    ClusterList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/ClusterList'}}
    ProviderConfig:
      description: The provider config as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/ProviderConfig'}}
    ProviderConfigList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/ProviderConfigList'}}
    Secret:
      description: The secret as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Secret'}}
    SecretList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/SecretList'}}
    Volume:
      description: The volume as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Volume'}}
    VolumeList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/VolumeList'}}
    Workload:
      description: The workload as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Workload'}}
    WorkloadList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/WorkloadList'}}
    Instance:
      description: The instance as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Instance'}}
    InstanceList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/InstanceList'}}
    Scheduler:
      description: The scheduler as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Scheduler'}}
    Token:
      description: The token as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Token'}}
    SchedulerList:
      description: One page, by name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/SchedulerList'}}
    Namespace:
      description: The namespace as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Namespace'}}
    NamespaceList:
      description: One page, by name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/NamespaceList'}}
    Component:
      description: The component as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Component'}}
    ComponentList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/ComponentList'}}
    Group:
      description: The group as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Group'}}
    GroupList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/GroupList'}}
    Application:
      description: The application as it now is.
      headers:
        ETag: {$ref: '#/components/headers/ETag'}
        Location: {$ref: '#/components/headers/Location'}
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/Application'}}
    ApplicationList:
      description: One page, by namespace and name.
      content:
        application/json: {schema: {$ref: '#/components/schemas/ApplicationList'}}
    Endpoints:
      description: An `EndpointList`, or with `format=prometheus` a list of `TargetGroup`.
      content:
        application/json:
          schema:
            oneOf:
              - $ref: '#/components/schemas/EndpointList'
              - {type: array, items: {$ref: '#/components/schemas/TargetGroup'}}
    Explanation:
      description: The reasons, on the fleet as it is now.
      content:
        application/json: {schema: {$ref: '#/components/schemas/Explanation'}}
    CloudLeftovers:
      description: What was found.
      content:
        application/json: {schema: {$ref: '#/components/schemas/CloudLeftovers'}}
    OrkaWorkload:
      description: The workload.
      headers:
        Warning: {$ref: '#/components/headers/Warning'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/OrkaWorkload'}}
    OrkaInstance:
      description: The instance as it now is.
      content:
        application/json: {schema: {$ref: '#/components/schemas/OrkaInstance'}}
    OrkaError:
      description: A refusal or a failure.
      headers:
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/json: {schema: {$ref: '#/components/schemas/OrkaError'}}
    Taken:
      description: It was taken.
      headers:
        Warning: {$ref: '#/components/headers/Warning'}
    Gone:
      description: It is gone.
    Problem:
      description: A refusal or a failure.
      headers:
        Retry-After: {$ref: '#/components/headers/Retry-After'}
      content:
        application/problem+json: {schema: {$ref: '#/components/schemas/Problem'}}

  schemas:
    Name:
      type: string
      description: Letters, digits, `-`, `_` and `.`, but not dots alone.
      maxLength: 128
      pattern: '^\.*[A-Za-z0-9_-][A-Za-z0-9_.-]*$'
    Labels:
      type: object
      description: A key is 1 to 253 letters, digits, `-`, `_`, `.` or `/`. A value may also hold `:`, or be empty.
      additionalProperties: {type: string, maxLength: 253, pattern: '^[A-Za-z0-9_./:-]*$'}
    Cores:
      type: string
      description: Processor cores, such as `2`, `0.5` or `500m`. A request may give a plain number too.
      pattern: '^([0-9]+(\.[0-9]{1,3})?|[0-9]+m)$'
    Size:
      type: string
      description: Bytes, such as `256Mi`, `1.5G` or `1000`. A request may give a plain number too.
      pattern: '^([0-9]+|[0-9]+(\.[0-9]+)?([kMGTPE]|[KMGTPE]i))$'
    Duration:
      type: string
      description: As in Kubernetes, such as `200ms` or `1m30s`. At most a year.
      pattern: '^(0|(([0-9]+\.?[0-9]*|\.[0-9]+)(ms|s|m|h))+)$'
    Count: {type: integer, format: int64, minimum: 0, maximum: 1000000000000}
    Portion:
      description: A number of things, or a percentage of them such as `25%`, which is rounded up.
      anyOf:
        - {type: integer, minimum: 0, maximum: 100000}
        - {type: string, pattern: '^((100|[0-9]{1,2})%|100000|[0-9]{1,5})$'}
    PositivePortion:
      description: A number or a percentage that is more than 0.
      anyOf:
        - {type: integer, minimum: 1, maximum: 100000}
        - {type: string, pattern: '^((100|[1-9][0-9]?)%|100000|[1-9][0-9]{0,4})$'}
    LabelKey: {type: string, maxLength: 253, pattern: '^[A-Za-z0-9_./-]+$'}
    Kind: {type: string, enum: [Namespace, Scheduler, Token, ProviderConfig, Secret, Cluster, Component, Group, Workload, Application, Volume, Instance]}
    Metadata:
      type: object
      description: What every resource has. Name and namespace must agree with the path. Some kinds have no namespace.
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        namespace: {$ref: '#/components/schemas/Name'}
        labels: {$ref: '#/components/schemas/Labels'}
        annotations: {type: object, additionalProperties: {type: string}, description: Free text that Muster does not read.}
        uid: {type: string, readOnly: true, description: A resource made later under the same name has another.}
        generation: {type: integer, format: int64, readOnly: true, description: Counts the changes of the spec.}
        revision: {type: integer, format: int64, readOnly: true, description: The event feed's revision at the last write.}
        createdAt: {type: string, format: date-time, readOnly: true}
    Capacity:
      type: object
      description: Named counters. One that a cluster leaves out is what its provider reports, else none.
      properties:
        cpu: {$ref: '#/components/schemas/Cores'}
        memory: {$ref: '#/components/schemas/Size'}
        eips: {$ref: '#/components/schemas/Count'}
        storage: {type: object, additionalProperties: {$ref: '#/components/schemas/Size'}, description: Size by type.}
        flavors: {type: object, additionalProperties: {$ref: '#/components/schemas/Count'}, description: Count by flavor.}
        devices: {type: object, additionalProperties: {$ref: '#/components/schemas/Count'}, description: Count by device.}

    Cluster:
      type: object
      description: A place that runs instances.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Cluster, pattern: '^Cluster$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/ClusterSpec'}
        status: {$ref: '#/components/schemas/ClusterStatus'}
      example:
        metadata: {name: site-1}
        spec: {provider: external, region: eu-west, capacity: {cpu: '8', memory: 32Gi}}
    ClusterSpec:
      type: object
      description: What an administrator says about a cluster. The provider is `nodes`, `kubernetes`, `proxy`, `openstack`, `vsphere`, `aws`, `external` or `fake`.
      required: [provider]
      properties:
        provider: {$ref: '#/components/schemas/Name'}
        description: {type: string}
        address: {type: string, description: Where a provider that dials reaches it.}
        location: {$ref: '#/components/schemas/Location'}
        region: {type: string}
        zones: {type: array, items: {type: string}}
        operator: {type: string, description: Who runs it.}
        price: {type: number, format: double, minimum: 0, maximum: 1000000000000, description: For one core and hour.}
        capacity: {$ref: '#/components/schemas/Capacity'}
        fake: {$ref: '#/components/schemas/FakeSpec'}
        heartbeat: {$ref: '#/components/schemas/Duration'}
        homeScheduler: {$ref: '#/components/schemas/Name'}
        homeDispatcher: {$ref: '#/components/schemas/Name'}
        sharedWith:
          type: array
          description: Other namespaces that may use it. `*` stands for all.
          items: {type: string, maxLength: 128, pattern: '^(\*|\.*[A-Za-z0-9_-][A-Za-z0-9_.-]*)$'}
        hostAccess:
          type: array
          description: >-
            Those of them that may run processes on its hosts, or pods with its `kubernetes.serviceAccount`. `*` stands for
            all. Taking a namespace out stops such instances at once.
          items: {type: string, maxLength: 128, pattern: '^(\*|\.*[A-Za-z0-9_-][A-Za-z0-9_.-]*)$'}
        taints: {type: array, items: {$ref: '#/components/schemas/Taint'}, description: No two have the same key and effect.}
        providerConfig: {$ref: '#/components/schemas/Name'}
        kubernetes: {$ref: '#/components/schemas/KubernetesSpec'}
        proxy: {$ref: '#/components/schemas/ProxySpec'}
        nodeChoice: {type: string, enum: [roundRobin, firstFit], description: "Default: `firstFit` for a workload that packs, else `roundRobin`."}
        cloud: {$ref: '#/components/schemas/CloudSpec'}
        provision: {$ref: '#/components/schemas/Provision'}
    CloudSpec:
      type: object
      description: Where in a cloud machines are made. A field that its cloud does not have gets a warning.
      properties:
        projectId: {type: string, description: On OpenStack. It outranks that of the credentials.}
        internalNetwork: {type: string, description: "A network, port group or subnet, by name or id."}
        externalNetwork: {type: string, description: Where OpenStack's floating IPs come from.}
        sshKeyName: {type: string, description: A key pair that the cloud has.}
        datastore: {type: string, description: On vSphere.}
        zone: {type: string, description: An availability zone.}
        securityGroups: {type: array, items: {type: string}}
        flavors: {type: object, additionalProperties: {$ref: '#/components/schemas/Capacity'}, description: On vSphere. Each has whole cores and memory.}
    Provision:
      type: object
      description: A Kubernetes cluster for Muster to build. Its ProviderConfig decides the cloud.
      required: [masterFlavor, template]
      properties:
        providerConfig: {$ref: '#/components/schemas/Name'}
        masters: {type: integer, minimum: 1, maximum: 9, default: 1}
        workers: {type: integer, minimum: 0, maximum: 500, default: 1}
        masterFlavor: {type: string, minLength: 1}
        workerFlavor: {type: string, minLength: 1, description: "Left out, the masters'."}
        template: {type: string, minLength: 1, description: The image of every machine.}
        sshUser: {type: string, pattern: '^[a-z_][a-z0-9_.-]{0,31}$'}
        sshKey: {type: string, description: A public key that may sign in as that user.}
        labels: {$ref: '#/components/schemas/Labels'}
        endpoint: {type: string, description: "`HOST:PORT` of the API server. Without it, a public address is reserved."}
        kubernetesVersion: {type: string, default: '1.34'}
        podNetwork: {type: string, default: 10.244.0.0/16}
        networkPlugin: {type: string, description: The URL of a manifest that the first master applies.}
        projectId: {type: string, description: On OpenStack. It outranks that of the credentials.}
        internalNetwork: {type: string, description: "A network, port group or subnet, by name or id."}
        externalNetwork: {type: string, description: Where OpenStack's floating IPs come from.}
        sshKeyName: {type: string, description: A key pair that the cloud has.}
        datastore: {type: string, description: On vSphere.}
        zone: {type: string, description: An availability zone.}
        securityGroups: {type: array, items: {type: string}}
        flavors: {type: object, additionalProperties: {$ref: '#/components/schemas/Capacity'}, description: On vSphere. Each has whole cores and memory.}
    ProvisionStep:
      type: string
      description: What is being done. Nothing is made during `Checking`, and `Dismantling` cannot be called off.
      enum: [Checking, ReservingAddress, CreatingMachines, WaitingForApi, Done, RemovingMachines, Dismantling]
    ProvisionStatus:
      type: object
      description: How far a cluster is built.
      properties:
        cloud: {type: string, description: The provider that makes its machines.}
        step: {$ref: '#/components/schemas/ProvisionStep'}
        progress: {type: string}
        built: {type: boolean, description: Whether its API server has ever answered.}
        publicAddresses: {type: boolean, description: Whether its masters get any.}
        endpoint: {type: string}
        nodes: {type: array, items: {$ref: '#/components/schemas/ProvisionedNode'}}
        failure: {$ref: '#/components/schemas/ProvisionFailure'}
    ProvisionFailure:
      type: object
      description: The cloud's latest refusal, while it stands. The step is tried again.
      properties:
        step: {$ref: '#/components/schemas/ProvisionStep'}
        message: {type: string}
    ProvisionedNode:
      type: object
      description: One machine of a cluster that Muster builds.
      properties:
        uuid: {type: string}
        name: {type: string, description: That of its host and of its Kubernetes node.}
        number: {type: integer, description: Counts masters and workers apart. A replacement keeps it.}
        master: {type: boolean}
        founder: {type: boolean, description: Whether it starts the cluster.}
        phase: {type: string, enum: [Creating, Running, Draining, Evicting, Deleting]}
        address: {type: integer, description: The number of the cluster's public address that leads to it.}
        machineId: {type: string, description: The cloud's own.}
        privateIp: {type: string}
        publicIp: {type: string}
    CloudLeftovers:
      type: object
      description: Machines and addresses that carry this installation's tag, and have no owner.
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/CloudLeftover'}}
        warnings: {type: array, items: {type: string}, description: "One for each cloud that could not be searched, and each thing that stays."}
    CloudLeftover:
      type: object
      description: One machine or address.
      properties:
        provider: {type: string}
        providerConfig: {type: string}
        sort: {type: string, enum: [Machine, Address]}
        id: {type: string}
        name: {type: string, description: "A machine's name, or an address's IP."}
        reason: {type: string}
        removed: {type: boolean}
    CloudLeftoverChoice:
      type: object
      description: Either some ids, or all.
      properties:
        ids: {type: array, items: {type: string}}
        all: {type: boolean}
    KubernetesSpec:
      type: object
      description: Where in a Kubernetes cluster the instances run.
      properties:
        namespace: {type: string, default: muster, pattern: '^[a-z0-9]([a-z0-9-]{0,61}[a-z0-9])?$'}
        serviceAccount: {type: string, pattern: '^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$', description: Of the pods.}
        storageClass: {type: string, pattern: '^[a-z0-9]([a-z0-9.-]{0,251}[a-z0-9])?$', description: "Of new volumes. Left out, the cluster's default."}
        publicService: {type: string, enum: [NodePort, LoadBalancer], default: NodePort, description: The type of the Service for public ports.}
    ProxySpec:
      type: object
      description: About a site behind a proxy.
      required: [certificate]
      properties:
        certificate: {type: string, pattern: '-----BEGIN CERTIFICATE-----', description: "In PEM: the one that the site must show."}
    Taint:
      type: object
      description: Keeps off a cluster the workloads that do not tolerate it. The effect is `noExecute` unless given.
      required: [key]
      properties:
        key: {$ref: '#/components/schemas/LabelKey'}
        value: {type: string}
        effect: {$ref: '#/components/schemas/TaintEffect'}
    TaintEffect:
      type: string
      description: >-
        `noSchedule` keeps new instances off. `noExecute` also moves those that are there. With `preferNoSchedule`, the
        cluster is used only when no other has room.
      enum: [noExecute, noSchedule, preferNoSchedule]
    Location:
      type: object
      description: Where on earth a cluster is. Latitude and longitude come together.
      properties:
        city: {type: string}
        province: {type: string}
        area: {type: string}
        country: {type: string}
        latitude: {type: number, format: double, minimum: -90, maximum: 90}
        longitude: {type: number, format: double, minimum: -180, maximum: 180}
    FakeSpec:
      type: object
      description: How a simulated cluster behaves. Muster finds out by polling. A job succeeds after `runTime`, `1s` unless given.
      properties:
        state: {type: string, enum: [ready, down, unreachable, hung], default: ready}
        nodes: {type: integer, minimum: 1, maximum: 1000, default: 1, description: How many nodes share the capacity.}
        startDelay: {$ref: '#/components/schemas/Duration'}
        failStarts: {type: boolean, default: false, description: Whether every instance crashes at every start.}
        load: {type: number, format: double, minimum: 0, maximum: 1, description: The share of CPU and memory that others use.}
        runTime: {$ref: '#/components/schemas/Duration'}
    ClusterPhase:
      type: string
      description: The first that applies. Only a `Ready` cluster gets new instances.
      enum: [Deleting, Provisioning, Down, Unreachable, Unavailable, Pending, Ready]
    ClusterStatus:
      type: object
      description: What Muster knows of a cluster. Writes ignore it.
      properties:
        phase: {$ref: '#/components/schemas/ClusterPhase'}
        reason: {type: string, description: "Why it is not `Ready`, or what is cordoned."}
        conditions: {type: array, items: {$ref: '#/components/schemas/Condition'}}
        provider: {type: string, description: The one in use. A mapping can make it differ from the spec's.}
        deleting: {type: boolean}
        cordons: {type: array, items: {$ref: '#/components/schemas/Cordon'}}
        drain: {$ref: '#/components/schemas/DrainProgress'}
        delivery: {$ref: '#/components/schemas/Delivery'}
        health: {$ref: '#/components/schemas/Health'}
        room: {$ref: '#/components/schemas/Room'}
        homeScheduler: {type: string, description: Absent while the cluster is detached.}
        homeDispatcher: {type: string}
        allocated: {$ref: '#/components/schemas/Capacity'}
        instances: {type: integer, description: How many instances hold room here.}
        link: {type: string, enum: [Authenticating, Starting, Enabled, NotReady], description: Only for provider `proxy`.}
        twinOf: {type: string, description: "The registration that this same cluster has already, under another name."}
        strays: {type: array, items: {$ref: '#/components/schemas/Stray'}, description: At most 200 at a time.}
        provision: {$ref: '#/components/schemas/ProvisionStatus'}
    Stray:
      type: object
      description: An instance that the cluster runs and Muster has no record of, as after a restore from a backup. The name and the namespace are empty if it is of another namespace than the cluster.
      properties:
        namespace: {type: string}
        name: {type: string}
        uid: {type: string}
        node: {type: string}
        removing: {type: boolean, description: Whether an operator has said to stop it.}
    Cordon:
      type: object
      description: Keeps new instances off one node, or with no node off the whole cluster.
      properties:
        node: {type: string}
        draining: {type: boolean, description: Whether the instances there are moved away.}
    DrainProgress:
      type: object
      description: Present while a cluster is being deleted, and while it or a node is kept drained.
      properties:
        total: {type: integer, description: The most instances that there were to move.}
        remaining: {type: integer, description: 0 once it is drained.}
        waitingFor: {type: string, description: "Some of those that remain, and what holds them."}
    Condition:
      type: object
      description: One fact about a resource.
      required: [type, status, reason]
      properties:
        type: {type: string, description: "`Registered`, `ProfileDelivered`, `Healthy` or `Cordoned`."}
        status: {type: string, description: "`True`, `False` or `Unknown`."}
        reason: {type: string}
        message: {type: string}
    Delivery:
      type: object
      description: How far the cluster's profile has got on its way to the collector.
      properties:
        revision: {type: integer, format: int64}
        state: {type: string, enum: [Sending, Accepted, Failed]}
        error: {type: string}
        everAccepted: {type: boolean, description: Whether this or an earlier profile arrived.}
    Health:
      type: object
      description: What was last heard of the cluster.
      properties:
        state: {type: string, enum: [Unknown, Starting, Ready, Down, Unreachable, Unwatchable]}
        reason: {type: string}
        since: {type: string, format: date-time}
        failedOver: {type: boolean, description: Whether its failover delay ran out during this outage.}
    Room:
      type: object
      description: What the cluster says it has. Muster's own use is no part of it.
      properties:
        total: {$ref: '#/components/schemas/Capacity'}
        usedByOthers: {$ref: '#/components/schemas/Capacity'}
        nodes: {type: array, items: {$ref: '#/components/schemas/Node'}}
        runs: {type: array, items: {$ref: '#/components/schemas/RunKind'}, description: What it can run.}
        identity: {type: string, description: The same under whatever name the cluster is registered. A second registration with it is kept out.}
        supports: {type: array, items: {$ref: '#/components/schemas/Feature'}, description: It gets no instance that needs another feature.}
    RunKind: {type: string, enum: [process, container, vm]}
    Feature:
      type: string
      description: >-
        A part of a workload that not every cluster honours. `expose` is for ports that are exposed to `none` or `public`,
        and `grace` for `stop.grace`.
      enum: [secrets, files, volumes, jobs, expose, grace]
    NodeGaps:
      type: object
      description: What its cluster runs and supports, and one node does not.
      properties:
        runs: {type: array, items: {$ref: '#/components/schemas/RunKind'}}
        features: {type: array, items: {$ref: '#/components/schemas/Feature'}}
    Node:
      type: object
      description: One host of a cluster.
      required: [name]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        ready: {type: boolean}
        total: {$ref: '#/components/schemas/Capacity'}
        usedByOthers: {$ref: '#/components/schemas/Capacity'}
        lacks: {$ref: '#/components/schemas/NodeGaps'}
    ClusterReport:
      type: object
      description: What an `external` cluster says of itself. A part that is left out stays as it was.
      properties:
        health: {type: string, enum: [Ready, Down, Unreachable]}
        reason: {type: string, description: Why it is not `Ready`.}
        room: {$ref: '#/components/schemas/Room'}
    CordonRequest:
      type: object
      description: What to cordon or uncordon. Without a node, the whole cluster.
      properties:
        node: {$ref: '#/components/schemas/Name'}
    DrainRequest:
      type: object
      description: What to drain. Without a node, the whole cluster. `force` and `cancel` exclude each other.
      properties:
        node: {$ref: '#/components/schemas/Name'}
        force: {type: boolean, default: false, description: Begin even though not every instance can leave.}
        cancel:
          type: boolean
          default: false
          description: End the drain and keep the cordon. Of a whole cluster, it also calls off a deletion.

    Workload:
      type: object
      description: Something to keep running, or to run to completion, as a number of instances.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Workload, pattern: '^Workload$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/WorkloadSpec'}
        status: {$ref: '#/components/schemas/WorkloadStatus'}
      example:
        metadata: {name: web}
        spec: {replicas: 2, run: {process: {command: [sleep, '3600']}}, resources: {cpu: 100m}}
    WorkloadSpec:
      type: object
      description: What a user asks for.
      required: [run]
      properties:
        replicas:
          type: integer
          minimum: 0
          maximum: 100000
          description: Of a job, its completions. Left out, it keeps its stored value, or is 1 in a new workload.
        per:
          type: string
          enum: [fleet, cluster, node]
          default: fleet
          description: >-
            What the replicas are counted over. With `cluster` or `node`, that many (at most 100) run on each one that
            matches, and never move. Those two cannot be used with a job, `spread`, `tiers` or `failback`.
        run: {$ref: '#/components/schemas/Run'}
        resources: {$ref: '#/components/schemas/Needs'}
        placement: {$ref: '#/components/schemas/Placement'}
        failover: {$ref: '#/components/schemas/Failover'}
        rollout: {$ref: '#/components/schemas/Rollout'}
        disruption: {$ref: '#/components/schemas/Disruption'}
        priority:
          type: integer
          default: 0
          description: Among workloads that wait for room, the higher goes first. Nothing is stopped to make room.
        job: {$ref: '#/components/schemas/Job'}
        deleteVolumes: {type: boolean, default: false, description: Whether the data of its volumes are deleted with it.}
        autoscale: {$ref: '#/components/schemas/Autoscale'}
    Autoscale:
      type: object
      description: >-
        What each instance should bear on average. It needs a target, and the one that needs the most replicas wins. In a
        workload `max` is required; in an application `min` and `max` go beside it. It cannot be used with a job, or with `per`
        `cluster` or `node`. Fewer replicas must have been enough for `scaleDownAfter`: `1s` to `24h`, and `5m` unless given.
      properties:
        min: {type: integer, minimum: 1, maximum: 100000, description: "Left out, 1."}
        max: {type: integer, minimum: 1, maximum: 100000, description: At least `min`.}
        cpu: {type: number, format: double, minimum: 1, maximum: 10000, description: "In percent of what it requests, or of one core."}
        memory: {type: number, format: double, minimum: 1, maximum: 10000, description: "In percent of what it requests, or of 1Gi."}
        requestsInFlight: {type: number, format: double, minimum: 0.001, maximum: 1000000000000, description: Instances push it.}
        metrics:
          type: object
          maxProperties: 16
          description: Targets for other metrics that instances push, by name.
          additionalProperties: {type: number, format: double, minimum: 0.001, maximum: 1000000000000}
        scaleDownAfter: {$ref: '#/components/schemas/Duration'}
    Job:
      type: object
      description: >-
        How a workload runs to completion. It needs `run.restart` to be `onFailure` or `never`. What is left after
        `deadline` (at least `1s`, from the start of the job) fails.
      properties:
        parallelism: {type: integer, minimum: 1, maximum: 100000, description: "The most completions that run at a time. Left out, all do."}
        retries: {type: integer, minimum: 0, maximum: 100, description: "For each completion. Left out, 3 with `onFailure` and 0 with `never`."}
        deadline: {$ref: '#/components/schemas/Duration'}
    Run:
      type: object
      description: What an instance runs. Give exactly one of `process`, `container` and `vm`.
      properties:
        process: {$ref: '#/components/schemas/RunProcess'}
        container: {$ref: '#/components/schemas/RunContainer'}
        vm: {$ref: '#/components/schemas/RunVm'}
        env: {type: array, items: {$ref: '#/components/schemas/Variable'}, description: Names must differ.}
        ports: {type: array, items: {$ref: '#/components/schemas/Port'}, description: Names and numbers must differ.}
        readiness: {$ref: '#/components/schemas/Readiness'}
        restart:
          type: string
          enum: [always, onFailure, never]
          default: always
          description: All but `always` make a job, which succeeds when it exits with 0.
        files: {type: array, items: {$ref: '#/components/schemas/GivenFile'}, description: At most 512Ki of content in all.}
        volumes: {type: array, items: {$ref: '#/components/schemas/Mount'}, description: Names must differ.}
        stop: {$ref: '#/components/schemas/RunStop'}
    InstancePath:
      type: string
      description: >-
        A relative one starts in a process's working folder, or at a container's root; a process takes no other. It has
        no `..`, and none lies inside another. An instance has at most 100.
      maxLength: 1024
      pattern: '^(?![./]*$)[^:,\\"]+$'
    GivenFile:
      type: object
      description: A file that is there when the instance starts. Give exactly one of `content` and `secret`.
      required: [path]
      properties:
        path: {$ref: '#/components/schemas/InstancePath'}
        content: {type: string}
        secret: {$ref: '#/components/schemas/SecretKey'}
        mode: {type: string, pattern: '^(0o?)?[0-7]{3}$', description: "In octal, such as `0644`."}
    Mount:
      type: object
      description: >-
        A folder whose content outlives the instance, which finds it in the variable `VOLUME_NAME`. `size` is more than 0,
        and is asked for where storage is claimed by size; it limits nothing on a host.
      required: [name, path]
      properties:
        name: {type: string, pattern: '^[a-z]([a-z0-9-]{0,30}[a-z0-9])?$'}
        path: {$ref: '#/components/schemas/InstancePath'}
        size: {$ref: '#/components/schemas/Size'}
    SecretKey:
      type: object
      description: One value of a Secret in the workload's namespace.
      required: [name, key]
      properties:
        name: {$ref: '#/components/schemas/Name'}
        key: {$ref: '#/components/schemas/Name'}
    RunStop:
      type: object
      description: >-
        How an instance is stopped. `delay` (`2s` unless given) is from the withdrawal of its endpoints until SIGTERM, and
        `grace` from then until SIGKILL; left out, its cluster decides.
      properties:
        delay: {$ref: '#/components/schemas/Duration'}
        grace: {$ref: '#/components/schemas/Duration'}
    RunProcess:
      type: object
      description: A program and its arguments. No shell reads them; `$(NAME)` stands for a variable of the instance.
      required: [command]
      properties:
        command: {type: array, minItems: 1, items: {type: string}}
    RunContainer:
      type: object
      description: A container. `pullSecret` names a Secret with the keys `username` and `password`, for the image's registry.
      required: [image]
      properties:
        image: {type: string, minLength: 1}
        command: {type: array, items: {type: string}}
        args: {type: array, items: {type: string}}
        pullSecret: {$ref: '#/components/schemas/Name'}
    RunVm:
      type: object
      description: A virtual machine.
      required: [image]
      properties:
        image: {type: string, minLength: 1}
        userData: {type: string}
    Variable:
      type: object
      description: An environment variable. `value` and `secret` exclude each other.
      required: [name]
      properties:
        name: {type: string, maxLength: 253, pattern: '^[A-Za-z_][A-Za-z0-9_.-]*$'}
        value: {type: string}
        secret: {$ref: '#/components/schemas/SecretKey'}
    Port:
      type: object
      description: A port that the instance listens on. It finds the number in the variable `PORT_NAME`.
      required: [name]
      properties:
        name: {type: string, maxLength: 63, pattern: '^[A-Za-z][A-Za-z0-9_-]*$'}
        port: {type: integer, minimum: 1, maximum: 65535, description: "Left out, a free one is picked."}
        expose: {$ref: '#/components/schemas/Expose'}
    Expose:
      type: string
      description: >-
        From where a port's endpoint works. `cluster`, which holds unless another is given, is from the cluster's other
        instances. With `none` it has no endpoint.
      enum: [none, cluster, public]
    Readiness:
      type: object
      description: >-
        The check that tells whether an instance can serve. Give exactly one of `http`, `tcp` and `command`.
        Interval and timeout are at least `50ms`, and `2s` unless given.
      properties:
        http: {$ref: '#/components/schemas/HttpCheck'}
        tcp: {$ref: '#/components/schemas/TcpCheck'}
        command: {type: array, items: {type: string}, description: Passes on exit status 0.}
        interval: {$ref: '#/components/schemas/Duration'}
        timeout: {$ref: '#/components/schemas/Duration'}
    HttpCheck:
      type: object
      description: Passes on a status from 200 to 399.
      required: [port]
      properties:
        port: {type: string, description: "The name of one of `ports`, or a number."}
        path: {type: string, pattern: '^/[!-~]*$', default: /}
    TcpCheck:
      type: object
      description: Passes when the port takes a connection.
      required: [port]
      properties:
        port: {type: string, description: "The name of one of `ports`, or a number."}
    Needs:
      type: object
      description: The room that one instance reserves.
      properties:
        cpu: {$ref: '#/components/schemas/Cores'}
        memory: {$ref: '#/components/schemas/Size'}
        eips: {$ref: '#/components/schemas/Count'}
        storage: {type: object, additionalProperties: {$ref: '#/components/schemas/Size'}, description: Size by type.}
        devices: {type: object, additionalProperties: {$ref: '#/components/schemas/Count'}, description: Count by device.}
        flavors:
          type: array
          description: Alternatives that differ, the best first. An instance takes one of one of them.
          items: {$ref: '#/components/schemas/Name'}
    Placement:
      type: object
      description: >-
        Where the instances may go, and where they had better. `spread`, `tiers`, `with` and `awayFrom` have at most 32
        entries together. A workload in both `with` and `awayFrom` needs another `by` in each, and not `cluster` in `with`.
      properties:
        where: {$ref: '#/components/schemas/Where'}
        spread: {type: array, items: {$ref: '#/components/schemas/Spread'}, description: "Levels that differ, the widest first."}
        tiers:
          type: array
          description: Filled in this order and emptied in reverse. A cluster belongs to the first that it matches.
          items: {$ref: '#/components/schemas/Tier'}
        near: {$ref: '#/components/schemas/Near'}
        prefer: {$ref: '#/components/schemas/Weights'}
        pack: {type: boolean, default: false, description: Whether to fill the best cluster before the next.}
        tolerations: {type: array, items: {$ref: '#/components/schemas/Toleration'}}
        with: {type: array, items: {$ref: '#/components/schemas/Neighbour'}, description: Workloads that each instance must be near.}
        awayFrom: {type: array, items: {$ref: '#/components/schemas/Neighbour'}, description: Workloads that no instance may be near.}
        whenFull:
          type: string
          enum: [refuse, wait]
          default: refuse
          description: With `wait`, what fits is placed, and the rest follows when room appears.
    Where:
      type: object
      description: A cluster must have one value of each list that is not empty, and all the labels.
      properties:
        cluster: {type: array, items: {type: string}}
        region: {type: array, items: {type: string}}
        zone: {type: array, items: {type: string}}
        city: {type: array, items: {type: string}}
        province: {type: array, items: {type: string}}
        area: {type: array, items: {type: string}}
        country: {type: array, items: {type: string}}
        operator: {type: array, items: {type: string}}
        provider: {type: array, items: {type: string}}
        anyLabel: {type: array, items: {$ref: '#/components/schemas/LabelKey'}, description: "Keys of labels, whatever their values."}
        labels: {$ref: '#/components/schemas/Labels'}
    Level:
      type: string
      description: >-
        `cluster`, `zone`, `region`, `country`, `operator`, `provider`, `label:KEY`, or `anyLabel:KEY,KEY`, by which a
        cluster's value is the first of those keys that it has.
      pattern: '^(cluster|zone|region|country|operator|provider|label:[A-Za-z0-9_./-]{1,253}|anyLabel:[A-Za-z0-9_./-]{1,253}(,[A-Za-z0-9_./-]{1,253})*)$'
    Spread:
      type: object
      description: Shares the replicas between the values of a level, as evenly as room allows.
      required: [by]
      properties:
        by: {$ref: '#/components/schemas/Level'}
        max: {type: integer, minimum: 1, maximum: 100000, description: The most replicas for one value.}
    Tier:
      type: object
      description: Clusters that are filled before those of later tiers.
      properties:
        where: {$ref: '#/components/schemas/Where'}
        max: {type: integer, minimum: 0, maximum: 100000, description: The most replicas in this tier.}
    Near:
      type: object
      description: The point from which great-circle distances are measured.
      required: [latitude, longitude]
      properties:
        latitude: {type: number, format: double, minimum: -90, maximum: 90}
        longitude: {type: number, format: double, minimum: -180, maximum: 180}
        withinKm: {type: number, format: double, minimum: 0, maximum: 100000, description: Rules out clusters farther away.}
    Weights:
      type: object
      description: >-
        How much each score counts. Only the ratios matter, and one left out is 0. Without any weights, price, distance
        and room count the same.
      properties:
        price: {type: number, format: double, minimum: 0, maximum: 1000000, description: For a low price.}
        distance: {type: number, format: double, minimum: 0, maximum: 1000000, description: For being close to `near`.}
        room: {type: number, format: double, minimum: 0, maximum: 1000000, description: For free room.}
        balance: {type: number, format: double, minimum: 0, maximum: 1000000, description: For even use of CPU and memory.}
    Toleration:
      type: object
      description: Lets a workload onto clusters with a taint. Without a value or an effect, it matches any.
      required: [key]
      properties:
        key: {$ref: '#/components/schemas/LabelKey'}
        value: {type: string}
        effect: {$ref: '#/components/schemas/TaintEffect'}
    Neighbour:
      type: object
      description: >-
        Another workload of the namespace. To be near it is to share the value of `by` with one of its instances. That
        is `cluster` unless given.
      required: [workload]
      properties:
        workload: {$ref: '#/components/schemas/Name'}
        by: {$ref: '#/components/schemas/Level'}
    Failover:
      type: object
      description: What happens to an instance whose cluster or node is out. `after` overrides the server's `failover.after`.
      properties:
        mode:
          type: string
          enum: [replace, atMostOne, never]
          description: >-
            `atMostOne` replaces it only after a confirmed stop or a release. `never` pins it. Left out, it is `never` for a
            workload with volumes, and else `replace`.
        after: {$ref: '#/components/schemas/Duration'}
        failback: {$ref: '#/components/schemas/Failback'}
    Failback:
      type: object
      description: >-
        Instances move, within the disruption budget, to a better cluster that has been healthy for `after`: at least
        `1s`, and `5m` unless given. It cannot be used with mode `never`.
      properties:
        after: {$ref: '#/components/schemas/Duration'}
    Rollout:
      type: object
      description: >-
        How a new version takes the place of the old. `maxSurge` replicas (1 unless given) may have a second instance at
        a time, and `maxUnavailable` (0) may be out of service; with `startFirst` they cannot both be 0. A rollout stalls
        when no further replica turns ready within `deadline`: at least `1s`, and `5m` unless given.
      properties:
        order: {type: string, enum: [startFirst, stopFirst], default: startFirst}
        maxSurge: {$ref: '#/components/schemas/Portion'}
        maxUnavailable: {$ref: '#/components/schemas/Portion'}
        waves:
          type: array
          maxItems: 100
          description: Groups of clusters that go first, in this order. The rest follow the last.
          items: {$ref: '#/components/schemas/Wave'}
        deadline: {$ref: '#/components/schemas/Duration'}
        autoRollback:
          type: boolean
          default: false
          description: Whether a stalled rollout returns to the last version that was ready.
    Wave:
      type: object
      description: >-
        Some of the clusters that run the workload. Give exactly one of `where` and `share`, which is how many are updated
        once this wave is done. All that is updated must stay ready for `soak` before the next wave begins.
      properties:
        where: {$ref: '#/components/schemas/Where'}
        share: {$ref: '#/components/schemas/PositivePortion'}
        soak: {$ref: '#/components/schemas/Duration'}
    Disruption:
      type: object
      description: >-
        The budget for drains, changed constraints and failback. `maxMoving` replicas (1 unless given) may be on the move
        at a time. A move that stops an instance first waits while it would leave fewer than `minReady` (0) ready.
      properties:
        maxMoving: {$ref: '#/components/schemas/PositivePortion'}
        minReady: {$ref: '#/components/schemas/Portion'}
    WorkloadPhase:
      type: string
      description: "`Progressing` has nothing in its way, and `Degraded` has. A job ends as `Succeeded` or `Failed`."
      enum: [Ready, Progressing, Degraded, Succeeded, Failed, Deleting]
    WaitCode:
      type: string
      description: Why a workload is not as wanted.
      enum:
        [Placing, Starting, Updating, Soaking, Paused, Moving, Stopping, Running, AwaitingDependency, QuotaExceeded,
        RolloutStalled, DisruptionBudget, NoRoom, SchedulerFailed, Crashing, ClusterOut, FailoverHeld, AwaitingRelease, Pinned, Stopped,
        AwaitingVolume, SecretUnreadable, CompletionsFailed, DeadlineExceeded]
    WorkloadStatus:
      type: object
      description: How far a workload is. Each count is of replicas. Writes ignore it.
      properties:
        phase: {$ref: '#/components/schemas/WorkloadPhase'}
        wanted: {type: integer}
        placed: {type: integer}
        running: {type: integer}
        ready: {type: integer}
        updated: {type: integer, description: Replicas that run the current version.}
        code: {$ref: '#/components/schemas/WaitCode'}
        reason: {type: string, description: The values behind `code` and the remedy.}
        version: {type: integer, description: "Grows when `run`, `resources` or a secret value that it uses changes."}
        stableVersion: {type: integer, description: The last version on which every replica was ready; 0 if none was.}
        history: {type: array, items: {$ref: '#/components/schemas/WorkloadVersion'}, description: Earlier versions.}
        rollout: {$ref: '#/components/schemas/RolloutStatus'}
        lastFailure: {$ref: '#/components/schemas/WorkloadFailure'}
        deleting: {type: boolean}
        secretsRevision: {type: integer, format: int64, description: When the latest of the secret values that it uses changed.}
        job: {$ref: '#/components/schemas/JobStatus'}
        part: {$ref: '#/components/schemas/Membership'}
    Membership:
      type: object
      description: What an application says to one of its workloads. Such a workload is changed only through its application.
      required: [application, applicationId, part, gate]
      properties:
        application: {type: string}
        applicationId: {type: string}
        part: {type: string, description: Its id in the application.}
        gate:
          type: string
          enum: [open, steady, shut, stopped]
          description: "`steady` holds updates back, and `shut` new instances too. `stopped` also stops those that run."
        waitingFor: {type: string, description: Why the gate is not open.}
        demand: {type: integer, description: The replicas that its own load calls for; one more than its maximum if that is too few.}
        keyRevision: {type: integer, format: int64, description: When the application's key was last rotated.}
    JobStatus:
      type: object
      description: Which completions of a job are over. None of those runs again.
      required: [startedAt]
      properties:
        startedAt: {type: string, format: date-time}
        succeeded: {type: integer}
        failed: {type: integer, description: Completions that have no retry left.}
        succeededIndexes: {type: string, description: "Ranges, such as `0-3,7`."}
        failedIndexes: {type: string}
        failures:
          type: object
          description: By index, how many instances failed of each completion that is to be tried again.
          additionalProperties: {type: integer}
        deadlineExceeded: {type: boolean}
        result: {type: string, enum: [Succeeded, Failed], description: Set once nothing is left to run.}
    WorkloadVersion:
      type: object
      description: What the instances of one version run.
      required: [number, run]
      properties:
        number: {type: integer}
        run: {$ref: '#/components/schemas/Run'}
        resources: {$ref: '#/components/schemas/Needs'}
        secretsRevision: {type: integer, format: int64, description: When the latest of the secret values that it uses changed.}
    RolloutStatus:
      type: object
      description: Present while a rollout is under way, or paused.
      properties:
        paused: {type: boolean}
        stalled: {type: boolean}
        wave: {type: integer, description: "The position in `rollout.waves` of the open one, from 0. Past the last, all are open."}
        soakingUntil: {type: string, format: date-time}
        readyUpdated: {type: integer, description: The most replicas that have been ready on the new version.}
        waitingSince: {type: string, format: date-time, description: From when the deadline counts.}
        rolledBackFrom: {type: integer, description: "The version that was given up, when this is a way back."}
    WorkloadFailure:
      type: object
      description: The latest instance that was given up on.
      required: [time, message, count]
      properties:
        time: {type: string, format: date-time}
        message: {type: string}
        count: {type: integer, description: "How many were, in a row."}
        clusters: {type: array, items: {type: string}, description: The uids of the last few clusters where that happened.}
    Scale:
      type: object
      description: The wanted size of a workload.
      required: [replicas]
      properties:
        replicas: {type: integer, minimum: 0, maximum: 100000}
    UndoRequest:
      type: object
      description: The version to return to. Without one, the version before the current one.
      properties:
        version: {type: integer, minimum: 1}

    Instance:
      type: object
      description: One copy of a workload on one cluster. Only its labels and annotations can be changed.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Instance, pattern: '^Instance$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/InstanceSpec'}
        status: {$ref: '#/components/schemas/InstanceStatus'}
    InstanceSpec:
      type: object
      description: Muster's decision about an instance.
      required: [workload, workloadUid, index, version, cluster, clusterNamespace, clusterUid]
      properties:
        workload: {type: string}
        workloadUid: {type: string}
        index: {type: integer, description: The replica that it stands for. Its replacement keeps it.}
        version: {type: integer, description: The version of the workload that it runs.}
        cluster: {type: string}
        clusterNamespace: {type: string}
        clusterUid: {type: string}
        node: {type: string}
        resources: {$ref: '#/components/schemas/Capacity'}
        hostPorts: {type: array, items: {type: integer}, description: The ports of its node that it has to itself.}
        score: {type: number, format: double, description: What its cluster scored when it was chosen.}
        predecessorUid: {type: string, description: The instance that it was made to replace.}
        volume: {type: string, description: The name of the Volume that has its data.}
    InstancePhase:
      type: string
      description: A `Held` instance has room and may not start yet. A `Lost` one was replaced while its cluster was out.
      enum: [Held, Scheduled, Starting, Running, Stopping, Stopped, Succeeded, Failed, Lost]
    InstanceStatus:
      type: object
      description: What is known of an instance. Writes ignore it.
      properties:
        phase: {$ref: '#/components/schemas/InstancePhase'}
        reason: {type: string}
        ready: {type: boolean, description: "Whether it is running, passing and in contact."}
        passing: {type: boolean, description: Whether its readiness check passed when it was last seen.}
        outOfContact: {type: boolean, description: Whether its cluster or node is out. The rest may then be stale.}
        endpoints: {type: array, items: {$ref: '#/components/schemas/Endpoint'}}
        exitCode: {type: integer}
        restarts: {type: integer}
        crashes: {type: integer, description: Starts in a row that ended in a crash.}
        released: {type: boolean, description: Whether an operator said that it no longer runs.}
        borrowed: {$ref: '#/components/schemas/Capacity'}
        move: {$ref: '#/components/schemas/InstanceMove'}
        halt: {type: string, enum: [stop, restart], description: Set while an operator has it stopped or restarted in its place.}
        finished: {type: boolean, description: Whether it ran to its end in a job. It holds no room and is kept for its exit code and logs.}
        finishedAt: {type: string, format: date-time, description: When Muster learnt that it had finished. It is pruned `instances.keepFinished` later.}
    Usage:
      type: object
      description: What an instance uses now.
      required: [uid, cpu, memory]
      properties:
        uid: {type: string}
        cpu: {$ref: '#/components/schemas/Cores'}
        memory: {$ref: '#/components/schemas/Size'}
    InstanceMove:
      type: object
      description: Present once an instance is to give way to one on another cluster.
      properties:
        failback: {type: boolean, description: Whether it returns to a better cluster.}
        toClusterUid: {type: string, description: The only cluster that will do.}
    MoveRequest:
      type: object
      description: >-
        Where to move an instance. Without `to`, to the best other cluster. `toNamespace` is that of `to`, and the
        instance's unless given. `cancel` goes with neither.
      properties:
        to: {$ref: '#/components/schemas/Name'}
        toNamespace: {$ref: '#/components/schemas/Name'}
        cancel: {type: boolean, default: false, description: Call off a move.}
    Endpoint:
      type: object
      description: Where one port of an instance listens.
      required: [name, host, port]
      properties:
        name: {type: string}
        host: {type: string, minLength: 1}
        port: {type: integer, minimum: 1, maximum: 65535}
    ReadyEndpoint:
      type: object
      description: One exposed port of an instance that can serve.
      required: [namespace, workload, instance, index, cluster, clusterNamespace, name, host, port, expose]
      properties:
        namespace: {type: string}
        workload: {type: string}
        instance: {type: string}
        index: {type: integer}
        cluster: {type: string}
        clusterNamespace: {type: string}
        name: {type: string, description: The port's.}
        host: {type: string}
        port: {type: integer}
        expose: {$ref: '#/components/schemas/Expose'}
    EndpointList:
      type: object
      description: Ready endpoints, by workload, index, instance and port.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ReadyEndpoint'}}
        revision: {type: integer, format: int64}
    TargetGroup:
      type: object
      description: One ready endpoint, as Prometheus reads it.
      required: [targets, labels]
      properties:
        targets: {type: array, items: {type: string}, description: "One `HOST:PORT`."}
        labels:
          type: object
          description: >-
            `__meta_muster_` and then `namespace`, `workload`, `instance`, `index`, `cluster`, `cluster_namespace`,
            `port_name` or `expose`.
          additionalProperties: {type: string}
    InstanceReport:
      type: object
      description: What a cluster shows of one instance.
      required: [phase]
      properties:
        uid: {type: string, description: The instance's.}
        phase:
          type: string
          enum: [Starting, Running, Stopping, Stopped, Succeeded, Failed]
          description: "`Stopped`, `Succeeded` and `Failed` promise that it no longer runs and will not be started again."
        ready: {type: boolean, default: false}
        endpoints: {type: array, items: {$ref: '#/components/schemas/Endpoint'}}
        exitCode: {type: integer}
        restarts: {type: integer, minimum: 0}
        crashes: {type: integer, minimum: 0, description: Starts in a row that ended in a crash.}
        message: {type: string, description: Cut after 1000 characters.}

    Component:
      type: object
      description: A service whose definition applications can share.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Component, pattern: '^Component$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/ComponentSpec'}
        status: {$ref: '#/components/schemas/DefinitionStatus'}
      example:
        metadata: {name: db}
        spec: {run: {process: {command: [sleep, '3600']}}, exports: [user]}
    ComponentSpec:
      type: object
      description: >-
        What a component runs, or where it is if Muster does not run it. Give exactly one of `run` and `external`.
        `resources` cannot be used with `external`.
      properties:
        description: {type: string}
        run: {$ref: '#/components/schemas/Run'}
        resources: {$ref: '#/components/schemas/Needs'}
        external: {$ref: '#/components/schemas/ExternalAddress'}
        exports: {type: array, items: {$ref: '#/components/schemas/ExportKey'}, description: The keys of the values that its instances may publish.}
        hostName: {type: string, description: What its users call it. Muster only passes it on.}
        payload: {type: object, additionalProperties: {type: string}, description: What its instances can read from the metadata service.}
    ExternalAddress: {type: string, pattern: '^.+:[0-9]{1,5}$', description: The `HOST:PORT` of a service that Muster does not run.}
    ExportKey: {type: string, pattern: '^[A-Za-z0-9_.-]{1,48}$'}
    DefinitionStatus:
      type: object
      description: A definition has no state of its own. Writes ignore it.
      properties:
        phase: {type: string, enum: [Active]}

    Group:
      type: object
      description: Components and other groups that start, scale and stop together.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Group, pattern: '^Group$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/GroupSpec'}
        status: {$ref: '#/components/schemas/DefinitionStatus'}
      example:
        metadata: {name: backend}
        spec: {components: [db, api], dependencies: {startupOrders: [{aliases: [db, api]}]}}
    GroupSpec:
      type: object
      description: Its members, by the names of their definitions. It needs at least one.
      properties:
        description: {type: string}
        components: {type: array, items: {$ref: '#/components/schemas/Name'}}
        groups: {type: array, items: {$ref: '#/components/schemas/Name'}}
        dependencies: {$ref: '#/components/schemas/Dependencies'}
    Dependencies:
      type: object
      description: How the members of an application, or of a group, depend on each other.
      properties:
        startupOrders: {type: array, items: {$ref: '#/components/schemas/Aliases'}, description: Chains. Each member starts when the one before it is active.}
        scalingDependents: {type: array, items: {$ref: '#/components/schemas/Aliases'}, description: Sets of members that keep their proportions.}
        terminationBehaviour:
          type: string
          enum: [terminateNone, terminateDependents, terminateAll]
          default: terminateNone
          description: What else stops when a member turns inactive.
    Aliases:
      type: object
      description: Members, each by its alias or its definition's name. `component.`, `cartridge.` or `group.` may stand in front.
      required: [aliases]
      properties:
        aliases: {type: array, minItems: 1, items: {type: string}}

    Application:
      type: object
      description: Many parts that run as one. Its name has at most 63 characters, and its uid is its id.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Application, pattern: '^Application$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/ApplicationSpec'}
        status: {$ref: '#/components/schemas/ApplicationStatus'}
      example:
        metadata: {name: shop}
        spec:
          components:
            - {alias: db, run: {process: {command: [sleep, '3600']}}}
            - {alias: api, min: 2, run: {process: {command: [sleep, '3600']}}}
          dependencies: {startupOrders: [{aliases: [db, api]}]}
    ApplicationSpec:
      type: object
      description: >-
        Its parts; it needs at least one. `placement` is for each that has none nearer to it. No placement in it may have
        `whenFull` `wait`.
      properties:
        description: {type: string}
        components: {type: array, items: {$ref: '#/components/schemas/ComponentUse'}}
        groups: {type: array, items: {$ref: '#/components/schemas/GroupUse'}}
        dependencies: {$ref: '#/components/schemas/Dependencies'}
        placement: {$ref: '#/components/schemas/Placement'}
        payload: {type: object, additionalProperties: {type: string}, description: "For every part, under its own."}
    Alias:
      type: string
      description: Unique in its application. Left out, the name of the definition serves as one.
      pattern: '^[A-Za-z][A-Za-z0-9_-]{0,47}$'
    ComponentUse:
      type: object
      description: >-
        A component in an application. Give exactly one of `component`, which names a definition, `run` and `external`.
        `resources` and `hostName` replace the definition's; `exports` and `payload` are added to its own.
      properties:
        alias: {$ref: '#/components/schemas/Alias'}
        component: {$ref: '#/components/schemas/Name'}
        run: {$ref: '#/components/schemas/Run'}
        external: {$ref: '#/components/schemas/ExternalAddress'}
        resources: {$ref: '#/components/schemas/Needs'}
        exports: {type: array, items: {$ref: '#/components/schemas/ExportKey'}}
        hostName: {type: string}
        payload: {type: object, additionalProperties: {type: string}}
        min: {type: integer, minimum: 1, maximum: 100000, default: 1, description: The replicas that must be ready for it to be active.}
        max: {type: integer, minimum: 1, maximum: 100000, description: "At least `min`. Left out, the same."}
        autoscale: {$ref: '#/components/schemas/Autoscale'}
        placement: {$ref: '#/components/schemas/Placement'}
        failover: {$ref: '#/components/schemas/Failover'}
        rollout: {$ref: '#/components/schemas/Rollout'}
        deleteVolumes: {type: boolean, default: false, description: Whether the data of its volumes are deleted with it.}
    GroupUse:
      type: object
      description: >-
        A group in an application: a definition that `group` names, or one that is made of `components` and `groups`. A
        definition's members that are left out have one replica. `dependencies` replace the definition's.
      properties:
        alias: {$ref: '#/components/schemas/Alias'}
        group: {$ref: '#/components/schemas/Name'}
        min: {type: integer, minimum: 1, maximum: 1000, default: 1, description: The instances of the whole group that must be active.}
        max: {type: integer, minimum: 1, maximum: 1000, description: "At least `min`. Left out, the same."}
        placement: {$ref: '#/components/schemas/Placement'}
        components: {type: array, items: {$ref: '#/components/schemas/ComponentUse'}}
        groups: {type: array, items: {$ref: '#/components/schemas/GroupUse'}}
        dependencies: {$ref: '#/components/schemas/Dependencies'}
    PartPhase:
      type: string
      description: >-
        A part is `Waiting` for those before it, and `Inactive` if it was active. One that is `Terminated` starts again in its
        turn, unless it is being removed. An application is never `Waiting`, and is gone once `Terminated`.
      enum: [Waiting, Starting, Active, Inactive, Terminating, Terminated]
    ApplicationStatus:
      type: object
      description: How far an application is. Writes ignore it.
      properties:
        phase: {$ref: '#/components/schemas/PartPhase'}
        reason: {type: string}
        updating: {type: boolean, description: Whether a change has yet to reach all its parts.}
        deleting: {type: boolean}
        parts:
          type: array
          description: The tree. Each part comes after its parent, and members in the order in which they start.
          items: {$ref: '#/components/schemas/ApplicationPart'}
    ApplicationPart:
      type: object
      description: A component, a group, or one instance of a group.
      required: [id, kind, alias, phase, since]
      properties:
        id: {type: string, description: "The alias, and the numbers of the group instances around it unless those are 1: `db.2`. Of a group instance: `shard#2`."}
        kind: {type: string, enum: [Component, Group, GroupInstance]}
        alias: {type: string}
        parent: {type: string, description: Its id. Absent at the top.}
        after: {type: array, items: {type: string}, description: The aliases of the members beside it that must be active before it starts.}
        phase: {$ref: '#/components/schemas/PartPhase'}
        reason: {type: string, description: What it waits for.}
        workload: {type: string, description: Of a component that Muster runs.}
        since: {type: string, format: date-time, description: When its phase last changed.}
        activeWith: {type: integer, description: The minimum with which it was last active. Absent once its failure has been acted on.}
        demand: {type: integer, description: "Of a group, the instances that its own load calls for."}
        leaving: {type: boolean, description: Whether it is being removed.}
    Briefing:
      type: object
      description: What one part of an application is told.
      required: [version, application, alias, payload, values, dependencies]
      properties:
        version: {type: string, description: Differs whenever anything else here does.}
        application: {type: string, description: Its name.}
        alias: {type: string}
        payload: {type: object, additionalProperties: {type: string}}
        values: {type: object, additionalProperties: {type: string}, description: What the part has published itself.}
        dependencies: {type: object, additionalProperties: {$ref: '#/components/schemas/BriefingDependency'}, description: "By alias, every component that starts before it."}
    BriefingDependency:
      type: object
      description: A component. In a group of several instances that the reader is no part of, it stands for that component in all of them.
      required: [active, addresses, values]
      properties:
        active: {type: boolean}
        hostName: {type: string}
        addresses: {type: array, items: {$ref: '#/components/schemas/BriefingAddress'}}
        values: {type: object, additionalProperties: {type: string}, description: What it has published.}
    BriefingAddress:
      type: object
      description: A ready endpoint.
      required: [name, host, port, expose]
      properties:
        name: {type: string, description: "The port's, or `external`."}
        host: {type: string}
        port: {type: integer}
        expose: {$ref: '#/components/schemas/Expose'}
        cluster: {type: string, description: Absent for an external component.}
    PublishedValues:
      type: object
      description: Values that a part gives its dependents. Those that are left out stay as they are.
      required: [values]
      properties:
        values:
          type: object
          minProperties: 1
          description: By a key of the component's `exports`. An application's values may be 512Ki in all.
          additionalProperties: {type: string, maxLength: 16384}
    PushedMetrics:
      type: object
      description: What one instance bears at present. `instance` is its name, which it finds in `MUSTER_INSTANCE`.
      required: [metrics]
      properties:
        instance: {$ref: '#/components/schemas/Name'}
        metrics:
          type: object
          minProperties: 1
          description: By name, such as `requestsInFlight`. Clusters measure `cpu` and `memory`, so those are refused.
          additionalProperties: {type: number, format: double, minimum: 0, maximum: 1000000000000000}

    Secret:
      type: object
      description: Values that instances get through `env`, `files` or `pullSecret`. No reply has them.
      required: [metadata]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Secret, pattern: '^Secret$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/SecretSpec'}
        status: {$ref: '#/components/schemas/SecretStatus'}
      example:
        metadata: {name: db}
        spec: {data: {password: example}}
    SecretSpec:
      type: object
      description: What a user stores.
      properties:
        description: {type: string}
        data:
          type: object
          description: >-
            Plain text, not base64, by key; a key is spelled like a name. At most 512Ki in all. A new Secret needs it. Left
            out, the values stay. Given, it replaces them all.
          additionalProperties: {type: string}
          writeOnly: true
          # Else generated clients start a write-only map empty, and writing back what they read erases its values.
          nullable: true
    SecretStatus:
      type: object
      description: What can be said without showing a value. Writes ignore it.
      properties:
        phase: {type: string, enum: [Active]}
        keys:
          type: object
          description: Each key, with the revision at which its value last changed.
          additionalProperties: {type: integer, format: int64}

    Volume:
      type: object
      description: Where one replica keeps its data. It outlives the workload. Only its labels and annotations can be changed.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Volume, pattern: '^Volume$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/VolumeSpec'}
        status: {$ref: '#/components/schemas/VolumeStatus'}
    VolumeSpec:
      type: object
      description: Whose data they are, and where.
      required: [workload, index, cluster, clusterNamespace]
      properties:
        workload: {type: string}
        index: {type: integer}
        cluster: {type: string}
        clusterNamespace: {type: string}
        node: {type: string, description: Absent where the cluster's storage is not tied to a node.}
    VolumePhase:
      type: string
      description: It is `Deleting` until its cluster confirms that the data are gone.
      enum: [Kept, Deleting]
    VolumeStatus:
      type: object
      description: What is known of a volume. Writes ignore it.
      properties:
        phase: {$ref: '#/components/schemas/VolumePhase'}

    ProviderConfig:
      type: object
      description: Credentials that the clusters of one namespace can share. No reply has its write-only fields.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: ProviderConfig, pattern: '^ProviderConfig$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/Credentials'}
        status: {$ref: '#/components/schemas/ProviderConfigStatus'}
      example:
        metadata: {name: sites}
        spec: {proxy: {token: example}}
    Credentials:
      type: object
      description: Exactly one of `kubernetes`, `proxy`, `openstack`, `vsphere`, `aws` and `custom`.
      properties:
        description: {type: string}
        kubernetes: {$ref: '#/components/schemas/KubernetesCredentials'}
        proxy: {$ref: '#/components/schemas/ProxyCredentials'}
        custom: {$ref: '#/components/schemas/CustomCredentials'}
        openstack: {$ref: '#/components/schemas/OpenStackCredentials'}
        vsphere: {$ref: '#/components/schemas/VsphereCredentials'}
        aws: {$ref: '#/components/schemas/AwsCredentials'}
        kubeadm: {$ref: '#/components/schemas/KubeadmKeys'}
    OpenStackCredentials:
      type: object
      description: Keystone v3, with a password or an application credential.
      required: [authUrl]
      properties:
        authUrl: {type: string}
        username: {type: string}
        userId: {type: string}
        password: {type: string, writeOnly: true}
        userDomainName: {type: string}
        userDomainId: {type: string}
        projectId: {type: string}
        projectName: {type: string}
        projectDomainName: {type: string}
        projectDomainId: {type: string}
        applicationCredentialId: {type: string}
        applicationCredentialName: {type: string}
        applicationCredentialSecret: {type: string, writeOnly: true}
        region: {type: string, description: Needed where the catalog has several.}
        endpointInterface: {type: string, enum: [public, internal, admin], default: public}
        certificateAuthority: {type: string, description: "In PEM. Without it, the JVM's own authorities are trusted."}
        insecureSkipTlsVerify: {type: boolean}
    VsphereCredentials:
      type: object
      description: A vCenter, and where in it machines go. A place that is left out is the only one there is.
      required: [url, username]
      properties:
        url: {type: string}
        username: {type: string, minLength: 1}
        password: {type: string, writeOnly: true}
        datacenter: {type: string}
        host: {type: string, description: "A host, or a cluster of hosts."}
        pool: {type: string}
        certificateAuthority: {type: string, description: "In PEM. Without it, the JVM's own authorities are trusted."}
        insecureSkipTlsVerify: {type: boolean}
    AwsCredentials:
      type: object
      description: EC2 in one region.
      required: [region, accessKeyId]
      properties:
        region: {type: string}
        accessKeyId: {type: string}
        secretAccessKey: {type: string, writeOnly: true}
        sessionToken: {type: string, writeOnly: true}
        endpoint: {type: string, description: The URL of a private link or an emulator.}
        certificateAuthority: {type: string, description: "In PEM. Without it, the JVM's own authorities are trusted."}
    KubeadmKeys:
      type: object
      description: What Muster generated for a cluster that it builds. Only Muster writes it.
      properties:
        joinToken: {type: string, writeOnly: true}
        files: {type: object, additionalProperties: {type: string}, writeOnly: true, nullable: true}
    KubernetesCredentials:
      type: object
      description: Certificates and keys are PEM text, never paths.
      properties:
        certificateAuthority: {type: string, description: "Without it, the JVM's own authorities are trusted."}
        tlsServerName: {type: string, description: "The name in the server's certificate, where that is not the host of its address."}
        insecureSkipTlsVerify: {type: boolean}
        token: {type: string, writeOnly: true}
        clientCertificate: {type: string}
        clientKey: {type: string, writeOnly: true}
        exec: {$ref: '#/components/schemas/ExecCredentials'}
    ExecCredentials:
      type: object
      description: A program on the server's machine that prints an `ExecCredential`, as in a kubeconfig.
      required: [command]
      properties:
        command: {type: string, minLength: 1}
        args: {type: array, items: {type: string}}
        env: {type: object, additionalProperties: {type: string}, writeOnly: true, nullable: true}
        apiVersion: {type: string, default: client.authentication.k8s.io/v1}
    ProxyCredentials:
      type: object
      description: The bearer token that a site wants.
      properties:
        token: {type: string, writeOnly: true}
    CustomCredentials:
      type: object
      description: For a provider from another jar, which gives the keys their meaning.
      properties:
        settings: {type: object, additionalProperties: {type: string}}
        secrets: {type: object, additionalProperties: {type: string}, writeOnly: true, nullable: true}
    ProviderConfigStatus:
      type: object
      description: What can be said without showing a secret. Writes ignore it.
      properties:
        phase: {type: string, enum: [Active]}
        secrets: {type: array, items: {type: string}, description: "The paths, under the spec, of the write-only fields that are set."}
    Scheduler:
      type: object
      description: Proposes places from a share of the clusters, its pool. It is in no namespace.
      required: [metadata]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Scheduler, pattern: '^Scheduler$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/SchedulerSpec'}
        status: {$ref: '#/components/schemas/SchedulerStatus'}
      example:
        metadata: {name: scheduler-2}
    SchedulerSpec:
      type: object
      description: With an address it is another process, reached over gRPC. Without, it is built in.
      properties:
        description: {type: string}
        address: {type: string, pattern: '^.+:[0-9]{1,5}$', description: "`HOST:PORT`."}
    SchedulerPhase:
      type: string
      description: A `Pending` one has not answered yet. The others have the pool of an `Unreachable` one.
      enum: [Pending, Ready, Unreachable]
    SchedulerStatus:
      type: object
      description: What Muster knows of a scheduler. Writes ignore it.
      properties:
        phase: {$ref: '#/components/schemas/SchedulerPhase'}
        reason: {type: string}
        clusters: {type: integer, description: The size of its pool.}

    Namespace:
      type: object
      description: Limits for a namespace. One needs no such resource to be used.
      required: [metadata]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Namespace, pattern: '^Namespace$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/NamespaceSpec'}
        status: {$ref: '#/components/schemas/NamespaceStatus'}
      example:
        metadata: {name: team-a}
        spec: {quota: {instances: 100, cpu: '50'}}
    NamespaceSpec:
      type: object
      description: What an administrator says about a namespace.
      properties:
        description: {type: string}
        quota: {$ref: '#/components/schemas/Quota'}
    Quota:
      type: object
      description: The most that the instances of a namespace may reserve. What is left out is not limited.
      properties:
        instances: {type: integer, minimum: 0}
        cpu: {$ref: '#/components/schemas/Cores'}
        memory: {$ref: '#/components/schemas/Size'}
        eips: {$ref: '#/components/schemas/Count'}
        storage: {type: object, additionalProperties: {$ref: '#/components/schemas/Size'}, description: Size by type.}
        devices: {type: object, additionalProperties: {$ref: '#/components/schemas/Count'}, description: Count by device.}
    NamespacePhase: {type: string, enum: [Active]}
    NamespaceStatus:
      type: object
      description: What its instances reserve, but for those that are stopping or lost. Writes ignore it.
      properties:
        phase: {$ref: '#/components/schemas/NamespacePhase'}
        instances: {type: integer}
        used: {$ref: '#/components/schemas/Capacity'}

    Explanation:
      type: object
      description: Why an instance is where it is, or where a workload's next instance would go, and why not elsewhere.
      required: [summary, candidates, ruledOut]
      properties:
        summary: {type: string}
        candidates:
          type: array
          description: The best clusters, in order. For an instance, its own is always among them.
          items: {$ref: '#/components/schemas/Candidate'}
        ruledOut: {type: array, items: {$ref: '#/components/schemas/RuledOut'}}
        nearestMiss: {type: string, description: "The cluster that came closest, and what it lacks."}
    Candidate:
      type: object
      description: A cluster that has room.
      required: [cluster, clusterNamespace, score, parts, fits]
      properties:
        cluster: {type: string}
        clusterNamespace: {type: string}
        current: {type: boolean, description: Whether the instance is on it.}
        score: {type: number, format: double}
        parts: {$ref: '#/components/schemas/ScoreParts'}
        price: {type: number, format: double}
        distanceKm: {type: number, format: double}
        tier: {type: integer, description: Its position in `placement.tiers`.}
        fits: {type: integer, description: How many instances it has room for.}
    ScoreParts:
      type: object
      description: Each score before it is weighted. The higher, the better; 1 is the best.
      properties:
        price: {type: number, format: double}
        distance: {type: number, format: double}
        room: {type: number, format: double}
        balance: {type: number, format: double}
    RuledOut:
      type: object
      description: How many clusters one filter removed.
      required: [filter, clusters, reason]
      properties:
        filter: {type: string, description: A stable word.}
        clusters: {type: integer}
        reason: {type: string, description: It reads on from "3 clusters".}
    Plan:
      type: object
      description: What an apply would do, if every instance that it starts turned ready.
      required: [items, starts, stops, waiting]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/PlanItem'}, description: "One for each document, in their order."}
        leftovers: {type: array, items: {$ref: '#/components/schemas/Leftover'}, description: Only with `prune`.}
        starts: {type: array, items: {$ref: '#/components/schemas/PlanInstances'}}
        stops: {type: array, items: {$ref: '#/components/schemas/PlanInstances'}}
        waiting: {type: array, items: {$ref: '#/components/schemas/PlanWaiting'}}
        warnings: {type: array, items: {type: string}}
    PlanItem:
      type: object
      description: What would become of one document. A refused one has a problem.
      required: [kind, name, result]
      properties:
        kind: {$ref: '#/components/schemas/Kind'}
        namespace: {type: string}
        name: {type: string}
        result: {type: string, enum: [created, changed, unchanged, refused]}
        differences: {type: array, items: {$ref: '#/components/schemas/Difference'}}
        warnings: {type: array, items: {type: string}}
        problem: {$ref: '#/components/schemas/Problem'}
    Difference:
      type: object
      description: One field of a spec, a label or an annotation that would change.
      required: [path]
      properties:
        path: {type: string}
        from: {type: string, description: As JSON. Absent when the field is added.}
        to: {type: string, description: As JSON. Absent when the field is removed.}
    PlanInstances:
      type: object
      description: How many instances of one workload would start, or stop, on one cluster.
      required: [namespace, workload, cluster, clusterNamespace, count]
      properties:
        namespace: {type: string}
        workload: {type: string}
        cluster: {type: string}
        clusterNamespace: {type: string}
        count: {type: integer}
    PlanWaiting:
      type: object
      description: A workload that would not be as wanted.
      required: [namespace, workload, code]
      properties:
        namespace: {type: string}
        workload: {type: string}
        code: {$ref: '#/components/schemas/WaitCode'}
        reason: {type: string}
    WhatIf:
      type: object
      description: What to suppose. It happens in the order add, apply, drain, lose.
      properties:
        lose: {type: array, items: {type: string}, description: "Clusters that stop answering, each as `KEY=VALUE,...`. A key is cluster, region, zone, operator, country, provider or `label:NAME`."}
        drain: {type: array, items: {type: string}, description: "Clusters that are drained, chosen in the same way."}
        resume: {type: boolean, description: "If failover would be held, go on as after it is resumed."}
        add: {type: array, items: {$ref: '#/components/schemas/WhatIfFile'}, description: "Resources to create. One that exists is refused."}
        apply: {type: array, items: {$ref: '#/components/schemas/WhatIfFile'}, description: "Resources to create or replace."}
      example: {lose: [region=eu-west]}
    WhatIfFile:
      type: object
      description: One file of documents, as apply takes them.
      required: [text]
      properties:
        name: {type: string, description: "For messages."}
        text: {type: string, description: "YAML or JSON."}
    Impact:
      type: object
      description: What would follow, once every failover delay has passed. Each list is cut at `limit`, with the worst or largest first.
      required: [revision, survivable, verdict, complete, failoverHeld, totals, cost, lost, drained, moves, workloadMoves, changes, unplaced, interrupted, applications, refused, warnings]
      properties:
        revision: {type: integer, format: int64, description: That of the fleet which was copied.}
        survivable: {type: boolean}
        verdict: {type: string, description: "One sentence."}
        complete: {type: boolean, description: "False if time ran out. It then does not count as survivable."}
        failoverHeld: {type: boolean, description: "Whether so many clusters would be unreachable that failover is held."}
        totals: {$ref: '#/components/schemas/ImpactTotals'}
        cost: {$ref: '#/components/schemas/ImpactCost'}
        lost: {type: array, items: {$ref: '#/components/schemas/StruckCluster'}}
        drained: {type: array, items: {$ref: '#/components/schemas/StruckCluster'}}
        moves: {type: array, items: {$ref: '#/components/schemas/ClusterMove'}, description: "Summed over the workloads."}
        workloadMoves: {type: array, items: {$ref: '#/components/schemas/WorkloadMove'}}
        changes: {type: array, items: {$ref: '#/components/schemas/ImpactChange'}}
        unplaced: {type: array, items: {$ref: '#/components/schemas/UnplacedWorkload'}}
        interrupted: {type: array, items: {$ref: '#/components/schemas/QualifiedName'}, description: "Workloads that would have no ready replica for a while, and then come back."}
        applications: {type: array, items: {$ref: '#/components/schemas/StoppedApplication'}}
        refused: {type: array, items: {$ref: '#/components/schemas/AppliedItem'}, description: "The documents that would be refused."}
        warnings: {type: array, items: {type: string}}
    ImpactTotals:
      type: object
      description: The counts of an impact. From `moves` on, they are the full lengths of the lists of those names.
      required: [lostClusters, drainedClusters, displaced, moved, started, stopped, missing, moves, workloadMoves, changes, unplaced, interrupted, applications, refused]
      properties:
        lostClusters: {type: integer}
        drainedClusters: {type: integer}
        displaced: {type: integer, description: "The instances on the lost and the drained clusters."}
        moved: {type: integer}
        started: {type: integer}
        stopped: {type: integer}
        missing: {type: integer, description: "Replicas with no place, but for those that are tolerated."}
        moves: {type: integer}
        workloadMoves: {type: integer}
        changes: {type: integer}
        unplaced: {type: integer}
        interrupted: {type: integer}
        applications: {type: integer}
        refused: {type: integer}
    ImpactCost:
      type: object
      description: The cores of the instances that run, at the prices of their clusters, for an hour.
      required: [before, after, change]
      properties:
        before: {type: number, format: double}
        after: {type: number, format: double}
        change: {type: number, format: double}
    QualifiedName:
      type: object
      description: A name with its namespace.
      required: [namespace, name]
      properties:
        namespace: {type: string}
        name: {type: string}
    StruckCluster:
      type: object
      description: A cluster that is lost or drained, with the instances that it has then.
      required: [namespace, name, instances]
      properties:
        namespace: {type: string}
        name: {type: string}
        instances: {type: integer}
    ClusterMove:
      type: object
      description: How many instances would move from one cluster to another.
      required: [from, to, count]
      properties:
        from: {$ref: '#/components/schemas/QualifiedName'}
        to: {$ref: '#/components/schemas/QualifiedName'}
        count: {type: integer}
    WorkloadMove:
      type: object
      description: How many instances of one workload would move from one cluster to another.
      required: [namespace, workload, from, to, count]
      properties:
        namespace: {type: string}
        workload: {type: string}
        from: {$ref: '#/components/schemas/QualifiedName'}
        to: {$ref: '#/components/schemas/QualifiedName'}
        count: {type: integer}
    ImpactChange:
      type: object
      description: The starts and stops of one workload on one cluster that are no move.
      required: [namespace, workload, cluster, started, stopped]
      properties:
        namespace: {type: string}
        workload: {type: string}
        cluster: {$ref: '#/components/schemas/QualifiedName'}
        started: {type: integer}
        stopped: {type: integer}
    UnplacedWorkload:
      type: object
      description: A workload that would be worse off.
      required: [namespace, workload, wanted, ready, missing, tolerated, reason]
      properties:
        namespace: {type: string}
        workload: {type: string}
        wanted: {type: integer}
        ready: {type: integer}
        missing: {type: integer, description: "The replicas that would not be ready, could not leave a drained cluster, or would be drained away to the last."}
        tolerated: {type: boolean, description: "It runs on each cluster or node, and lacks only the replicas of those that are out."}
        code: {$ref: '#/components/schemas/WaitCode'}
        reason: {type: string}
    StoppedApplication:
      type: object
      description: An application that would stop, in part or whole.
      required: [namespace, name, phase, recovers, stoppedParts, reason]
      properties:
        namespace: {type: string}
        name: {type: string}
        phase: {$ref: '#/components/schemas/PartPhase'}
        recovers: {type: boolean, description: "Whether it would be Active again."}
        stoppedParts: {type: array, items: {type: string}, description: "Those that Muster would stop, as by a termination behaviour."}
        reason: {type: string}
    LossRanking:
      type: object
      description: Every single loss of one sort, the worst first.
      required: [revision, by, survivable, complete, verdict, total, tried, failing, losses, warnings]
      properties:
        revision: {type: integer, format: int64, description: That of the fleet which was copied.}
        by: {type: string}
        survivable: {type: boolean}
        complete: {type: boolean, description: "Whether all were tried to their end. If not, it does not count as survivable."}
        verdict: {type: string}
        total: {type: integer}
        tried: {type: integer}
        failing: {type: integer, description: "How many of those that were tried are not survivable."}
        losses: {type: array, items: {$ref: '#/components/schemas/RankedLoss'}}
        warnings: {type: array, items: {type: string}}
    RankedLoss:
      type: object
      description: The head of the impact of one loss.
      required: [loss, survivable, verdict, complete, failoverHeld, totals, cost]
      properties:
        loss: {type: string, description: "As `lose` takes it."}
        survivable: {type: boolean}
        verdict: {type: string}
        complete: {type: boolean}
        failoverHeld: {type: boolean}
        totals: {$ref: '#/components/schemas/ImpactTotals'}
        cost: {$ref: '#/components/schemas/ImpactCost'}

    ClusterList:
      type: object
      description: One page of clusters.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Cluster'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    ProviderConfigList:
      type: object
      description: One page of provider configs.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/ProviderConfig'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    SecretList:
      type: object
      description: One page of secrets.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Secret'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    VolumeList:
      type: object
      description: One page of volumes.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Volume'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    WorkloadList:
      type: object
      description: One page of workloads.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Workload'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    InstanceList:
      type: object
      description: One page of instances.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Instance'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    Token:
      type: object
      description: What the bearer of one secret may do, and for how long. It is in no namespace.
      required: [metadata, spec]
      properties:
        apiVersion: {type: string, default: muster/v1, pattern: '^muster/v1$'}
        kind: {type: string, default: Token, pattern: '^Token$'}
        metadata: {$ref: '#/components/schemas/Metadata'}
        spec: {$ref: '#/components/schemas/TokenSpec'}
        status: {$ref: '#/components/schemas/TokenStatus'}
      example:
        metadata: {name: ci}
        spec: {role: operator, namespaces: [shop], expiresAfter: 720h}
    TokenRole:
      type: string
      description: >-
        The first three hold in `namespaces`. A `collector` and a `scheduler` serve the whole fleet. `cluster` acts for one
        cluster, and `join` is exchanged once for a certificate with that role.
      enum: [viewer, operator, admin, collector, scheduler, cluster, join]
    TokenSpec:
      type: object
      description: It never changes, except that a `join` token becomes a `cluster` one when it is spent.
      required: [role]
      properties:
        description: {type: string}
        role: {$ref: '#/components/schemas/TokenRole'}
        namespaces: {type: array, maxItems: 256, items: {type: string}, description: "For `viewer`, `operator` and `admin`: names, or `*` alone."}
        cluster: {type: string, description: For `cluster` and `join`.}
        clusterNamespace: {type: string, description: "Left out, `default`."}
        expiresAfter: {type: string, description: "A duration from `1s` to ten years. Left out, `1h` for `join` and never for the others."}
    TokenPhase: {type: string, enum: [Active, Expired, Revoked]}
    TokenStatus:
      type: object
      description: What Muster knows of a token. Writes ignore it.
      properties:
        phase: {$ref: '#/components/schemas/TokenPhase'}
        expiresAt: {type: string, format: date-time}
        createdBy: {type: string, description: The token that made it.}
        certified: {type: boolean, description: "Its secret was exchanged for a certificate, and opens nothing any more."}
    TokenList:
      type: object
      description: One page of tokens.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Token'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    IssuedToken:
      type: object
      description: A new token.
      required: [token]
      properties:
        token: {$ref: '#/components/schemas/Token'}
        secret: {type: string, description: What its bearer sends. Absent in a dry run.}
    TlsFacts:
      type: object
      description: What a client or an agent needs to know of the server's TLS.
      required: [authority, digest, grpc, grpcTls]
      properties:
        authority: {type: string, description: "The certificate of Muster's own authority, in PEM."}
        digest: {type: string, description: "`sha256:` and the digest of its public key."}
        grpc: {type: array, items: {type: string}, description: "Where agents join, as `HOST:PORT`."}
        grpcTls: {type: boolean, description: Whether those ports have TLS.}
    Bearer:
      type: object
      description: The caller's own token.
      required: [name, role, namespaces]
      properties:
        name: {type: string}
        role: {$ref: '#/components/schemas/TokenRole'}
        namespaces: {type: array, items: {type: string}, description: "Names, or `*` alone. Empty for the roles of one cluster."}
        cluster: {type: string}
        clusterNamespace: {type: string}
        expiresAt: {type: string, format: date-time, description: Absent if it does not expire.}
    SchedulerList:
      type: object
      description: One page of schedulers.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Scheduler'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    NamespaceList:
      type: object
      description: One page of namespaces.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Namespace'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    ComponentList:
      type: object
      description: One page of components.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Component'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    GroupList:
      type: object
      description: One page of groups.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Group'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    ApplicationList:
      type: object
      description: One page of applications.
      required: [items, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Application'}}
        next: {type: string, description: The cursor of the following page. Absent on the last.}
        revision: {type: integer, format: int64, description: Follow the events after this revision to miss no change.}
    Applied:
      type: object
      description: What became of each document, in the order in which they were given.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/AppliedItem'}}
        leftovers: {type: array, items: {$ref: '#/components/schemas/Leftover'}, description: Only with `prune`.}
        warnings: {type: array, items: {type: string}}
    AppliedItem:
      type: object
      description: What became of one document. A refused one has a problem.
      required: [kind, name, result]
      properties:
        kind: {$ref: '#/components/schemas/Kind'}
        namespace: {type: string}
        name: {type: string}
        result: {type: string, enum: [created, changed, unchanged, refused]}
        warnings: {type: array, items: {type: string}}
        problem: {$ref: '#/components/schemas/Problem'}
    Leftover:
      type: object
      description: What a prune did about one of the owner's resources that the documents no longer have.
      required: [kind, name, result]
      properties:
        kind: {$ref: '#/components/schemas/Kind'}
        namespace: {type: string}
        name: {type: string}
        result:
          type: string
          enum: [pruned, postponed, kept]
          description: >-
            One that is `pruned` is gone, or goes once its instances have. One that is `postponed` cannot go yet, and is left
            to a later apply. Without `pruneClusters`, clusters and their provider configs are `kept`.
        reason: {type: string, description: Why it is still there.}
        warnings: {type: array, items: {type: string}}
    Summary:
      type: object
      description: Counts by phase. A phase with none is left out.
      properties:
        clusters: {type: object, additionalProperties: {$ref: '#/components/schemas/Count'}}
        workloads: {type: object, additionalProperties: {$ref: '#/components/schemas/Count'}}
        instances: {type: object, additionalProperties: {$ref: '#/components/schemas/Count'}}
        failover: {$ref: '#/components/schemas/FailoverHold'}
    AuditList:
      type: object
      description: One page of the audit trail.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/AuditRecord'}}
        next: {type: string, description: The cursor of the following page. The last has none.}
    AuditRecord:
      type: object
      description: A change, a handing out of secrets, or a refusal. It never holds a body or a secret.
      required: [time, way, outcome, count]
      properties:
        time: {type: string, format: date-time}
        actor: {type: string, description: The token's name. Absent when no valid token was shown.}
        way: {$ref: '#/components/schemas/AuditWay'}
        address: {type: string, description: The IP address at the other end of the connection.}
        operation: {type: string, description: "An `operationId`, or a gRPC method."}
        kind: {$ref: '#/components/schemas/Kind'}
        namespace: {type: string, description: "Of a Namespace, its own name."}
        name: {type: string}
        outcome: {$ref: '#/components/schemas/AuditOutcome'}
        code: {$ref: '#/components/schemas/ErrorCode'}
        count: {type: integer, format: int64, description: "How many refusals it stands for, from its time on. A sum has no operation or target."}
    AuditWay: {type: string, enum: [rest, grpc, bridge, server]}
    AuditOutcome: {type: string, enum: [Created, Changed, Deleting, Deleted, Read, Refused]}
    KeyRotation:
      type: object
      description: What a rotation of the encryption key did.
      required: [key, resealed]
      properties:
        key: {type: string, description: The start of the new key's fingerprint.}
        resealed: {type: integer, format: int64, description: How many stored values are now encrypted with it.}
        members: {type: array, items: {type: string}, description: The members that have it.}
        warnings: {type: array, items: {type: string}}
    MemberList:
      type: object
      description: The members of a clustered control plane.
      required: [items]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Member'}}
    Member:
      type: object
      description: One process of a clustered control plane.
      required: [name, role, version, parts, dispatchers, reaches]
      properties:
        name: {type: string}
        role:
          type: string
          enum: [Active, Standby, Loading, Worker, Aside]
          description: >-
            Active has the controller's lease. Standby has the fleet in memory, and Loading not yet. Worker runs no
            controller. Aside takes no share of the clusters, because it has only just come or does not reach the active member.
        version: {type: string}
        url: {type: string, description: That of its REST API.}
        grpc: {type: string, description: The HOST:PORT at which agents join it.}
        parts: {type: array, items: {type: string, enum: [rest, grpc, bridge, controller, scheduler, collector, dispatcher]}}
        dispatchers: {type: array, items: {type: string}}
        reaches: {type: array, items: {type: string}, description: The members that answer it on the event bus.}
    FailoverHold:
      type: object
      description: Whether failover is held because too many clusters vanished at once.
      properties:
        held: {type: boolean}
        reason: {type: string}

    EventType:
      type: string
      description: What an event tells of.
      enum:
        [NamespaceCreated, NamespaceChanged, NamespaceDeleted, SchedulerCreated, SchedulerChanged, SchedulerReady,
        SchedulerUnreachable, SchedulerDeleted, TokenCreated, TokenSpent, TokenRevoked, TokenExpired, TokenDeleted, ProviderConfigCreated, ProviderConfigChanged, ProviderConfigDeleted,
        SecretCreated, SecretChanged, SecretDeleted, ClusterRegistered, ClusterChanged, ClusterStatusChanged,
        ClusterAttached, ClusterDetached, ClusterFailedOver, ClusterCordoned, ClusterUncordoned, ClusterDraining,
        ClusterDrained, ClusterStraysFound, ClusterStraysRemoving, ClusterProvisioning, ClusterProvisionFailed,
        ClusterMachineAdded, ClusterMachineLost, ClusterMachineDeleted,
        ClusterDeleting, ClusterUnregistered, ComponentDefined, ComponentChanged, ComponentDeleted, GroupDefined, GroupChanged,
        GroupDeleted, ApplicationCreated, ApplicationChanged, ApplicationActive, ApplicationInactive, ApplicationKeyRotated,
        ApplicationTerminating, ApplicationTerminated, ComponentCreated, ComponentActive, ComponentInactive,
        ComponentTerminating, ComponentTerminated, GroupScaled, GroupInstanceCreated, GroupInstanceActive,
        GroupInstanceInactive, GroupInstanceTerminating, GroupInstanceTerminated,
        WorkloadScaled, WorkloadCreated, WorkloadChanged, WorkloadReady,
        WorkloadDegraded, WorkloadSucceeded, WorkloadFailed, WorkloadDeleting,
        WorkloadDeleted, RolloutAdvanced, RolloutPaused, RolloutResumed,
        RolloutStalled, RolloutUndone, RolloutFinished, VolumeCreated, VolumeChanged, VolumeDeleting, VolumeDeleted,
        InstanceHeld, InstanceScheduled, InstanceStarting,
        InstanceRunning, InstanceChanged, InstanceCrashed, InstanceStopping, InstanceStopped, InstanceSucceeded,
        InstanceFailed, InstanceLost, InstanceAdopted, InstanceReleased, InstanceAbandoned, FailoverHeld, FailoverResumed]
    Event:
      type: object
      description: One change. Kind, namespace, name and uid are absent when it is about the fleet as a whole.
      required: [revision, time, type, actor, message]
      properties:
        revision: {type: integer, format: int64, description: Revisions have no gaps.}
        time: {type: string, format: date-time}
        type: {$ref: '#/components/schemas/EventType'}
        kind: {$ref: '#/components/schemas/Kind'}
        namespace: {type: string}
        name: {type: string}
        uid: {type: string}
        actor: {type: string, description: "Whose request caused it, or `muster`."}
        message: {type: string}
        data: {$ref: '#/components/schemas/EventData'}
    EventData:
      type: object
      description: The subject's state after the event.
      properties:
        phase: {type: string}
        ready: {type: boolean}
        workload: {type: string}
        cluster: {type: string}
        clusterNamespace: {type: string}
        part: {type: string, description: The id of the part of an application that the event is about. `phase` is then the part's.}
        workloads: {type: array, items: {type: string}, description: Of a new application.}
        aliases: {type: array, items: {type: string}, description: Of a new application.}
        hostNames: {type: array, items: {type: string}, description: Of a new application.}
    EventList:
      type: object
      description: Some events.
      required: [items, through, revision]
      properties:
        items: {type: array, items: {$ref: '#/components/schemas/Event'}}
        through: {type: integer, format: int64, description: How far the feed was read. Ask after it to go on.}
        revision: {type: integer, format: int64, description: The latest revision there is.}

    OrkaWorkload:
      type: object
      description: A template for instances. Key case is ignored in a request, and an unknown field gives a warning.
      required: [workload]
      properties:
        id: {type: string, readOnly: true, description: Its name.}
        version: {type: string, description: A request may give a number too.}
        workload: {$ref: '#/components/schemas/OrkaDefinition'}
      example:
        version: '1'
        workload: {kind: container, name: web, image: nginx, registry: docker, port: '80', environment: [MODE=live]}
    OrkaDefinition:
      type: object
      description: What the instances run.
      required: [kind, name, image]
      properties:
        kind: {type: string, description: "`container` or `Container`. `network` is refused."}
        name: {$ref: '#/components/schemas/Name'}
        image: {type: string}
        registry: {type: string, description: "`docker`, `ghcr` or `podman`."}
        port: {type: string, description: From 1 to 65535. A request may give a number too.}
        environment: {type: array, items: {type: string}, description: Each is `NAME=value`. A request may give objects too.}
        networks:
          type: array
          description: Kept and shown, but without effect. A request may spell it `network`.
          items: {type: string}
    OrkaInstanceRequest:
      type: object
      description: The workload to start an instance of.
      required: [workload_id]
      properties:
        workload_id: {type: string, description: It may be spelled `workload-id`.}
    OrkaInstance:
      type: object
      description: One copy of a workload.
      required: [id, name, workload_id, workload_name, ready, status, restarts, IP, port, host_port]
      properties:
        id: {type: string}
        name: {type: string}
        workload_id: {type: string}
        workload_name: {type: string}
        start_time: {type: string, format: date-time, description: When it was placed.}
        ready: {type: boolean}
        status: {$ref: '#/components/schemas/InstancePhase'}
        restarts: {type: integer}
        IP: {type: string, description: Where it listens. Empty until that is known.}
        port: {type: integer, description: The workload's port; 0 if it has none.}
        host_port: {type: integer, description: The port at `IP`; 0 until that is known.}
    OrkaError:
      type: object
      description: An error under `/v0`.
      required: [status, message]
      properties:
        status: {type: integer, description: The HTTP status.}
        message: {type: string, description: The cause and the remedy.}

    ErrorCode:
      type: string
      description: After `Unavailable` nothing was done. After `OutcomeUnknown` the write may or may not have been stored.
      enum:
        [Invalid, Unauthenticated, Forbidden, NotFound, MethodNotAllowed, AlreadyExists, Conflict, NoRoom, QuotaExceeded,
        RevisionGone, PreconditionFailed, TooLarge, UnsupportedMediaType, IdempotencyKeyReused, Overloaded,
        Internal, ClusterNotAnswering, SchedulerFailed, Unavailable, OutcomeUnknown]
    Problem:
      type: object
      description: An RFC 9457 problem document.
      required: [status, title, code, detail, remedy]
      properties:
        status: {type: integer, description: The HTTP status.}
        title: {type: string}
        code: {$ref: '#/components/schemas/ErrorCode'}
        detail: {type: string, description: The cause with its values.}
        remedy: {type: string, description: What to do about it.}
        errors: {type: array, items: {$ref: '#/components/schemas/FieldError'}}
    FieldError:
      type: object
      description: One bad field or parameter. Lines and columns count from 1.
      required: [path, message]
      properties:
        path: {type: string}
        message: {type: string}
        file: {type: string}
        line: {type: integer}
        column: {type: integer}
