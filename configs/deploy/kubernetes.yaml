# memsieve as a sidecar between an agent and Mem0. Replace both images, and create the secret
# `memsieve` with the keys named below. The agent never gets Mem0's key, so it cannot go around.
apiVersion: v1
kind: ConfigMap
metadata:
  name: memsieve
data:
  memsieve.yaml: |
    admin_listen: 0.0.0.0:8751  # for the probes and Prometheus; agents come over loopback
    backends:
      - {url: "http://mem0:8000", api: mem0-oss, key_env: MEM0_API_KEY}
    principals:
      - {name: agent, key_env: AGENT_KEY, read: ["user:*"], write: ["user:*"]}
---
# A StatefulSet, because each replica's checkpoints must outlive its pod.
apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: agent
spec:
  serviceName: agent
  replicas: 2
  selector:
    matchLabels: {app: agent}
  template:
    metadata:
      labels: {app: agent}
      annotations: {prometheus.io/scrape: "true", prometheus.io/port: "8751"}
    spec:
      terminationGracePeriodSeconds: 70
      securityContext: {fsGroup: 10001, fsGroupChangePolicy: OnRootMismatch}
      initContainers:
        # A native sidecar: it is ready before the agent starts, and stops after the agent has.
        - name: memsieve
          restartPolicy: Always
          image: memsieve:0.1.0
          args: [serve, --config, /etc/memsieve/memsieve.yaml]
          # MEMSIEVE_DATABASE, MEMSIEVE_REDIS, MEMSIEVE_MASTER_KEY, MEMSIEVE_ADMIN_TOKEN,
          # MEM0_API_KEY and AGENT_KEY
          envFrom:
            - secretRef: {name: memsieve}
          ports:
            - {name: admin, containerPort: 8751}
          startupProbe:
            httpGet: {path: /readyz, port: admin}
            periodSeconds: 1
            failureThreshold: 60
          readinessProbe:
            httpGet: {path: /readyz, port: admin}
          livenessProbe:
            httpGet: {path: /healthz, port: admin}
            timeoutSeconds: 5
          resources:
            requests: {cpu: 250m, memory: 256Mi}
            limits: {memory: 2Gi}
          securityContext:
            runAsNonRoot: true
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: config, mountPath: /etc/memsieve, readOnly: true}
            - {name: data, mountPath: /data}
            - {name: scratch, mountPath: /tmp}
      containers:
        - name: agent
          image: your-agent:1.0
          env:
            - {name: MEM0_URL, value: "http://127.0.0.1:8750"}
            - name: MEM0_API_KEY
              valueFrom:
                secretKeyRef: {name: memsieve, key: AGENT_KEY}
      volumes:
        - name: config
          configMap: {name: memsieve}
        - name: scratch
          emptyDir: {}
  volumeClaimTemplates:
    - metadata: {name: data}
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 1Gi}
