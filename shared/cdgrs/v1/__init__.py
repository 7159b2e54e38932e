"""Generated from protos/cdgrs/v1 by protos/generate."""
