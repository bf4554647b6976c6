"""The template environment."""

from datetime import datetime

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup, escape

from memsieve.proxy.console import hostile
from memsieve.proxy.wording import counted
from memsieve.rules.operation import Channel, Kind
from memsieve.rules.verdict import Action


def _finalize(value: object) -> object:
    """Applied to all that a template prints, so that none can forget it."""
    if value is None:
        return ""
    return value if isinstance(value, Markup) else hostile.spelt_out(str(value))


def _when(time: datetime | str | None) -> str:
    """Every time that memsieve keeps is in UTC."""
    return str(time)[:19].replace("T", " ") if time else "before the log began"


_environment = Environment(
    loader=PackageLoader(__package__),
    autoescape=True,
    finalize=_finalize,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
_environment.filters.update(
    visible=hostile.visible,
    excerpt=hostile.excerpt,
    # For a form's field, which must come back as it was typed.
    verbatim=escape,
    when=_when,
    counted=counted,
    number="{:,}".format,
)
_environment.globals.update(ACTIONS=list(Action), KINDS=list(Kind), CHANNELS=list(Channel))


def render(template: str, /, **context: object) -> bytes:
    """Blocking."""
    return _environment.get_template(template).render(context).encode(errors="replace")
