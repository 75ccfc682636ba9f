import json
import os
import signal
import subprocess
import sys
from pathlib import Path

import pexpect
import pytest

from load_doctor.tools.trial import passthrough

RUN = [str(Path(sys.executable).with_name("doctor")), "run", "--"]
LLAMA_SERVER = Path(__file__).parents[2] / ".engines/llama.cpp/bin/llama-server"
COUNTS_SIGNALS = """
import signal, sys
wanted = {signal.SIGINT, signal.SIGTERM}
signal.pthread_sigmask(signal.SIG_BLOCK, wanted)
print("ready", flush=True)
got = [signal.sigwait(wanted)]
while again := signal.sigtimedwait(wanted, 0.5):
    got.append(again.si_signo)
print("got", *map(int, got))
sys.exit(7)
"""


def python(source, *arguments):
    return [*RUN, sys.executable, "-c", source, *arguments]


def finished(argv, **options):
    return subprocess.run(argv, capture_output=True, timeout=120, **options)


def in_terminal(argv):
    return pexpect.spawn(argv[0], argv[1:], timeout=60, dimensions=(30, 111))


def test_bytes_input_and_arguments_pass_unchanged():
    source = (
        "import json, sys; sys.stdout.buffer.write(sys.stdin.buffer.read());"
        "print(json.dumps(sys.argv[1:]), file=sys.stderr)"
    )
    arguments = ["--help", "--", "two words", "$HOME", ""]
    data = bytes(range(256)) * 8000
    done = finished(python(source, *arguments), input=data)
    assert (done.returncode, done.stdout, json.loads(done.stderr)) == (0, data, arguments)


def test_streams_with_one_destination_keep_their_order():
    source = "import os\nfor n in range(500): os.write(1 + n % 2, b'%d ' % n)"
    done = subprocess.run(python(source), stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
    assert done.stdout.split() == [b"%d" % n for n in range(500)]


def test_a_failure_is_explained_on_stderr_with_its_exit_code_kept():
    error = (
        "ValueError: Total number of attention heads (9) must be divisible by "
        "tensor parallel size (2)."
    )
    done = finished(python("import sys; print(sys.argv[1]); sys.exit(42)", error))
    assert (done.returncode, done.stdout.decode()) == (42, error + "\n")
    assert b"parallelism" in done.stderr


@pytest.mark.engine
def test_the_cause_is_proven_from_the_files(tmp_path):
    (tmp_path / "model.gguf").write_text("<!DOCTYPE html><title>Sign in</title>")
    argv = [*RUN, LLAMA_SERVER, "-m", "model.gguf", "--host", "127.0.0.1", "--port", "0"]
    done = finished(argv, cwd=tmp_path)
    assert done.returncode == 1
    assert b"proven, checkpoint-corrupt" in done.stderr
    assert b"doctor fix -- " in done.stderr


def test_death_by_a_signal_is_explained_and_passed_on():
    done = finished(python("import os; os.kill(os.getpid(), 9)"))
    assert done.returncode == -signal.SIGKILL
    assert b"the command died: Killed" in done.stderr


@pytest.mark.parametrize("number", [signal.SIGTERM, signal.SIGINT])
def test_a_signal_is_forwarded_and_is_no_failure(number):
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    with subprocess.Popen(python(COUNTS_SIGNALS), start_new_session=True, **pipes) as doctor:
        doctor.stdout.readline()
        doctor.send_signal(number)
        assert doctor.communicate(timeout=60) == (b"got %d\n" % number, b"")
    assert doctor.returncode == 7


def test_ctrl_c_arrives_once():
    with in_terminal(python(COUNTS_SIGNALS)) as terminal:
        terminal.expect("ready\r\n")
        terminal.sendintr()
        assert terminal.read() == b"^Cgot 2\r\n"
    assert terminal.exitstatus == 7


def test_a_terminal_stays_a_terminal_and_follows_its_window():
    source = (
        "import os, time\nprint('columns', os.get_terminal_size(1).columns)\n"
        "while os.get_terminal_size(1).columns != 99: time.sleep(0.05)"
    )
    with in_terminal(python(source)) as terminal:
        terminal.expect_exact("columns 111\r\n")
        terminal.setwinsize(30, 99)
        terminal.expect(pexpect.EOF)
    assert terminal.exitstatus == 0


def test_a_closed_output_reaches_the_command():
    with subprocess.Popen([*RUN, "yes"], stdout=subprocess.PIPE) as doctor:
        doctor.stdout.readline()
        doctor.stdout.close()
        assert doctor.wait(60) == -signal.SIGPIPE


def test_a_worker_that_holds_the_output_open_does_not_hold_the_doctor():
    done = finished([*RUN, "sh", "-c", "sleep 600 & echo $!"])
    os.kill(int(done.stdout), signal.SIGKILL)
    assert done.returncode == 0


@pytest.mark.parametrize(("program", "code"), [("./absent", 127), ("/", 126)])
def test_a_program_that_cannot_start_gives_the_shells_code(program, code):
    done = finished([*RUN, program])
    assert done.returncode == code
    assert done.stderr.decode().startswith(f"doctor: {program} cannot be run: ")


def test_only_the_start_and_the_end_are_kept(capfd):
    source = "print('first'); print('x' * 3_000_000); print('last')"
    kept = passthrough.pass_through([sys.executable, "-c", source]).output
    assert len(kept) == passthrough.HEAD + passthrough.TAIL
    assert kept.startswith(b"first\n") and kept.endswith(b"last\n")
    assert len(capfd.readouterr().out) > 3_000_000
