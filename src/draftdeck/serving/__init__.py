"""Running a model: its engine, the gateway before it, and the record of its jobs."""
