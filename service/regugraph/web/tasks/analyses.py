"""The tasks that work on a stored study."""

from typing import Literal

from regugraph.web.tasks.task import Count, Study, Task, Text, asked, rarely

Method = Literal["robust", "published"]

METHOD = "Default: robust. Published is the paper, step for step."
NAME = "Default: from what was asked."


class Subtype(Task, function="subtype", action="Find subtypes"):
    """Call each sample's regulators, and find the patients' subtypes.

    With no number, group, network or seed, an analysis that exists repeats its stored settings.
    """

    study: Study
    k: Count | Literal["auto"] | None = asked(
        "Number of subtypes", "A number, or auto. Default: test for any, and choose."
    )
    groups: list[Text] = asked("Groups to cluster", "Default: all but the controls.", default=[])
    networks: list[Text] = asked("Networks", "Default: the only one loaded.", default=[])
    method: Method | None = asked("Method", METHOD)
    by_group: bool = rarely("Average each diagnosis, and cluster the diagnoses", default=False)
    regulators_only: bool = rarely("Call regulators, and cluster nothing", default=False)
    name: Text | None = rarely("Name of the analysis", NAME)
    seed: Count | None = rarely("Seed", "Default: 0.")


class Pathways(Task, function="pathways", action="Find pathways"):
    """Find the pathways, rules and pathway activity networks that tell two classes apart.

    With no setting but the contrast, an analysis that exists repeats its stored ones.
    """

    study: Study
    case: Text = asked("Case", "A group, or a discovered subtype.", default=...)
    control: Text = asked("Control", "The same, or rest for the other patients.", default=...)
    genesets: list[Text] = asked("Gene sets", "Default: the only collection loaded.", default=[])
    method: Method | None = asked("Method", METHOD)
    fdr: float | None = rarely("False discovery rate", "A set passes below it. Default: 0.05.")
    permutations: Count | None = rarely("Permutations", "Default: 1,000.")
    min_size: Count | None = rarely("Fewest measured genes in a set", "Default: 15.")
    max_size: Count | None = rarely("Most measured genes in a set", "Default: 500.")
    max_pathways: Count | None = rarely("Most pathways kept", "Default: 40; published: all.")
    support: float | None = rarely("Least support of a rule", "Default: 0.25.")
    confidence: float | None = rarely("Least confidence of a rule", "Default: 0.8.")
    lift: float | None = rarely("A rule's lift must be above", "Default: 1.")
    top: Count | None = rarely("Rules kept for a class", "Default: 250.")
    block: Text | None = rarely("Permute within this column", "Or none. Default: batch.")
    unpaired: bool = rarely("Permute across patients, not within them", default=False)
    subtypes: Text | None = rarely("Whose subtypes are meant", "An analysis. Default: the latest.")
    name: Text | None = rarely("Name of the analysis", NAME)
    seed: Count | None = rarely("Seed", "Default: 0.")


class Validate(Task, function="validate", action="Validate"):
    """Resample the subtypes and cross-validate the pathways. It may take many minutes."""

    study: Study
    analysis: Text | None = asked("Only this analysis", "Default: all.")
    repeats: Count | None = rarely("Repeats")
    seed: Count | None = rarely("Seed", "Default: 0.")


class Refit(Task, function="refit", action="Refit"):
    """Fit again with the stored settings, and with the samples that were added since."""

    study: Study
    analysis: Text | None = asked("Only this analysis", "Default: all.")
