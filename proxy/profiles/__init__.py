"""API profiles: YAML that says where an API keeps memories, subjects and ids.

- `language`: what a profile may say; `paths` and `notation`: its paths and templates.
- `calls`: the requests that memsieve makes on its own account.
- `profile`: loading, route matching, and answers in the API's own shapes.
- `message`: bytes to JSON and back, once, with nothing ambiguous let through.
  `multipart` and `events` are two further framings.
- `reading`: a message as items that can be changed or taken out; `strings` finds their fields,
  and `tables` makes items of parallel arrays.
- `reader`: the two steps together, for a request or a response.
- `subjects`: whose memory an object or a filter is about.
- `survey`: what a profile makes of a recorded exchange, for `memsieve profiles check`.

Nothing here knows a vendor: the shipped profiles are in `configs/profiles`.
"""
