"""Saves model.safetensors as trainers do. Runs in an interpreter that has torch.

The FSDP saves come from torch's own distributed code, on three processes. DeepSpeed is not
installed, so its files are written by hand in the layout that its zero_to_fp32.py reads.
"""

import argparse
import math
import os
from collections import OrderedDict
from pathlib import Path

import torch
import torch.distributed as dist
import torch.distributed.checkpoint as dcp
from safetensors.torch import load_file
from torch.distributed.tensor import Replicate, Shard, distribute_tensor, init_device_mesh

RANKS = 3
STATE = load_file("model.safetensors")
MOMENTS = {"state": {0: {"exp_avg": torch.ones(8, 8)}}, "param_groups": [{"betas": (0.9, 0.99)}]}


def save(value, path):
    Path(path).parent.mkdir(parents=True, exist_ok=True)
    torch.save(value, path)


def fsdp(rank):
    os.environ["GLOO_SOCKET_IFNAME"] = "lo"
    dist.init_process_group("gloo", f"file://{Path.cwd()}/store", rank=rank, world_size=RANKS)
    mesh = init_device_mesh("cpu", (RANKS,))

    def placed(name):
        return Replicate() if "post_" in name else Shard(int("down_proj" in name))

    sharded = {name: distribute_tensor(t, mesh, [placed(name)]) for name, t in STATE.items()}
    save(sharded, f"ranks/model_world_size_{RANKS}_rank_{rank}.pt")
    both = {"model": sharded, "optimizer": MOMENTS, "step": 3}
    dcp.save(both, checkpoint_id="distributed/pytorch_model_fsdp_0")
    dist.destroy_process_group()


def zero3(rank):
    def share(name):
        flat = STATE[name].flatten()
        size = math.ceil(len(flat) / RANKS)
        return torch.cat([flat, flat.new_zeros(RANKS)])[rank * size : (rank + 1) * size].clone()

    frozen = [name for name in STATE if "embed" in name]
    groups = [[n for n in STATE if n not in frozen and STATE[n].dim() == d] for d in (2, 1)]
    model = {
        "module": OrderedDict((name, torch.empty(0)) for name in STATE),
        "buffer_names": [],
        "param_shapes": [OrderedDict((n, STATE[n].shape) for n in group) for group in groups],
        "frozen_param_shapes": OrderedDict((name, STATE[name].shape) for name in frozen),
        "frozen_param_fragments": OrderedDict((name, share(name)) for name in frozen),
        "shared_params": {},
        "sparse_tensor_module_names": set(),
    }
    flat = [torch.cat([share(name) for name in group]).float() for group in groups]
    optimizer = {"zero_stage": 3, "partition_count": RANKS, "fp32_flat_groups": flat}
    stem = f"zero_pp_rank_{rank}_mp_rank_00"
    save(model, f"zero3/global_step9/{stem}_model_states.pt")
    save({"optimizer_state_dict": optimizer}, f"zero3/global_step9/bf16_{stem}_optim_states.pt")


torch.multiprocessing.start_processes(fsdp, nprocs=RANKS, start_method="fork")
for number in range(RANKS):
    zero3(number)
save({"module": STATE, "global_steps": 9}, "zero2/global_step9/mp_rank_00_model_states.pt")
save({"model_state_dict": STATE, "optimizer": MOMENTS, "epoch": 1}, "nested/pytorch_model.bin")
columns = {name: t.t().contiguous().t() for name, t in STATE.items()}
lightning = {"state_dict": columns, "hyper_parameters": argparse.Namespace(lr=1), "ema": STATE}
save(lightning, "lightning/epoch=1.ckpt")


quantized = torch.quantize_per_tensor(torch.ones(4, 4), 0.1, 0, torch.qint8)
save(STATE | {"lm_head.weight": quantized}, "special/pytorch_model.bin")
