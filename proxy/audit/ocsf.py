"""A decision as an OCSF 1.8 event, with the `security_control` profile.

It is a Detection Finding where a rule fired, and Datastore Activity otherwise.
"""

from typing import Any

from memsieve.proxy.audit.entries import Entry
from memsieve.proxy.audit.records import microseconds

_DETECTION_FINDING, _FINDINGS, _CREATE = 2004, 2, 1
_DATASTORE_ACTIVITY, _APPLICATION_ACTIVITY = 6005, 6
_OTHER = 99
_RULE_ANALYTIC = 1
_SUCCESS, _FAILURE = 1, 2

_ACTIVITIES = {"read": 1, "sql": 4, "write": 5, "delete": 7}
# action_id and disposition_id
_CONTROLS = {"allow": (1, 1), "block": (2, 2), "quarantine": (2, 3), "redact": (4, 11)}
_OBSERVED = 3, 15
_SEVERITIES = {"allow": 1, "redact": 2, "quarantine": 3, "block": 4}
_PRODUCT = {"name": "memsieve", "vendor_name": "memsieve"}
_PROFILES = ["security_control"]


def event(e: Entry) -> dict[str, Any]:
    rules, action = e.rules, e.action
    observed = action == "allow" and e.would_be != "allow"
    action_id, disposition_id = _OBSERVED if observed else _CONTROLS[action]
    items = e.all_items
    found: dict[str, Any] = {
        "time": microseconds(e.id) // 1000,
        "severity_id": _SEVERITIES[e.would_be if observed else action],
        "action_id": action_id,
        "disposition_id": disposition_id,
        "message": f"{e.operation} by {e.principal}: {action}",
        "metadata": {
            "version": "1.8.0",
            "product": _PRODUCT,
            "profiles": _PROFILES,
            "uid": e.id,
            "tenant_uid": e.tenant,
        },
        "unmapped": {
            "operation": e.operation,
            "route": e.route,
            "channel": e.channel,
            "subjects": e.subjects,
            "would_be": e.would_be,
            "item_ids": [item.id for item in items if item.id],
            "fingerprints": [item.fingerprint for item in items if item.fingerprint],
            "backend_status": e.status,
            "reason": e.reason,
            "policy": e.policy,
        },
    }
    actor = {"user": {"name": e.principal}}
    # A source may be a Unix socket, or erased, and the class requires an endpoint.
    endpoint = {"ip": e.source} if e.source else {"name": "unknown"}
    refusal = e.refusal or (e.outcome and e.outcome.refusal)
    if refusal:
        found["status_detail"] = refusal
    if rules:
        kind, category, activity = _DETECTION_FINDING, _FINDINGS, _CREATE
        analytics = [{"uid": rule, "name": rule, "type_id": _RULE_ANALYTIC} for rule in rules]
        found["finding_info"] = {
            "uid": e.id,
            "title": ", ".join(rules),
            "analytic": analytics[0],
            "related_analytics": analytics[1:],
        }
        found["evidences"] = [{"actor": actor, "src_endpoint": endpoint}]
    else:
        kind, category = _DATASTORE_ACTIVITY, _APPLICATION_ACTIVITY
        activity = _ACTIVITIES.get(e.operation, _OTHER)
        if activity == _OTHER:
            found["activity_name"] = e.route or e.operation
        found["actor"], found["src_endpoint"] = actor, endpoint
        found["database"] = {"name": e.backend or "memsieve", "type_id": 0}
        found["status_id"] = _FAILURE if refusal or (e.status or 0) >= 400 else _SUCCESS
    found["class_uid"], found["category_uid"] = kind, category
    found["activity_id"], found["type_uid"] = activity, kind * 100 + activity
    return found
