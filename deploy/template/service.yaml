apiVersion: v1
kind: Service
metadata:
  name: cdgrs
spec:
  clusterIP: None  # DNS lists every replica, and callers take turns among them.
  selector: {app.kubernetes.io/name: cdgrs}
  ports:
    - {name: grpc, port: 50051}
