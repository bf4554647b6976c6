"""Data that ships with memsieve: API profiles, example configs and deployment files."""
