apiVersion: v1
kind: Service
metadata:
  name: cdgrs-trainer
spec:
  clusterIP: None
  selector: {app.kubernetes.io/name: cdgrs-trainer}
  ports:
    - {name: grpc, port: 50051}
