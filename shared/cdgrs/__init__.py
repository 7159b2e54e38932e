"""The CDGRS contract, its Python client, and what every service needs to run."""
