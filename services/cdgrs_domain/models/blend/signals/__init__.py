"""The signals of `blend`, a file for each kind. docs/contributing.md tells how to add one."""
