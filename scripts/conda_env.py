"""Make an environment from conda-forge on a machine that has no micromamba: DIR SPEC..."""

import asyncio
import sys

from rattler import VirtualPackage, install, solve


async def create(target: str, specs: list[str]) -> None:
    records = await solve(["conda-forge"], specs, virtual_packages=VirtualPackage.detect())
    await install(records, target_prefix=target, show_progress=False)


asyncio.run(create(sys.argv[1], sys.argv[2:]))
