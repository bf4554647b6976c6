"""The admin port, which no agent's key opens.

- `app`: the application, with the three open routes: `/healthz`, `/readyz` and `/metrics`.
- `tokens`: who may use the rest.
"""
