"""`python -m cdgrs_cli` is `cdgrs`."""

from cdgrs_cli.main import main

if __name__ == "__main__":
    main()
