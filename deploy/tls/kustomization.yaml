# ../bundled-redis with TLS on every hop. The secret `cdgrs-tls` holds tls.crt, tls.key and ca.crt, as
# cert-manager writes them. The certificate names `cdgrs`, `cdgrs-redis` and whatever clients dial.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../bundled-redis]
configMapGenerator:
  - name: cdgrs
    behavior: merge
    literals:
      - CDGRS_TLS_CERTIFICATE=/tls/tls.crt
      - CDGRS_TLS_KEY=/tls/tls.key
      - CDGRS_TLS_AUTHORITY=/tls/ca.crt
      - CDGRS_TLS_SERVER_NAME=cdgrs
      - CDGRS_REDIS_URL=rediss://cdgrs-redis:6379
patches:
  - target: {kind: Deployment|StatefulSet}
    patch: |
      - op: add
        path: /spec/template/spec/volumes/-
        value: {name: tls, secret: {secretName: cdgrs-tls, defaultMode: 0440}}
      - op: add
        path: /spec/template/spec/containers/0/volumeMounts/-
        value: {name: tls, mountPath: /tls, readOnly: true}
  - target: {kind: Deployment}  # Kubernetes's gRPC probes do not speak TLS.
    patch: |
      apiVersion: apps/v1
      kind: Deployment
      metadata:
        name: any
      spec:
        template:
          spec:
            containers:
              - name: service
                startupProbe: {grpc: null, tcpSocket: {port: 50051}}
                readinessProbe: {grpc: null, tcpSocket: {port: 50051}}
                livenessProbe: {grpc: null, tcpSocket: {port: 50051}}
  - target: {kind: StatefulSet}
    patch: |
      - op: replace
        path: /spec/template/spec/containers/0/args
        value: [redis-server, /secrets/redis.conf, --dir, /data, --appendonly, "yes", --appendfsync, always,
                --save, "", --crash-log-enabled, "no", --port, "0", --tls-port, "6379",
                --tls-cert-file, /tls/tls.crt, --tls-key-file, /tls/tls.key, --tls-auth-clients, "no"]
