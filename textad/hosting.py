"""What the operator of a shared server decides."""

import ipaddress
import os


def is_loopback(host: str | None) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host or "").is_loopback
    except ValueError:
        return False


def listed(variable: str) -> list[str]:
    """The comma-separated items of an environment variable."""
    return [item.strip() for item in os.environ.get(variable, "").split(",") if item.strip()]
