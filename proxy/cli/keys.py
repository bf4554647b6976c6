"""`memsieve keys`: API keys for principals. The config holds only their hashes."""

import json
import secrets
import sys
from typing import Annotated

import typer

from memsieve.proxy.cli.common import ConfigOption, DataDirOption, load_settings, printable
from memsieve.rules.errors import UserError

app = typer.Typer(help="Make and list the principals' API keys.", no_args_is_help=True)

ScopesOption = Annotated[
    list[str] | None, typer.Option(metavar="SCOPE", help="Such as user:alice; may be repeated.")
]


@app.command()
def new(
    name: Annotated[str, typer.Argument(help="The principal's name.")],
    read: ScopesOption = None,
    write: ScopesOption = None,
    config: ConfigOption = None,
    data_dir: DataDirOption = None,
) -> None:
    """Make a key, and print it once with the lines to add to the config."""
    from memsieve.proxy.identity.settings import PrincipalSettings, hash_key
    from memsieve.rules import yamlfile

    key = f"msk_{secrets.token_urlsafe(32)}"
    entry = {"name": name, "key_sha256": hash_key(key), "read": read or [], "write": write or []}
    # JSON is YAML, and quotes whatever a name may hold.
    lines = [f"{field}: {json.dumps(value, ensure_ascii=False)}" for field, value in entry.items()]
    yamlfile.parse("\n".join(lines).encode(), "the new principal").validate(PrincipalSettings)
    print(f"# The key, which is stored nowhere: {key}")
    print("principals:\n  - " + "\n    ".join(lines))


@app.command("hash")
def hash_(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Print the key_sha256 of a key read from standard input."""
    from memsieve.proxy.identity.settings import hash_key

    if not (key := sys.stdin.read().strip()):
        raise UserError("no key on standard input; pipe one in")
    print(hash_key(key))


@app.command("list")
def list_(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """List the principals, with their scopes."""
    principals = load_settings(config, data_dir).principals
    if not principals:
        print("No principals are configured: loopback callers are served, as `local`.")
    for one in principals:
        print(
            printable(
                f"{one.name}  keys={len(one.key_env) + len(one.key_sha256)}  channel={one.channel}"
                f"  read={','.join(one.read) or '-'}  write={','.join(one.write) or '-'}"
                + ("  admin" if one.admin else "")
            )
        )
