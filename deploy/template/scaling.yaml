apiVersion: autoscaling/v2
kind: HorizontalPodAutoscaler
metadata:
  name: cdgrs
spec:
  scaleTargetRef: {apiVersion: apps/v1, kind: Deployment, name: cdgrs}
  minReplicas: 2
  maxReplicas: 8
  metrics:
    - type: Resource
      resource:
        name: cpu
        target: {type: Utilization, averageUtilization: 100}  # Half of the one core that a replica can use.
---
apiVersion: policy/v1
kind: PodDisruptionBudget
metadata:
  name: cdgrs
spec:
  maxUnavailable: 1
  selector:
    matchLabels: {app.kubernetes.io/name: cdgrs}
