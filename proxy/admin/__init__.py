"""The admin port, which no agent's key opens.

app        the application: three open routes, and the API and the console, loaded on first use
settings   the config's `admin`, and the roles
tokens     from a token to a name and a role
requests   what an operator may ask, checked alike for the API and the console
desk       each operation with the role that it takes; the API and the console both call these
api        the desk as JSON
http       what the API and the console share of HTTP: routing, errors, downloads
"""
