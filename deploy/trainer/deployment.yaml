apiVersion: apps/v1
kind: Deployment
metadata:
  name: cdgrs-trainer
spec:
  replicas: 1
  selector:
    matchLabels: {app.kubernetes.io/name: cdgrs-trainer}
  template:
    metadata:
      labels: {app.kubernetes.io/name: cdgrs-trainer}
    spec:
      automountServiceAccountToken: false
      enableServiceLinks: false  # They would be named CDGRS_..., like the settings.
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: service
          image: cdgrs
          args: [python, -m, cdgrs_domain.training]
          envFrom:
            - configMapRef: {name: cdgrs}
          env:
            - name: CDGRS_DOMAIN
              valueFrom:
                fieldRef: {fieldPath: "metadata.labels['app.kubernetes.io/component']"}
          ports:
            - {name: grpc, containerPort: 50051}
            - {name: metrics, containerPort: 9100}
          startupProbe:
            grpc: {port: 50051}
            periodSeconds: 2
            failureThreshold: 300
          readinessProbe:
            grpc: {port: 50051}
            periodSeconds: 5
            timeoutSeconds: 3
          livenessProbe:
            grpc: {port: 50051}
            timeoutSeconds: 5
            failureThreshold: 6
          resources:  # It is idle between refreshes, and holds the whole domain during one.
            requests: {cpu: 250m, memory: 512Mi}
            limits: {cpu: "2", memory: 6Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: tmp, mountPath: /tmp}
      volumes:
        - name: secrets
          secret: {secretName: cdgrs, defaultMode: 0440}
        - name: tmp
          emptyDir: {sizeLimit: 256Mi}
