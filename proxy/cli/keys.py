"""`memsieve keys`: API keys for principals. The config holds only their hashes."""

import json
import secrets
import sys
from typing import TYPE_CHECKING, Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption, load_settings
from memsieve.proxy.cli.output import remark, say
from memsieve.rules.errors import UserError

if TYPE_CHECKING:
    from memsieve.proxy.identity.settings import IssuerSettings, PrincipalSettings

app = typer.Typer(help="Make and list keys for principals and operators.", no_args_is_help=True)

ScopesOption = Annotated[
    list[str] | None, typer.Option(metavar="SCOPE", help="Such as user:alice; may be repeated.")
]


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The principal's or the operator's name.")],
    read: ScopesOption = None,
    write: ScopesOption = None,
    role: Annotated[
        str | None,
        typer.Option(metavar="viewer|reviewer|admin", help="Make an operator's token instead."),
    ] = None,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Make a key, and print it once with the lines to add to the config."""
    from memsieve.proxy.config import Config
    from memsieve.proxy.identity.settings import hash_key
    from memsieve.rules import yamlfile

    if role and (read or write):
        raise UserError("an operator's token has no scopes; give --role, or --read and --write")
    key = f"{'msa' if role else 'msk'}_{secrets.token_urlsafe(32)}"
    grants = {"role": role} if role else {"read": read or [], "write": write or []}
    entry = {"name": name, "key_sha256": hash_key(key), **grants}
    # JSON is YAML, and quotes whatever a name may hold.
    lines = [f"{field}: {json.dumps(value, ensure_ascii=False)}" for field, value in entry.items()]
    section, indent = ("admin:\n  tokens:", " " * 4) if role else ("principals:", " " * 2)
    text = f"{section}\n{indent}- " + f"\n{indent}  ".join(lines)
    yamlfile.parse(text.encode(), "the new entry").validate(Config)
    # On standard error, so that `>> memsieve.yaml` saves the hash and never the key.
    remark(f"# The key, which is stored nowhere: {key}")
    print(f"\n{text}")  # That file may lack a last line break.


@app.command("hash")
def hash_(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Print the key_sha256 of a key read from standard input."""
    from memsieve.proxy.identity.settings import hash_key

    if not (key := sys.stdin.read().strip()):
        raise UserError("no key on standard input; pipe one in")
    print(hash_key(key))


@app.command("list")
def list_(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """List the principals and issuers, with their scopes."""
    settings = load_settings(config, data_dir)
    if settings.open_to_loopback:
        print("No principals are configured: loopback callers are served, as `local`.")
    for one in settings.principals:
        _print_grants(f"{one.name}  keys={len(one.key_env) + len(one.key_sha256)}", one)
    for issuer in settings.issuers:
        _print_grants(f"{issuer.name}:*  issuer={issuer.issuer}", issuer)


def _print_grants(who: str, one: PrincipalSettings | IssuerSettings) -> None:
    scopes = f"read={','.join(one.read) or '-'}  write={','.join(one.write) or '-'}"
    say(f"{who}  channel={one.channel}  {scopes}" + "  admin" * one.admin)
