"""`memsieve demo`."""

from memsieve.proxy.cli.common import ConfigOption, DataDirOption


def demo(config: ConfigOption = None, data_dir: DataDirOption = None) -> None:
    """Watch a poisoning attempt meet each action.

    It runs a real proxy with the default policy, in a temporary folder.
    """
    import uvloop

    from memsieve.proxy.demo import run

    uvloop.run(run())
