"""The console's pages. Only a POST changes anything.

overview     traffic, and what observed rules would have done
decisions    the log
queue        the review of held items
tracing      a trace, and the revoking of what it found
response     sanctions, freezing, erasure and sweeps
playground   a text against the policy
"""

from memsieve.proxy.console.pages import decisions, overview, playground, queue, response, tracing
from memsieve.proxy.console.visit import Page

PAGES: dict[str, Page] = {
    "GET /console/": overview.overview,
    "GET /console/decisions": decisions.search,
    "POST /console/decisions": decisions.search,
    "GET /console/decisions/export": decisions.export,
    "POST /console/decisions/verify": decisions.verify,
    "GET /console/decisions/{id}": decisions.detail,
    "GET /console/queue": queue.listing,
    "POST /console/queue": queue.listing,
    "POST /console/queue/settle": queue.settle,
    "GET /console/queue/{id}": queue.detail,
    "GET /console/trace": tracing.trace,
    "POST /console/trace": tracing.trace,
    "POST /console/report": tracing.report,
    "POST /console/revoke/preview": tracing.preview,
    "GET /console/revoke/preview": tracing.preview,
    "POST /console/revoke": tracing.revoke,
    "GET /console/response": response.sanctions,
    "POST /console/undo": response.undo,
    "POST /console/freeze": response.freeze,
    "POST /console/erase/preview": response.preview_erasure,
    "POST /console/erase": response.erase,
    "POST /console/sweep": response.sweep,
    "GET /console/playground": playground.playground,
    "POST /console/playground": playground.playground,
}
