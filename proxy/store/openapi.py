"""The OpenAPI document, made from the types that validate requests."""

from functools import cache
from importlib.metadata import version
from typing import Any

import msgspec

from memsieve.proxy.store import api
from memsieve.proxy.store.routes import ROUTES, Route

PATH = "/openapi.json"

# The gateway's answers as well as the store's own.
_FAILURES = {
    400: "The request is malformed, or its SQL failed",
    401: "No valid credential",
    403: "Blocked by a rule, or outside the caller's scopes",
    404: "Missing, withheld, or another scope's",
    409: "At odds with what the scope holds, or the scope was tampered with",
    413: "Past a limit on size",
    415: "The body is not JSON",
    429: "Past the caller's rate limit",
    502: "The answer could not be screened",
    503: "Overloaded, or the database or the log is unavailable",
}
_DECISION = {
    name: {"description": meaning, "schema": {"type": "string"}}
    for name, meaning in (
        ("Memsieve-Action", "allow, redact, quarantine or block"),
        ("Memsieve-Decision", "The decision's id in the audit log"),
    )
}


@cache
def document() -> bytes:
    kinds = {api.Held, api.Failure} | {k for r in ROUTES for k in (r.takes, r.gives) if k}
    _, schemas = msgspec.json.schema_components(
        sorted(kinds, key=lambda kind: kind.__name__), ref_template="#/components/schemas/{name}"
    )
    paths: dict[str, dict[str, Any]] = {}
    for route in ROUTES:
        paths.setdefault(route.path, {})[route.method.lower()] = _operation(route, schemas)
    return msgspec.json.encode(
        {
            "openapi": "3.1.0",
            "info": {"title": "memsieve", "version": version("memsieve")},
            "paths": paths,
            "components": {
                "schemas": schemas,
                "securitySchemes": {"key": {"type": "http", "scheme": "bearer"}},
            },
            "security": [{"key": []}, {}],  # over loopback with no principals, none is needed
        }
    )


def _operation(route: Route, schemas: dict[str, Any]) -> dict[str, Any]:
    responses = {"200": _response("Already there" if route.creates else "Done", route.gives)}
    if route.creates:
        responses["201"] = _response("Written", route.gives)
    if route.writes:
        responses["202"] = _response("Held for review", api.Held)
    responses |= {str(code): _response(why, api.Failure) for code, why in _FAILURES.items()}
    parameters = []
    operation = {
        "operationId": route.handler.__name__,
        "summary": route.summary,
        "responses": responses,
    }
    if "{id}" in route.path:
        memory_id = {"type": "string", "pattern": f"^{api.MEMORY_ID}$"}
        parameters.append(_parameter("id", "path", memory_id, required=True))
        if route.writes:
            parameters.append(_parameter("If-Match", "header", {"type": "string"}, required=False))
            responses["412"] = _response("The memory's version is not the one given", api.Failure)
    if route.takes and route.takes_body:
        operation["requestBody"] = {"required": True, "content": _json(route.takes)}
    elif route.takes:
        query = schemas[route.takes.__name__]
        for name, schema in query["properties"].items():
            parameters.append(_parameter(name, "query", schema, required=name in query["required"]))
    return operation | {"parameters": parameters}


def _parameter(name: str, place: str, schema: object, *, required: bool) -> dict[str, object]:
    return {"name": name, "in": place, "required": required, "schema": schema}


def _response(meaning: str, kind: type) -> dict[str, object]:
    return {"description": meaning, "headers": _DECISION, "content": _json(kind)}


def _json(kind: type) -> dict[str, object]:
    return {"application/json": {"schema": {"$ref": f"#/components/schemas/{kind.__name__}"}}}
