apiVersion: apps/v1
kind: StatefulSet
metadata:
  name: cdgrs-redis
spec:
  serviceName: cdgrs-redis
  selector:
    matchLabels: {app.kubernetes.io/name: cdgrs-redis}
  template:
    metadata:
      labels: {app.kubernetes.io/name: cdgrs-redis}
    spec:
      automountServiceAccountToken: false
      securityContext:
        runAsNonRoot: true
        runAsUser: 999
        fsGroup: 999
        seccompProfile: {type: RuntimeDefault}
      containers:
        - name: redis
          image: redis:7.2
          # Redis never deletes a copy of the data that it was writing when it died. It would outlive erasures.
          command: [sh, -c, 'rm -f /data/temp-* && exec "$@"', sh]
          args: [redis-server, /secrets/redis.conf, --dir, /data, --appendonly, "yes", --appendfsync, always,
                 --save, "", --crash-log-enabled, "no"]
          ports:
            - {name: redis, containerPort: 6379}
          readinessProbe:
            tcpSocket: {port: 6379}
          resources:
            requests: {cpu: 250m, memory: 512Mi}
            limits: {memory: 4Gi}
          securityContext:
            readOnlyRootFilesystem: true
            allowPrivilegeEscalation: false
            capabilities: {drop: [ALL]}
          volumeMounts:
            - {name: secrets, mountPath: /secrets, readOnly: true}
            - {name: data, mountPath: /data}
      volumes:
        - name: secrets
          secret:
            secretName: cdgrs
            defaultMode: 0440
            items: [{key: redis.conf, path: redis.conf}]
  volumeClaimTemplates:
    - metadata:
        name: data
      spec:
        accessModes: [ReadWriteOnce]
        resources:
          requests: {storage: 10Gi}
---
apiVersion: v1
kind: Service
metadata:
  name: cdgrs-redis
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: cdgrs-redis}
  ports:
    - {name: redis, port: 6379}
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cdgrs-redis
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: cdgrs-redis}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchExpressions:
              - {key: app.kubernetes.io/name, operator: In, values: [cdgrs, cdgrs-trainer]}
      ports: [{port: 6379}]
