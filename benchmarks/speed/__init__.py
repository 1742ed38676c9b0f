"""Time every feature through every interface: `python -m benchmarks.speed`."""
