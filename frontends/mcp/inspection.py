"""The tools that change nothing: explain, check, plan, the investigator's own, and propose."""

from inspect import Parameter, Signature
from typing import Annotated, Any

from mcp.server import MCPServer
from pydantic import Field

from load_doctor.agent import api, gpu_plan
from load_doctor.agent.answer import with_fix_first
from load_doctor.agent.investigator.briefing import machine_tools
from load_doctor.agent.investigator.tools import text_tools
from load_doctor.agent.investigator.tools.base import Tool
from load_doctor.agent.investigator.tools.conclusion import Propose
from load_doctor.mcp.tools import Folder, Function, Words, serve
from load_doctor.mcp.workspace import Workspace, command_in
from load_doctor.tools.domain.change import Change
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Family, OperatorCall


def register(server: MCPServer[Any], workspace: Workspace) -> None:
    reading = serve(server, read_only=True)

    @reading
    def explain(log: Annotated[str, Field(description="A log's or an issue's text.")]) -> object:
        """The likely cause of a failed launch and its fixes, from the text alone."""
        return api.explain(log, workspace.options).model_dump(mode="json")

    @reading
    def check(
        command: Words, cwd: Folder = None, deep: bool = False, gpus: str | None = None
    ) -> object:
        """Whether a launch will load, without starting it. `deep` also hashes the weights and
        rehearses the load in the engine's own code. `gpus`, such as 8xH100, means another machine.
        Read `coverage` for what was not checked."""
        options = workspace.options.model_copy(update={"deep": deep, "gpus": gpus})
        launch = workspace.readable(command_in(command, cwd))
        return api.check(launch, options).model_dump(mode="json")

    @reading
    def plan(
        model: str,
        gpus: str | None = None,
        context: Annotated[int, Field(ge=0)] = 0,
        concurrency: Annotated[int, Field(ge=1)] = 1,
        kv_cache_dtype: str | None = None,
        quantization: str | None = None,
        engine: str | None = None,
    ) -> object:
        """On which GPUs, and with which command, a model (a folder or a Hub id) serves so many
        requests of that context at once."""
        wanted = gpu_plan.Wanted(context, concurrency, kv_cache_dtype, quantization)
        return gpu_plan.plan(model, gpus, engine, None, wanted).model_dump(mode="json")

    @reading
    def propose(
        command: Words,
        cause: str,
        family: Family,
        fix: Annotated[str, Field(description="The repair, in one sentence for the user.")],
        changes: list[Change] | None = None,
        operators: list[OperatorCall] | None = None,
        cwd: Folder = None,
    ) -> object:
        """Submit a repair of your own to the doctor's policy. Nothing is changed: it gives the diff
        and a number to pass to `fix`, or the reason for a refusal."""
        if not (changes or operators):
            raise DoctorError("give `changes` or `operators`")
        launch = command_in(command, cwd)
        repair = {"changes": changes or [], "operators": operators or []}
        with workspace.scene(launch) as scene:
            Propose.model_validate({"cause": cause, "family": family, "fix": fix, **repair}).run(
                scene
            )
            findings = [with_fix_first(step) for step in scene.planning.proposal]
        workspace.proposals.append((launch, findings))
        shown = {"summary", "safety", "loses", "diff"}
        steps = [finding.fixes[0].model_dump(include=shown) for finding in findings]
        return {"proposal": len(workspace.proposals), "steps": steps}

    for tool in (*text_tools.TOOLS, *machine_tools()):
        reading(_function(tool, workspace))


def _function(tool: type[Tool], workspace: Workspace) -> Function:
    """One of the investigator's tools, with the launch as a further argument."""

    def call(command: list[str], cwd: str | None, **arguments: object) -> str:
        with workspace.scene(command_in(command, cwd)) as scene:
            return tool.model_validate(arguments).run(scene)

    fields = [("command", Words, Parameter.empty), ("cwd", Folder, None)]
    fields += [
        (name, field.annotation, Parameter.empty if field.is_required() else field.default)
        for name, field in tool.model_fields.items()
    ]
    parameters = [
        Parameter(n, Parameter.KEYWORD_ONLY, annotation=t, default=d) for n, t, d in fields
    ]
    call.__dict__["__signature__"] = Signature(parameters)
    call.__annotations__ = {name: annotation for name, annotation, _ in fields}
    call.__name__, call.__doc__ = tool.name, tool.purpose()
    return call
