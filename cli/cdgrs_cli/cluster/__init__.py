"""A whole cluster as processes of this machine."""

from cdgrs_cli.cluster.local import LocalCluster
from cdgrs_cli.cluster.signals import until_signalled

__all__ = ["LocalCluster", "until_signalled"]
