"""What SLURM and torchrun say about the ranks that they have started."""

import os
import re

from sirr_bench._system.threads import usable_cores
from sirr_bench.errors import require


def slurm_tasks() -> int:
    """0 outside SLURM, and in a job whose name tells Lightning to start the ranks itself."""
    is_interactive = os.environ.get("SLURM_JOB_NAME") in ("bash", "interactive")
    return 0 if is_interactive else int(os.environ.get("SLURM_NTASKS", 0))


def started_ranks() -> int:
    """How many copies of this command a launcher has started, or 0 if none has. torchrun may itself run under SLURM."""
    if "TORCHELASTIC_RUN_ID" in os.environ:
        return int(os.environ["WORLD_SIZE"])
    is_the_script = os.environ.get("ENVIRONMENT") == "BATCH" and "SLURM_STEP_ID" not in os.environ  # and not its srun
    return 0 if is_the_script or "SLURM_PROCID" not in os.environ else slurm_tasks()


def spell_out_tasks_per_node() -> None:
    """Lightning refuses a job that was given `--ntasks`, though that is the same if the nodes have equal shares."""
    if slurm_tasks() > 1 and "SLURM_NTASKS_PER_NODE" not in os.environ:
        nodes, shares = int(os.environ.get("SLURM_NNODES", 1)), os.environ.get("SLURM_TASKS_PER_NODE", "")
        require(
            slurm_tasks() % nodes == 0 and len(set(re.findall(r"(?<![x\d])\d+", shares))) < 2,
            f"SLURM has spread {slurm_tasks()} tasks unevenly over {nodes} nodes. Give it --ntasks-per-node.",
        )
        os.environ["SLURM_NTASKS_PER_NODE"] = str(slurm_tasks() // nodes)


def cores_of_a_rank(ranks_on_node: int) -> int:
    """A task of SLURM's has its own cores. Ranks that another launcher starts share those of their process."""
    if slurm_tasks() < 2 or "TORCHELASTIC_RUN_ID" in os.environ:
        return usable_cores() // ranks_on_node
    on_node = int(os.environ.get("SLURM_CPUS_ON_NODE", usable_cores() * ranks_on_node))
    return min(usable_cores(), int(os.environ.get("SLURM_CPUS_PER_TASK", on_node // ranks_on_node)))
