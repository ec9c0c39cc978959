# Two replicas that share your PostgreSQL database. They need the Secret "trigon"; see docs/install.md.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: trigon
  labels: &labels
    app.kubernetes.io/name: trigon
spec:
  replicas: 2
  strategy:
    rollingUpdate:
      maxUnavailable: 0
  selector:
    matchLabels: *labels
  template:
    metadata:
      labels: *labels
    spec:
      automountServiceAccountToken: false
      # A Service's name would otherwise turn into variables that look like Trigon's flags.
      enableServiceLinks: false
      # The pause before stopping, then --timeout for the requests under way.
      terminationGracePeriodSeconds: 75
      securityContext:
        runAsNonRoot: true
        runAsUser: 10001
        runAsGroup: 10001
        seccompProfile:
          type: RuntimeDefault
      topologySpreadConstraints:
        - maxSkew: 1
          topologyKey: kubernetes.io/hostname
          whenUnsatisfiable: ScheduleAnyway
          labelSelector:
            matchLabels: *labels
      # A cache, which a new pod fills from the database. A pod that outgrows it is evicted.
      volumes:
        - name: segments
          emptyDir: {sizeLimit: 16Gi}
      containers:
        - name: trigon
          image: registry.example.com/trigon:0.1.0
          ports:
            - name: http
              containerPort: 8080
          env:
            - name: TRIGON_STORE
              valueFrom:
                secretKeyRef: {name: trigon, key: store}
            - name: TRIGON_WRITE_TOKEN
              valueFrom:
                secretKeyRef: {name: trigon, key: write-token}
            - name: TRIGON_READ_TOKEN
              valueFrom:
                secretKeyRef: {name: trigon, key: read-token, optional: true}
            - name: TRIGON_INDEX_DIR
              value: /var/cache/trigon
            # Large bodies under way take up to this much of the volume, and segments have the rest.
            - name: TRIGON_MAX_SPOOL
              value: 8Gi
          volumeMounts:
            - name: segments
              mountPath: /var/cache/trigon
          # Trigon takes its thread count and memory budget from the limits.
          resources:
            requests: {cpu: "1", memory: 2Gi, ephemeral-storage: 17Gi}
            limits: {cpu: "2", memory: 2Gi, ephemeral-storage: 17Gi}
          # /healthz answers while the layers load, however long that takes, so no startup probe is needed.
          readinessProbe:
            httpGet: {path: /readyz, port: http}
            periodSeconds: 2
            timeoutSeconds: 2
          livenessProbe:
            httpGet: {path: /healthz, port: http}
            periodSeconds: 10
            timeoutSeconds: 5
          # SIGTERM closes the port at once, so the Service must have stopped sending here by then.
          lifecycle:
            preStop:
              exec:
                command: [sleep, "5"]
          securityContext:
            allowPrivilegeEscalation: false
            readOnlyRootFilesystem: true
            capabilities:
              drop: [ALL]
---
apiVersion: v1
kind: Service
metadata:
  name: trigon
spec:
  selector:
    app.kubernetes.io/name: trigon
  ports:
    - name: http
      port: 8080
      targetPort: http
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: trigon
spec:
  maxUnavailable: 1
  selector:
    matchLabels:
      app.kubernetes.io/name: trigon
