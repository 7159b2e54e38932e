# An example to edit: the services, on your own Redis behind Sentinel, with hotels on a second one.
# The password is `cdgrs_redis_password` in the secret `cdgrs`.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../services]
images:
  - {name: cdgrs, newName: registry.example.com/cdgrs, newTag: 0.1.0}
configMapGenerator:
  - name: cdgrs
    behavior: merge
    literals:
      - CDGRS_REDIS_URL=rediss://mymaster
      - CDGRS_REDIS_SENTINELS=["sentinel-0.example.com:26379", "sentinel-1.example.com:26379"]
patches:
  - target: {kind: Deployment, labelSelector: app.kubernetes.io/component=hotels}  # Its trainer too.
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
                env:
                  - {name: CDGRS_REDIS_URL, value: "rediss://hotels.example.com:6379"}
                  - {name: CDGRS_REDIS_SENTINELS, value: "[]"}
