"""Ready hosts. Each module imports its engine, so none is imported before it is asked for."""
