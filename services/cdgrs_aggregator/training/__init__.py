"""The offline phase: when it runs, and what it does."""
