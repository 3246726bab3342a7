from hypothesis import HealthCheck, settings

settings.register_profile(
    "rollsheet",
    derandomize=True,
    deadline=None,
    database=None,
    max_examples=50,
    suppress_health_check=list(HealthCheck),
)
settings.load_profile("rollsheet")
