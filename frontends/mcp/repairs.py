"""The tools that launch an engine or change files, each with the person's consent."""

from typing import Annotated, Any

from mcp.server import MCPServer
from mcp.server.mcpserver import Context, Elicit, ElicitationResult, Resolve
from pydantic import Field, JsonValue

from load_doctor.agent.frontend import Proposal
from load_doctor.agent.runs.record import find_run
from load_doctor.knowledge.policy.permissions import needs_of
from load_doctor.mcp.consent import Answer, can_ask
from load_doctor.mcp.job import Job
from load_doctor.mcp.tools import Folder, Words, guarded, serve
from load_doctor.mcp.workspace import Workspace, command_in
from load_doctor.tools.domain.change import Change, EditArgs, SetEnv
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Allow, Keep
from load_doctor.tools.engines.catalog import engine_of
from load_doctor.tools.engines.invocation import without_assignments
from load_doctor.tools.vault import Vault

Asked = Answer | Elicit[Answer]


def register(server: MCPServer[Any], workspace: Workspace) -> None:
    acting, consent = serve(server, read_only=False), workspace.consent

    @guarded
    def may_launch(context: Context[Any, Any], command: list[str], cwd: str | None) -> Asked:
        launch = command_in(command, cwd)
        shown = Vault.of(launch).masked(launch.shell())
        question = f"Let load-doctor run this in {launch.cwd}, on a trial port?\n\n{shown}"
        return consent.ask(context, question, _needs_of_running(launch))

    @guarded
    def may_apply(context: Context[Any, Any], job: int) -> Asked:
        proposal = workspace.job(job).pending
        if proposal is None:
            raise DoctorError(f"job {job} waits for no approval; call `poll`")
        if not can_ask(context):
            return Answer()
        return consent.ask(context, _question(proposal), proposal.needs)

    @guarded
    def may_undo(context: Context[Any, Any], run: str) -> Asked:
        made = "".join(f"\n- {entry.summary}" for entry in find_run(run).journal.entries)
        return consent.ask(context, f"Let load-doctor undo its run {run}?{made}")

    @acting
    def fix(
        command: Words,
        said: Annotated[ElicitationResult[Answer], Resolve(may_launch)],
        cwd: Folder = None,
        proposal: Annotated[int | None, Field(description="A number from `propose`.")] = None,
        keep: Annotated[list[Keep] | None, Field(description="What must not be traded.")] = None,
        request: Annotated[
            dict[str, JsonValue] | None, Field(description="A request's body that must succeed.")
        ] = None,
    ) -> object:
        """Start a repair: the doctor mends the launch, starts the engine and verifies what it
        serves. The checkpoint is never modified. Follow the job with `poll`."""
        _require(said)
        launch = command_in(command, cwd)
        if running := [n for n, job in enumerate(workspace.jobs, 1) if not job.over]:
            raise DoctorError(f"job {running[0]} is still going on; `poll` or `cancel` it")
        given: dict[str, object] = {"keep": keep or [], "request": request}
        given["suggestions"] = workspace.suggestions(proposal, launch)
        last = workspace.last_state(launch)
        workspace.jobs.append(job := Job(launch, consent))
        job.start(workspace.options.model_copy(update=given), last.report if last else None)
        return {"job": len(workspace.jobs), "status": "running"}

    @serve(server, read_only=True)
    def poll(job: int, seconds: Annotated[float, Field(ge=0, le=300)] = 30) -> object:
        """Wait so long for a repair. It is `running`, `needs-approval` (call `approve`), `failed`,
        or `finished` with its result. Only the result's status `fixed` means that it works."""
        (found := workspace.job(job)).wait(seconds)
        return _status(found)

    @acting
    def approve(job: int, said: Annotated[ElicitationResult[Answer], Resolve(may_apply)]) -> object:
        """Show a job's pending changes to the user, and pass their answer on. You cannot answer
        for them. If this client cannot ask them, the changes are refused."""
        (found := workspace.job(job)).answer(_approves(said))
        return {"approved": _approves(said), **_status(found)}

    @acting
    def cancel(job: int) -> object:
        """Stop a repair: its engine is ended, and its changes are rolled back."""
        (found := workspace.job(job)).cancel()
        return _status(found)

    @acting
    def undo(run: str, said: Annotated[ElicitationResult[Answer], Resolve(may_undo)]) -> object:
        """Take a finished repair back. `run` is the id in its result."""
        _require(said)
        return {"undone": find_run(run).undo()}


def _needs_of_running(command: Command) -> set[Allow]:
    """`--yes` covers an engine's own command. A script or a wrapper could run anything."""
    bare = without_assignments(command)
    engine = engine_of(bare)
    found = engine.syntax.find(bare.argv) if engine else None
    changes: list[Change] = [SetEnv(name=name, value=value) for name, value in bare.env.items()]
    changes.append(EditArgs(add=bare.argv[found[1] :] if found else []))
    return needs_of(changes) if found and found[0] == 0 else {"remote-code"}


def _approves(said: ElicitationResult[Answer]) -> bool:
    return said.action == "accept" and said.data.approve


def _require(said: ElicitationResult[Answer]) -> None:
    if not _approves(said):
        raise DoctorError("the user said no")


def _question(proposal: Proposal) -> str:
    lines = ["Let load-doctor apply this and relaunch?"]
    for finding in proposal.findings:
        fix = finding.fixes[0]
        lines += ["", finding.cause, f"({fix.safety}) {fix.summary}"]
        lines += [*(f"The server loses {part}." for part in fix.loses), fix.diff]
    return "\n".join([*lines, *filter(None, [proposal.edits]), *proposal.notes])


def _status(job: Job) -> dict[str, object]:
    status: dict[str, object] = {"status": "running", "stage": job.stage}
    if job.pending:
        status = {"status": "needs-approval", "changes": _question(job.pending)}
    elif job.over and job.result:
        status = {"status": "finished", "result": job.result.model_dump(mode="json")}
    elif job.over:
        status = {"status": "failed", "why": job.problem}
    return dict(Vault.of(job.command).masked({**status, "notices": job.notices}))
