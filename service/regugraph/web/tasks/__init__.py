"""All that the service can be asked to do as a job."""

from regugraph.web.tasks import analyses, loads
from regugraph.web.tasks.task import Task

TASKS: dict[str, type[Task]] = {
    task.path: task
    for task in (
        loads.LoadGenes,
        loads.LoadNetwork,
        loads.LoadGenesets,
        loads.LoadStudy,
        loads.LoadContrast,
        loads.LoadAlterations,
        analyses.Subtype,
        analyses.Pathways,
        analyses.Validate,
        analyses.Refit,
        loads.Add,
        loads.Predict,
    )
}

__all__ = ["TASKS", "Task"]
