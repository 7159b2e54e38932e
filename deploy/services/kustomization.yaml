# Every service, without a Redis. Apply ../bundled-redis or ../outside-redis.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [restaurants, hotels, attractions, shopping, aggregator, gateway, network-policy.yaml]
configMapGenerator:
  - name: cdgrs
    literals:
      - CDGRS_LISTEN=0.0.0.0:50051
      - CDGRS_HTTP_LISTEN=0.0.0.0:8080
      - CDGRS_METRICS_LISTEN=0.0.0.0:9100
      - CDGRS_SECRETS_DIR=/secrets
      - CDGRS_AGGREGATOR=dns:///cdgrs-aggregator:50051
      - >-
        CDGRS_DOMAINS={"restaurants": "dns:///cdgrs-restaurants:50051",
        "hotels": "dns:///cdgrs-hotels:50051",
        "attractions": "dns:///cdgrs-attractions:50051",
        "shopping": "dns:///cdgrs-shopping:50051"}
      - >-
        CDGRS_TRAINERS={"restaurants": "dns:///cdgrs-trainer-restaurants:50051",
        "hotels": "dns:///cdgrs-trainer-hotels:50051",
        "attractions": "dns:///cdgrs-trainer-attractions:50051",
        "shopping": "dns:///cdgrs-trainer-shopping:50051"}
