from .workflows.knowledge import load_genes as load_genes
from .workflows.knowledge import load_genesets as load_genesets
from .workflows.knowledge import load_network as load_network
from .workflows.queries import query as query
from .workflows.studies import load_study as load_study
from .workflows.studies import load_contrast as load_contrast
from .workflows.alterations import load_alterations as load_alterations
