"""The chat loop. Each message runs one action, and an action's error does not end the chat."""

from collections.abc import Iterable
from pathlib import Path

from load_doctor.agent import api
from load_doctor.agent.model_settings import how_to_add
from load_doctor.agent.planning import user_limits
from load_doctor.agent.result import Result
from load_doctor.agent.state import Options, State
from load_doctor.chat import lookups, words
from load_doctor.chat.approval import Approver
from load_doctor.chat.keyboard import Keyboard
from load_doctor.chat.session import Session
from load_doctor.render import terminal
from load_doctor.tools.domain.command import Command
from load_doctor.tools.domain.errors import DoctorError
from load_doctor.tools.domain.findings import Finding
from load_doctor.tools.domain.report import Report
from load_doctor.tools.logs.read import read_file, read_text
from load_doctor.tools.secrets import MASK

_FORBIDDEN = {
    "packages": "no change of packages",
    "source": "no source patch",
    "remote-code": "no remote code",
    "loss": "no loss of a feature",
}


class Conversation:
    def __init__(self, session: Session, keyboard: Keyboard | None, yes: bool) -> None:
        self.session = session
        self.screen = Approver(keyboard, yes, self._wish)
        self._may_act = keyboard is not None or yes
        self._attended = keyboard is not None

    @property
    def case(self) -> State:
        return self.session.case

    def hold(self, messages: Iterable[str]) -> None:
        self._greet()
        for text in filter(None, map(str.strip, messages)):
            if text in ("/quit", "/exit"):
                break
            try:
                self._step(text)
            except KeyboardInterrupt:
                self.screen.aside("Cancelled.")
            except (DoctorError, OSError) as error:
                self.screen.show([terminal.labelled("error", str(error), "bold red")])
            finally:
                self.screen.settle()
                self.session.save()
            self.screen.aside("")
        if self._attended and self.session.path.exists():
            self.screen.aside(f"To go on: doctor chat --resume {self.session.name}")

    def _greet(self) -> None:
        case, model = self.case, self.case.options.model
        if self._attended:
            self.screen.notice("Paste a log or a launch command. /help lists the rest.")
        if model is None:
            self.screen.aside(f"No model is configured. To add one, {how_to_add()}.")
        elif self._attended:
            self.screen.aside(f"Questions go to {model.name} at {model.base_url}.")
        if case.command:
            self.screen.show([terminal.copyable("command", case.command.shell())])
        if case.report and case.report.error:
            self.screen.show([terminal.labelled("root error", str(case.report.error)[:400])])
        self._show_limits(Options())
        self.screen.hear(self.session.last_answer)
        self.screen.aside("")

    def _step(self, text: str) -> None:
        match words.slash_command(text):
            case ("/log", name):
                self._log(name)
            case ("/check", given):
                self._check(self._command(given))
            case ("/fix", given):
                self._fix(self._command(given), [])
            case ("/plan", given):
                self.screen.show(lookups.plan(given))
            case ("/model", ""):
                self.screen.show(lookups.models(self.case.options.model))
            case ("/model", given):
                model = lookups.chosen_model(given, self.case.options.model)
                self.case.options = self.case.options.model_copy(update={"model": model})
                self.screen.notice(f"Questions go to {model.name if model else 'no model'} now.")
            case ("/undo", _):
                self._undo()
            case ("/forget", _):
                self.case.options = user_limits.unlimited(self.case.options)
                self.screen.notice("No conditions hold now.")
            case ("/help", _):
                self._help()
            case (name, _):
                raise DoctorError(f"there is no command {name}; see /help")
            case None:
                self._read(text)

    def _read(self, text: str) -> None:
        if command := words.pasted_command(text):
            self._check(command)
        elif words.is_log(report := read_text(text)):
            self._explain(report, text)
        else:
            steers = any(user_limits.limits_in(text))
            if steers or not text.endswith("?"):
                self._wish(text)
            if self.case.options.model:
                self._ask(text)
            elif not steers and report.error:
                self._explain(report, text)
            elif not steers:
                self.screen.notice("Without a model I read only logs and commands; see /help.")

    def _log(self, name: str) -> None:
        path = Path(name.strip("'\"")).expanduser()
        if not name or name == "-":
            raise DoctorError("give a file, as in: /log server.log")
        self._explain(read_file(str(path)), "I have given you a new log. What is wrong?")

    def _explain(self, report: Report, said: str) -> None:
        self.screen.progress("reading the log")
        rules_only = self.case.options.model_copy(update={"model": None})
        self.case.report = report
        self._present(api.explain(report, rules_only, notice=self.screen.aside))
        if self.case.options.model:
            self.screen.aside("")
            self._ask(said)

    def _command(self, given: str) -> Command:
        if given:
            return words.command_in(given)
        if self.case.command is None:
            raise DoctorError("give the engine's command, as in: /check vllm serve ./model")
        return self.case.command

    def _switch_to(self, command: Command) -> None:
        """Switch to another command, and discard the findings about the previous one."""
        if MASK in command.shell():
            raise DoctorError("secrets are not stored, so give the whole command again")
        if self.case.command not in (None, command):
            self.session.case = State(options=self.case.options)
        self.case.command = command

    def _check(self, command: Command) -> None:
        result = api.check(command, self.case.options, self.screen)
        self._switch_to(command)
        if result.status == "will-fail":
            needs = [need for need in result.needs if "doctor fix" not in need]
            result.needs = [*needs, "Type /fix to repair it and prove the repair."]
        self._present(result)

    def _fix(self, command: Command, suggestions: list[Finding]) -> None:
        from load_doctor.agent import driver

        if not self._may_act:
            self._check(command)
            self.screen.show(p for f in suggestions for p in terminal.finding_parts(f, fixes=1))
            self.screen.notice("From a pipe, nothing is launched or changed without --yes.")
            return
        self._switch_to(command)
        self.screen.shown = []
        options = self.case.options.model_copy(update={"suggestions": suggestions})
        result, state = driver.start(command, options, self.screen, self.case.report)
        self.case.attempts, self.case.refuted = state.attempts, state.refuted
        self.case.report = None if result.exit_code == 0 else state.report
        if result.run and result.status == "fixed":
            self.session.repairs.append(result.run)
        if self._attended:
            result.needs = [need for need in result.needs if "--yes" not in need]
        self._present(result, self.screen.shown)

    def _undo(self) -> None:
        from load_doctor.agent.runs.record import find_run

        if not self.session.repairs:
            raise DoctorError("this conversation has changed nothing; `doctor undo` knows all runs")
        if not self._may_act:
            raise DoctorError("from a pipe, nothing is changed without --yes")
        run = find_run(self.session.repairs[-1])
        for line in run.undo() or ["it has left nothing on disk; go back to your own command"]:
            self.screen.notice(f"{run.name}: {line}")
        self.session.repairs.pop()
        self.case.attempts = []

    def _ask(self, said: str) -> None:
        self.screen.progress("starting")
        from load_doctor.agent.investigator.conversation import converse

        before = self.case.options
        turn = converse(self.case, self.session.history, said, self.screen, self.screen.hear)
        self.session.history = turn.history
        if turn.said:
            self.session.last_answer = turn.said
            self.screen.hear(turn.said)
        if turn.finding:
            self.screen.show(terminal.finding_parts(turn.finding))
        if turn.problem:
            self.screen.show([terminal.labelled("note", turn.problem)])
        self._show_limits(before)
        if turn.usage.steps:
            self.screen.aside(terminal.usage_text(turn.usage))
        if turn.suggestions and self.case.command:
            self._fix(self.case.command, turn.suggestions)

    def _present(self, result: Result, seen: Iterable[Finding] = ()) -> None:
        case = self.case
        case.engine, case.findings, case.similar = result.engine, result.findings, result.similar
        self.screen.show(terminal.result_parts(result, seen))

    def _wish(self, text: str) -> None:
        before = self.case.options
        self.case.options = user_limits.limited(before, text, *user_limits.limits_in(text))
        self._show_limits(before)

    def _show_limits(self, before: Options) -> None:
        now = self.case.options
        if (now.keep, now.forbid) != (before.keep, before.forbid):
            kept = [f"keep the {name}" for name in now.keep]
            limits = ", ".join([*kept, *(_FORBIDDEN[name] for name in now.forbid)])
            self.screen.show([terminal.labelled("noted", f"{limits} (/forget drops this)")])

    def _help(self) -> None:
        for name, (argument, meaning) in words.COMMANDS.items():
            head = terminal.plain(f"{f'{name} {argument}':<19}", "bold")
            self.screen.show([terminal.hanging(head, terminal.plain(meaning))])
        self.screen.notice(
            '\nSay what must stay, as in "keep the 32k context" or "I can\'t upgrade". '
            "Alt-Enter breaks a line, Tab completes, and Ctrl-C cancels a step."
        )
