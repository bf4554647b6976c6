"""Who is calling, and what they may touch.

- `principal`: a caller and its scopes; `settings`: how the config describes one.
- `callers`: from a request's credential to a principal.
- `tokens`: the same for a JWT, checked with an issuer's keys (`jwks`); `claims` fills its scopes.
- `access`: whether the subjects that a message names lie within a principal's scopes.
- `rates`: rate limits.
"""
