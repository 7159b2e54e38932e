collect_ignore = ["compose"]  # It needs a container engine, and runs only when named: `make test-compose`.
