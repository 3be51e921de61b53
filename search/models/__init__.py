from search.models.documents import Document, Job, Status, Version, VersionText
from search.models.evaluation import Evaluation, QuestionSet
from search.models.index import Chunk, Index, Partition, Posting, Sketch, Tally
from search.models.sharing import Audience, Collection, Manager, Reader
from search.models.sources import Source, SourceItem

__all__ = [
    "Audience",
    "Chunk",
    "Collection",
    "Document",
    "Evaluation",
    "Index",
    "Job",
    "Manager",
    "Partition",
    "Posting",
    "QuestionSet",
    "Reader",
    "Sketch",
    "Source",
    "SourceItem",
    "Status",
    "Tally",
    "Version",
    "VersionText",
]
