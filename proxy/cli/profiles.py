"""`memsieve profiles`: list the shipped API profiles, and check one against recorded traffic."""

import re
import textwrap
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption, load_settings
from memsieve.proxy.cli.output import printable, say
from memsieve.proxy.cli.scan import EncodingOption
from memsieve.rules.errors import UserError

if TYPE_CHECKING:
    from memsieve.proxy.inputs.traffic import Exchange
    from memsieve.proxy.profiles.survey import Seen

app = typer.Typer(help="List API profiles, and check one against traffic.", no_args_is_help=True)

_WIDTH = 100


@app.command("list")
def list_(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Show the profiles that come with memsieve."""
    from memsieve.proxy.profiles.profile import Profile, shipped

    width = max(map(len, shipped())) + 2
    for name in shipped():
        print(_column(name.ljust(width), Profile.load(name).spec.description))


@app.command()
def check(
    profile: Annotated[str, typer.Argument(help="A shipped profile's name, or a file.")],
    traffic: Annotated[Path, typer.Argument(help="A HAR or JSON Lines file; - for stdin.")],
    upstream: Annotated[
        str, typer.Option(metavar="URL", help="The API's base URL; other traffic is passed over.")
    ] = "",
    encoding: EncodingOption = "utf-8",
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Show each exchange's route, subjects and screened strings. Exits with 1 on a problem."""
    from memsieve.proxy.inputs.traffic import exchanges
    from memsieve.proxy.profiles.profile import Profile
    from memsieve.proxy.profiles.reader import Reader
    from memsieve.proxy.profiles.reading import Bounds
    from memsieve.proxy.profiles.survey import survey

    limits = load_settings(config, data_dir).limits
    reader = Reader(Profile.load(profile), Bounds(limits.depth, limits.items))
    if (mcp := reader.profile.spec.mcp) and not mcp.tools:
        raise UserError(f"{profile} is an MCP tool map; only a REST API's profile can be checked")
    recorded = list(exchanges(traffic, encoding))
    chosen = list(_of_the_api(recorded, upstream))
    if not chosen:
        under = " under that URL; check --upstream" if upstream else "; record some"
        raise UserError(f"{traffic}: holds no exchange{under}")
    if len(origins := sorted({exchange.origin for exchange in chosen})) > 1 and not upstream:
        listed = ", ".join(filter(None, origins[:5]))
        raise UserError(f"{traffic}: holds traffic to {listed}; name the API with --upstream")
    failed = 0
    for exchange in chosen:
        found = survey(reader, exchange)
        say(f"{exchange.where}: {found.route}  {found.operation}".rstrip())
        _show("request", found.request)
        _show("response", found.response)
        for problem in found.problems:
            print(f"  PROBLEM: {printable(problem)}")
        failed += bool(found.problems)
    passed_over = len(recorded) - len(chosen)
    others = f", {passed_over} passed over" if passed_over else ""
    print(f"Exchanges: {len(chosen)} checked, {failed} with problems{others}.")
    raise typer.Exit(1 if failed else 0)


def _of_the_api(recorded: Iterable[Exchange], upstream: str) -> Iterator[Exchange]:
    """A browser's recording also holds other sites, data URLs and CORS preflights."""
    if not (base := re.fullmatch(r"(https?://[^/]+)?(/.*?)??/?", upstream, re.IGNORECASE)):
        raise UserError("--upstream is not a URL; write one like https://memory.example/api")
    origin, prefix = (base[1] or "").lower(), base[2] or ""
    for exchange in recorded:
        is_preflight = "Access-Control-Request-Method" in exchange.request.headers
        is_ours = not origin or exchange.origin in ("", origin)
        if is_ours and exchange.target.startswith(f"{prefix}/") and not is_preflight:
            yield exchange._replace(target=exchange.target.removeprefix(prefix))


def _show(side: str, seen: Seen) -> None:
    from memsieve.proxy.profiles.survey import Treatment

    guessed = f" ({seen.guessed} guessed)" if seen.guessed else ""
    facts = [
        f"subject {', '.join(seen.subjects)}" if seen.subjects else "",
        f"items {seen.items}{guessed}" if seen.items else "",
        seen.note,
    ]
    if seen.places or seen.items or seen.note:
        print(_column(f"  {side:10}", "; ".join(filter(None, facts)) or "no subject"))
    for treatment in Treatment:
        if places := seen.places.get(treatment):
            print(_column(f"    {treatment:17}", ", ".join(places)))


def _column(label: str, text: str) -> str:
    indent = " " * len(label)
    return label + textwrap.fill(
        printable(text),
        _WIDTH,
        initial_indent=indent,
        subsequent_indent=indent,
        break_long_words=False,
        break_on_hyphens=False,
    ).removeprefix(indent)
