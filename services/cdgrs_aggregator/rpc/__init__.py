"""The thin gRPC layer: messages in, messages out."""
