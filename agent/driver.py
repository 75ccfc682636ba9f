"""Runs the graph: stores its state, asks for approvals, and cleans up on every way out."""

import sqlite3
from contextlib import closing
from itertools import zip_longest

from langchain_core.runnables import RunnableConfig
from langgraph.checkpoint.serde.jsonplus import JsonPlusSerializer
from langgraph.checkpoint.sqlite import SqliteSaver
from langgraph.types import Command as Resume
from langsmith import tracing_context

from load_doctor.agent import graph, launch_files
from load_doctor.agent.answer import answer
from load_doctor.agent.frontend import Frontend, Objection, Proposal
from load_doctor.agent.result import Result
from load_doctor.agent.runs.context import Context
from load_doctor.agent.runs.record import STATE, find_run, new_run
from load_doctor.agent.runs.repair_context import LAUNCH_FILES, RepairContext
from load_doctor.agent.state import Options, State
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.report import Report
from load_doctor.tools.secrets import MASK
from load_doctor.tools.vault import Vault

MAX_NODES = 1000


class CannotResume(DoctorError):
    """The run has no checkpoint to go on from."""


def start(
    command: Command, options: Options, frontend: Frontend, log: Report | None = None
) -> tuple[Result, State]:
    options = options.model_copy(update={"deep": True})
    bare, form = launch_files.to_repair(command, options, frontend)
    inspected = Context(command, options, frontend, bare=bare, form=form)
    environment, engine = inspected.inspector.environment, inspected.inspector.engine
    if environment.program is None and not (form and form.site):
        raise DoctorError(f"{engine.title} cannot be started: the command's program is not found")
    run = new_run(Command.model_validate(Vault.of(command).masked(command.model_dump())))
    context = RepairContext(command, options, frontend, run=run)
    context.inspector, context.fetched = inspected.inspector, inspected.fetched
    state = State(run=run.name, command=command, options=options, report=log)
    state.unlaunchable = form is not None and not form.can_launch
    return _drive(context, state)


def resume(name: str, command: Command | None, frontend: Frontend) -> tuple[Result, State]:
    """`command` is needed only if it holds a secret, since none is stored."""
    run = find_run(name)
    record = run.record
    if record.result:
        raise DoctorError(f"run {name} has finished; see `doctor show {name}`")
    given = (command or record.command).model_copy(update={"cwd": record.command.cwd})
    words = zip_longest(record.command.argv, given.argv, fillvalue="")
    if MASK in given.shell() or any(kept != word and MASK not in kept for kept, word in words):
        raise DoctorError(f"to resume {name}, give its command again after --, secrets included")
    with run.locked():
        # The user's launch file is read as it was before the run.
        run.journal.undo(lambda entry: entry.key == LAUNCH_FILES)
    bare, form = launch_files.to_repair(given, Options(), frontend)
    return _drive(RepairContext(given, Options(), frontend, bare=bare, form=form, run=run), None)


def _drive(context: RepairContext, start: State | None) -> tuple[Result, State]:
    """With no `start`, go on from the run's last checkpoint."""
    run = context.run
    context.inspector.rehearser.live = False
    config: RunnableConfig = {"configurable": {"thread_id": run.name}, "recursion_limit": MAX_NODES}
    with (
        run.locked(),
        closing(context.inspector.rehearser),
        closing(sqlite3.connect(run.folder / STATE, check_same_thread=False)) as connection,
        # The user's LangSmith variables must not send the state anywhere.
        tracing_context(enabled=False),
    ):
        strict = JsonPlusSerializer(allowed_msgpack_modules=None)
        compiled = graph.build(context, SqliteSaver(connection, serde=strict))
        given: graph.Stored | Resume[str] | None = graph.store(start, context) if start else None
        try:
            if start is None:
                _prepare_resuming(context, connection, compiled, config)
            while asked := (out := compiled.invoke(given, config, durability="sync")).get(
                "__interrupt__"
            ):
                said = context.frontend.approve(Proposal.model_validate(asked[0].value))
                if isinstance(said, Objection):
                    given = Resume(resume=context.vault.concealed(said.model_dump_json()))
                else:
                    given = Resume(resume="approved" if said else "refused")
        except BaseException as stop:
            context.stop()
            try:
                run.journal.undo()
            except DoctorError as error:
                context.frontend.notice(f"Stopped, and {error}. Then: doctor undo {run.name}")
            else:
                if not isinstance(stop, CannotResume):
                    context.frontend.notice(f"Stopped. To go on: doctor fix --resume {run.name}")
            raise
        state = graph.load({"state": out["state"]}, context)
        result = answer(state)
        patch = "".join(entry.patch for entry in run.journal.entries)
        run.save(run.record.model_copy(update={"result": result, "patch": patch, "undone": False}))
    return result, state


def _prepare_resuming(
    context: RepairContext,
    connection: sqlite3.Connection,
    compiled: graph.Graph,
    config: RunnableConfig,
) -> None:
    damaged = CannotResume(f"the {STATE} of run {context.run.name} is damaged; start it anew")
    try:
        if connection.execute("PRAGMA quick_check").fetchone() != ("ok",):
            raise damaged
        if not (stored := compiled.get_state(config).values):
            raise CannotResume(f"run {context.run.name} had not begun; start it anew")
        state = graph.load({"state": stored["state"]}, context)
    except (
        sqlite3.DatabaseError,
        ValueError,
        LookupError,
        TypeError,
        NotImplementedError,
    ) as error:
        raise damaged from error
    context.options = state.options
    # A kill may have left a change half made, so the approved ones are all made anew.
    context.run.journal.undo()
    context.make(state.steps)
