# A domain's trainer. Its name label keeps it out of the domain's Service, autoscaler and disruption budget.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml]
