"""The gateway: the public API over gRPC and HTTP, and the web page."""
