apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template, ../../trainer]
nameSuffix: -shopping
labels:
  - pairs: {app.kubernetes.io/component: shopping}
    includeSelectors: true
