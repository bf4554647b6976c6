"""Trains the model and writes it into the package."""

from pathlib import Path
from typing import Annotated

import typer

from memsieve.detectors.injection.training.fitting import Table
from memsieve.detectors.injection.training.mixture import mixture


def train(
    corpus: Annotated[Path, typer.Argument(help="The folder of training *.jsonl.gz files.")],
    output: Path = Path(__file__).parents[1] / "model.npz",
) -> None:
    if not any(corpus.glob("*.jsonl.gz")):
        raise typer.BadParameter(f"{corpus} holds no *.jsonl.gz file; name the train folder itself")
    examples = mixture(corpus)
    Table(examples).fit().save(output)
    typer.echo(f"{output}: {output.stat().st_size:,} bytes, from {len(examples):,} examples")


if __name__ == "__main__":
    typer.run(train)
