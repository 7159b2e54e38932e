"""What domains and addresses may be called."""

from ipaddress import ip_address

DOMAIN_NAME = r"^[\w][\w.-]{0,62}$"

AGGREGATOR = "aggregator"
GATEWAY = "gateway"
REDIS = "redis"
RESERVED = (AGGREGATOR, GATEWAY, REDIS)


def split_address(address: str) -> tuple[str, int]:
    """Split `host:port`, where an IPv6 host is in brackets."""
    host, _, port = address.rpartition(":")
    if not host or not port.isdigit():
        raise ValueError(f"{address!r} is not of the form host:port")
    return host.strip("[]"), int(port)


def is_loopback(address: str) -> bool:
    """Say whether only this machine can reach `host:port`."""
    host, _ = split_address(address)
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host == "localhost"
