apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template, ../../trainer]
nameSuffix: -hotels
labels:
  - pairs: {app.kubernetes.io/component: hotels}
    includeSelectors: true
