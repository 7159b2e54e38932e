apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template]
nameSuffix: -gateway
labels:
  - pairs: {app.kubernetes.io/component: gateway}
    includeSelectors: true
patches:
  - target: {kind: Deployment}
    patch: |
      - {op: replace, path: /spec/template/spec/containers/0/args, value: [python, -m, cdgrs_gateway]}
      - {op: remove, path: /spec/template/spec/containers/0/env}
      - {op: add, path: /spec/template/spec/containers/0/ports/-, value: {name: http, containerPort: 8080}}
  - target: {kind: Service}
    patch: |
      - {op: remove, path: /spec/clusterIP}
      - {op: add, path: /spec/ports/-, value: {name: http, port: 8080}}
