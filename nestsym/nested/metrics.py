"""The names of the two metrics."""

from nestsym.errors import InputError

METRICS = ("fcm", "mem")


def checked_metric(metric: str) -> str:
    if not isinstance(metric, str) or metric.lower() not in METRICS:
        raise InputError(f"metric must be 'fcm' or 'mem', not {metric!r}")
    return metric.lower()
