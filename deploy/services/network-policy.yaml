apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cdgrs-services
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: cdgrs}
  policyTypes: [Ingress]
  ingress:
    - from:  # A domain calls nobody.
        - podSelector:
            matchLabels: {app.kubernetes.io/name: cdgrs}
            matchExpressions:
              - {key: app.kubernetes.io/component, operator: In, values: [gateway, aggregator]}
      ports: [{port: 50051}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 9100}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cdgrs-gateway
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: cdgrs, app.kubernetes.io/component: gateway}
  policyTypes: [Ingress]
  ingress:
    - ports: [{port: 50051}, {port: 8080}]
---
apiVersion: networking.k8s.io/v1
kind: NetworkPolicy
metadata:
  name: cdgrs-trainers
spec:
  podSelector:
    matchLabels: {app.kubernetes.io/name: cdgrs-trainer}
  policyTypes: [Ingress]
  ingress:
    - from:
        - podSelector:
            matchLabels: {app.kubernetes.io/name: cdgrs, app.kubernetes.io/component: aggregator}
      ports: [{port: 50051}]
    - from:
        - namespaceSelector:
            matchLabels: {kubernetes.io/metadata.name: monitoring}
      ports: [{port: 9100}]
