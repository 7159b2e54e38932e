"""The calls that the aggregator makes: arrays in, arrays out. With `rpc`, its gRPC layer."""
