"""The loop: ask the model, run the tools that it calls, and give it their results."""

from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from pydantic import ValidationError

from load_doctor.agent.investigator.llm.client import Model, ModelError
from load_doctor.agent.investigator.llm.transcript import Call, Message, clipped
from load_doctor.agent.investigator.prompt import render
from load_doctor.agent.investigator.tools.base import Scene, Tool
from load_doctor.tools.domain.errors import DoctorError

MOST_CALLS = 8
"""In one reply."""
MOST_RESULT = 6000
MOST_LINE = 400
PATIENCE = 3
"""Replies in a row that achieve nothing, after which only an answer is taken."""


@dataclass
class Loop:
    model: Model
    scene: Scene
    system: str
    tools: Sequence[type[Tool]]
    messages: list[Message]
    heard: Callable[[str], None] | None = None
    """Given in a conversation, where plain text is an answer too."""
    _asked: Counter[str] = field(default_factory=Counter)
    _spent: set[type[Tool]] = field(default_factory=set)
    """Tools that the model got stuck on. A small one moves on only when they are off the menu."""

    def run(self) -> None:
        """Until the model answers. Raises `ModelError` if it does not."""
        steps, idle = self.model.settings.max_steps, 0
        for step in range(1, steps + 1):
            last = step == steps or idle == PATIENCE
            tools = [tool for tool in self.tools if tool.final or not last]
            offered = [tool for tool in tools if tool.final or tool not in self._spent]
            urging = [Message(role="user", text=render("last"))] if last else []
            self.scene.frontend.progress(f"asking {self.model.settings.name}")
            reply = self.model.ask(self.system, self.messages + urging, offered, self.heard)
            if self.heard and reply.text and not reply.calls:
                self.messages.append(reply)
                self.scene.said = reply.text
                return
            useful = self._follow(reply, tools) if reply.calls else self._remind(reply, idle)
            if self.scene.done:
                return
            if idle == PATIENCE:
                raise ModelError("went round in circles")
            idle = 0 if useful else idle + 1
        raise ModelError(f"came to no answer in {steps} steps")

    def _remind(self, reply: Message, idle: int) -> bool:
        """Some servers take tools and never show them to the model."""
        if idle or not self._asked:
            self.model.settings = self.model.settings.model_copy(update={"calls": "json"})
        said = reply.model_copy(update={"text": clipped(reply.text, 1000) or "(nothing)"})
        self.messages += [said, Message(role="user", text=render("reminder"))]
        return False

    def _follow(self, reply: Message, tools: Sequence[type[Tool]]) -> bool:
        calls, results, useful = reply.calls[:MOST_CALLS], [], False
        for call in calls:
            try:
                text = "not run" if self.scene.done else self._result(call, tools)
                useful = True
                self._show(call, "")
            except Exception as error:
                # Whatever odd arguments do to a tool, the rules' answer must still come.
                text = f"rejected: {error}"
                # A new proposal that the guard turns down is still a step forward.
                useful |= not isinstance(error, _Malformed)
                self._show(call, text)
            results.append(Message(role="tool", text=self._bounded(text), answers=call.id))
        if len(reply.calls) > MOST_CALLS:
            results.append(Message(role="user", text=f"Only the first {MOST_CALLS} calls ran."))
        # Added together, so that an interruption leaves no call without its result.
        self.messages += [reply.model_copy(update={"calls": calls}), *results]
        return useful

    def _result(self, call: Call, tools: Sequence[type[Tool]]) -> str:
        tool = next((tool for tool in tools if tool.name == call.tool), None)
        if tool is None:
            raise _Malformed(f"the tools are {', '.join(tool.name for tool in tools)}")
        if call.arguments is None:
            raise _Malformed("the arguments are no JSON object")
        try:
            parsed = tool.model_validate({k: v for k, v in call.arguments.items() if v is not None})
        except ValidationError as error:
            faults = (f"{'.'.join(map(str, e['loc']))}: {e['msg']}" for e in error.errors()[:3])
            raise _Malformed("; ".join(faults)) from error
        self._asked[repr(parsed)] += 1
        # Once more is fair, since the first result may have been trimmed away.
        if self._asked[repr(parsed)] > 2:
            self._spent.add(tool)
            raise _Malformed("you have made this very call twice already")
        return parsed.run(self.scene)

    def _bounded(self, text: str) -> str:
        """Masked first: half of a secret would no longer be recognized."""
        lines = (clipped(line, MOST_LINE) for line in self.model.masked(text).splitlines())
        return clipped("\n".join(lines), min(MOST_RESULT, self.model.settings.context // 2))

    def _show(self, call: Call, problem: str) -> None:
        final = any(tool.final and tool.name == call.tool for tool in self.tools)
        if final and not problem:
            return
        values = [] if final else [str(value) for value in (call.arguments or {}).values()]
        line = " ".join(self.model.masked(" ".join([call.tool, *values, problem])).split())
        self.scene.frontend.tool_called(self.scene.cited(line)[:300])


class _Malformed(DoctorError):
    """The call was not run at all."""
