# What each service gets. A folder under ../services names it and, unless it is a domain, sets its command.
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources: [deployment.yaml, service.yaml, scaling.yaml]
