"""Figures and identities in words, the same in the terminal and in reports. Nothing is computed here."""

from collections.abc import Sequence

from msgspec.structs import asdict

from omnibench_spec import Backend, Causes, CausesDelta, GapPercentiles, Hardware, Model, Os, Percentiles

UNKNOWN = "–"


def percent(fraction: float | None, digits: int = 2) -> str:
    return UNKNOWN if fraction is None else f"{fraction * 100:.{digits}f}%"


def percent_range(interval: Sequence[float] | None, digits: int = 2) -> str:
    return UNKNOWN if interval is None else " to ".join(percent(end, digits) for end in interval)


def points(fraction: float | None) -> str:
    """A difference of two rates, in WER points."""
    return UNKNOWN if fraction is None else f"{fraction * 100:+.3f}"


def number(value: float | None, unit: str = "") -> str:
    """About three significant digits."""
    if value is None:
        return UNKNOWN
    return f"{value:,.0f}{unit}" if value >= 99.95 else f"{value:#.3g}{unit}"


def seconds(value: float | None) -> str:
    if value is None:
        return UNKNOWN
    if value >= 3600:
        return f"{value // 3600:,.0f} h {value % 3600 // 60:.0f} min"
    if value >= 120:
        return "{} min {} s".format(*divmod(round(value), 60))
    scale, unit = (1, " s") if value >= 0.9995 else (1e3, " ms") if value >= 9.995e-4 else (1e6, " µs")
    return number(value * scale, unit)


def spread(times: Percentiles | GapPercentiles) -> str:
    return f"median {seconds(times.p50)}, p90 {seconds(times.p90)}, p99 {seconds(times.p99)}"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


def tag_value(value: str) -> str:
    return value[:40] or "(empty)"


def by_cause(causes: Causes | CausesDelta, form: str) -> str:
    """The causes that are not 0, largest first. `form` formats a count."""
    counts = sorted(asdict(causes).items(), key=lambda item: -abs(item[1]))
    return ", ".join(f"{cause} {form.format(count)}" for cause, count in counts if count)


def model_name(model: Model) -> str:
    return f"{model.id} ({model.quantization})" if model.quantization else model.id


def run_name(label: str | None, model: Model) -> str:
    return label or model_name(model)


def backend_name(backend: Backend) -> str:
    details = _listed(backend.device, counted(backend.threads, "thread") if backend.threads else None)
    return " ".join(filter(None, (backend.name, backend.version, details and f"({details})")))


def machine_name(hardware: Hardware, os: Os | None = None) -> str:
    return _listed(
        hardware.soc,
        counted(hardware.cores, "core") if hardware.cores else None,
        f"{hardware.mem_gb:g} GiB" if hardware.mem_gb else None,
        hardware.accelerator,
        " ".join(filter(None, (os.name, os.version, os.arch))) if os else None,
    )


def _listed(*parts: str | None) -> str:
    return ", ".join(filter(None, parts))
