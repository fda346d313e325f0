"""The desks inside other tools: Gymnasium, Inspect, TRL and verifiers. Each module needs the extra of its name."""
