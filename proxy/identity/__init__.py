"""Who is calling, and what they may touch.

- `principal`: a caller and its scopes; `settings`: how the config describes one.
- `callers`: from a request's credential to a principal.
- `access`: whether the subjects that a message names lie within a principal's scopes.
- `rates`: rate limits.
"""
