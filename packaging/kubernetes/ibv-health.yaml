# SPDX-License-Identifier: GPL-2.0 OR Linux-OpenIB
# The recorder on every node, and node-problem-detector with its check. Set the two images.
apiVersion: v1
kind: Namespace
metadata:
  name: ibv-health
  # The host's namespaces and paths need this level, though no container is privileged.
  labels: {pod-security.kubernetes.io/enforce: privileged}
---
apiVersion: v1
kind: ServiceAccount
metadata: {name: ibv-health, namespace: ibv-health}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRole
metadata: {name: ibv-health}
rules:
  - {apiGroups: [""], resources: [nodes], verbs: [get]}
  - {apiGroups: [""], resources: [nodes/status], verbs: [patch]}
  - {apiGroups: [""], resources: [events], verbs: [create, patch, update]}
---
apiVersion: rbac.authorization.k8s.io/v1
kind: ClusterRoleBinding
metadata: {name: ibv-health}
roleRef: {apiGroup: rbac.authorization.k8s.io, kind: ClusterRole, name: ibv-health}
subjects: [{kind: ServiceAccount, name: ibv-health, namespace: ibv-health}]
---
apiVersion: apps/v1
kind: DaemonSet
metadata: {name: ibv-health, namespace: ibv-health}
spec:
  selector:
    matchLabels: {app: ibv-health}
  template:
    metadata:
      labels: {app: ibv-health}
      annotations: {kubectl.kubernetes.io/default-container: record}
    spec:
      hostNetwork: true # for the netdevs, the error counters and the node's name
      hostPID: true # for who has a device open
      serviceAccountName: ibv-health
      automountServiceAccountToken: false
      nodeSelector: {kubernetes.io/os: linux}
      tolerations: [{operator: Exists}]
      securityContext:
        runAsUser: 18520
        runAsGroup: 18520
        seccompProfile: {type: RuntimeDefault}
      initContainers:
        - name: prepare
          image: ibv-health
          command:
            - sh
            - -ec
            - |
              chown 18520:18520 /var/lib/ibv_health /run/ibv_health
              cp /usr/local/bin/ibv_health /usr/local/share/ibv_health/node-problem-detector.json /plugin
          securityContext:
            runAsUser: 0
            capabilities: {drop: [ALL], add: [CHOWN]}
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
          volumeMounts:
            - {name: history, mountPath: /var/lib/ibv_health}
            - {name: state, mountPath: /run/ibv_health}
            - {name: plugin, mountPath: /plugin}
      containers:
        - name: record
          image: ibv-health
          command: [/usr/local/libexec/ibv_health/recorder, record, --textfile, /run/ibv_health/ibv_health.prom]
          securityContext:
            capabilities: {drop: [ALL], add: [SYS_PTRACE]} # for the names of other pods' libraries
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
          resources:
            requests: {cpu: 10m, memory: 32Mi}
          volumeMounts:
            - {name: history, mountPath: /var/lib/ibv_health}
            - {name: run, mountPath: /run}
            - {name: state, mountPath: /run/ibv_health}
            - {name: config, mountPath: /etc/rdma/ibv_health.d, readOnly: true}
        - name: detector
          image: node-problem-detector:v0.8.20
          command:
            - /node-problem-detector
            - --config.custom-plugin-monitor=/usr/local/bin/node-problem-detector.json
            - --port=0
            - --prometheus-port=0
          env:
            - {name: NODE_NAME, valueFrom: {fieldRef: {fieldPath: spec.nodeName}}}
          securityContext:
            capabilities: {drop: [ALL]}
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
          resources:
            requests: {cpu: 10m, memory: 64Mi}
          volumeMounts:
            - {name: plugin, mountPath: /usr/local/bin, readOnly: true}
            - {name: run, mountPath: /run}
            - {name: config, mountPath: /etc/rdma/ibv_health.d, readOnly: true}
            - {name: token, mountPath: /var/run/secrets/kubernetes.io/serviceaccount, readOnly: true}
      volumes:
        - {name: history, hostPath: {path: /var/lib/ibv_health, type: DirectoryOrCreate}}
        - {name: state, hostPath: {path: /run/ibv_health, type: DirectoryOrCreate}}
        - {name: run, emptyDir: {medium: Memory}}
        - {name: plugin, emptyDir: {}}
        - {name: config, configMap: {name: ibv-health, optional: true}}
        - name: token
          projected:
            sources:
              - serviceAccountToken: {path: token}
              - configMap: {name: kube-root-ca.crt, items: [{key: ca.crt, path: ca.crt}]}
