apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template, ../../trainer]
nameSuffix: -attractions
labels:
  - pairs: {app.kubernetes.io/component: attractions}
    includeSelectors: true
