# The services, and one Redis with a volume.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../services, redis.yaml]
images:
  - {name: cdgrs, newName: registry.example.com/cdgrs, newTag: 0.1.0}
configMapGenerator:
  - name: cdgrs
    behavior: merge
    literals:
      - CDGRS_REDIS_URL=redis://cdgrs-redis:6379
