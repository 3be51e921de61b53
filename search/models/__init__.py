from search.models.documents import Document, Job, Status, Version, VersionText
from search.models.evaluation import Evaluation, QuestionSet
from search.models.index import Cell, Chunk, Index, Posting, Sketch, Tally
from search.models.sharing import Audience, Collection, Manager, Reader
from search.models.sources import Source, SourceItem

__all__ = [
    "Audience",
    "Cell",
    "Chunk",
    "Collection",
    "Document",
    "Evaluation",
    "Index",
    "Job",
    "Manager",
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
