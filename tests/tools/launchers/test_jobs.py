import pytest

from load_doctor.tools.domain.change import EditArgs, EditLaunch
from load_doctor.tools.host.machine import Machine
from load_doctor.tools.launchers.rewrite import Unwritable
from load_doctor.tools.launchers.target import inside_allocation, machine_at


def job(folder, options, command="vllm serve m"):
    return folder.form("job.sbatch", f"#!/bin/bash\n#SBATCH {options}\n{command}\n")


@pytest.mark.parametrize(
    ("options", "gpus", "model"),
    [
        ("--gres=gpu:h100:4  # a note", 4, "h100"),
        ("--gres gpu", 1, ""),
        ("--gres=gpu:a100,nvme:100", 1, "a100"),
        ("-G A100:2 -p big", 2, "A100"),
        ("--nodes=2 --gpus-per-node=8 -C l40s", 16, "l40s"),
        ("-N 2 --gpus=6", 6, ""),
        ("--ntasks-per-node=4 --gpus-per-task=2", 8, ""),
        ("--gres=gpu:1 --exclusive", None, ""),
        ("--gres=gpu:$N", None, ""),
        ("--time=1:00\necho\n#SBATCH --gres=gpu:1", None, ""),
    ],
)
def test_the_gpus_of_a_job(folder, options, gpus, model):
    form = job(folder, options)
    assert (form.gpus, form.site.gpu_model) == (gpus, model)


def test_a_named_gpu_has_its_size_and_an_unknown_one_has_none(folder):
    def sizes(name):
        machine = machine_at(job(folder, f"--gres=gpu:{name}:2"), Machine(here=False))
        return [gpu.total >> 30 for gpu in machine.gpus.visible]

    assert (sizes("h100"), sizes("blue")) == ([79, 79], [0, 0])


def test_nodes_that_start_their_own_ranks_do_not_pool_gpus(folder):
    command = "srun vllm serve m --nnodes $SLURM_NNODES -tp $SLURM_GPUS_ON_NODE"
    form = job(folder, "-N 3 --gres=gpu:4", command)
    assert (form.gpus, form.command.argv[-4:]) == (4, ["--nnodes", "3", "-tp", "4"])


@pytest.mark.parametrize(
    ("before", "change", "after"),
    [
        ("--gres=gpu:h100:1", EditLaunch(gpus=4), "--gres=gpu:h100:4"),
        ("--gres=gpu", EditLaunch(gpus=2), "--gres=gpu:2"),
        ("-N 2 --gpus-per-node 2", EditLaunch(machines=3), "-N 3 --gpus-per-node 2"),
    ],
)
def test_a_jobs_request_is_edited(folder, before, change, after):
    assert f"#SBATCH {after}\n" in folder.repaired(job(folder, before), change)


@pytest.mark.parametrize(
    "wrapper",
    [
        "apptainer exec --nv -B /data:/m docker://vllm/vllm-openai:v0.9.2 vllm serve",
        "singularity run --bind /data:/m:ro docker://vllm/vllm-openai:v0.9.2 --model",
        "srun --container-image vllm/vllm-openai:v0.9.2 --container-mounts=/data:/m vllm serve",
    ],
)
def test_a_container_in_a_job_keeps_the_jobs_gpus(folder, wrapper):
    form = job(folder, "--gpus 2", f"{wrapper} /m/chat")
    assert (form.command.argv[-1], form.gpus, form.version) == ("/data/chat", 2, "0.9.2")


def test_a_renamed_flag_keeps_its_variable(folder):
    form = job(folder, "-N 1", "N=8\nsrun vllm serve m --ctx-size $N")
    renamed = EditArgs(remove=["--ctx-size"], add=["--max-model-len", "8"])
    assert folder.repaired(form, renamed).endswith("m --max-model-len $N\n")


def test_a_ray_job_runs_on_the_cluster(folder):
    form = folder.typed("ray", "job", "submit", "--no-wait", "--", "vllm", "serve", "m")
    assert (form.command.argv, form.elsewhere) == (["vllm", "serve", "m"], True)


def test_a_job_is_tried_here_only_inside_an_allocation_that_is_large_enough(folder, monkeypatch):
    form = job(folder, "--gres=gpu:2")
    monkeypatch.setenv("SLURM_GPUS_ON_NODE", "2")
    assert not inside_allocation(form).can_launch
    monkeypatch.setenv("SLURMD_NODENAME", "node1")
    assert inside_allocation(form).can_launch
    assert not inside_allocation(job(folder, "--gres=gpu:4")).can_launch


TASK = """\
resources:
  accelerators: A100-80GB:2
envs:
  MODEL: org/chat
  LENGTH: 9000
setup: |
  uv pip install openai vllm==0.9.2
run: |
  vllm serve $MODEL -tp $SKYPILOT_NUM_GPUS_PER_NODE --max-model-len $LENGTH
"""


def test_a_skypilot_task(folder):
    form = folder.form("task.yaml", TASK)
    assert form.command.argv[2:5] == ["org/chat", "-tp", "2"]
    assert (form.gpus, form.site.gpu_model, form.version) == (2, "A100-80GB", "0.9.2")
    shorter = EditArgs(add=["--max-model-len", "4096"])
    assert folder.repaired(form, shorter) == TASK.replace("9000", '"4096"')
    assert folder.form("task.yaml", TASK.replace("A100-80GB:2", "{L4: 8, H100: 2}")).gpus is None


def test_a_number_in_a_variable_is_not_overwritten(folder):
    form = job(folder, "--gres=gpu:2", "N=2\nsrun --gpus=$N vllm serve m")
    with pytest.raises(Unwritable, match="resources"):
        folder.rewritten(form, EditLaunch(gpus=4))
