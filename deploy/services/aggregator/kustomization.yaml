apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template]
nameSuffix: -aggregator
labels:
  - pairs: {app.kubernetes.io/component: aggregator}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/args, value: [python, -m, cdgrs_aggregator]}
      - {op: remove, path: /spec/template/spec/containers/0/env}
