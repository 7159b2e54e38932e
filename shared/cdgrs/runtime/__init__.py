"""What every service needs to run: settings, the gRPC server and channels, logs and metrics."""
