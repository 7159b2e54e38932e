apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [../../template, ../../trainer]
nameSuffix: -restaurants
labels:
  - pairs: {app.kubernetes.io/component: restaurants}
    includeSelectors: true
