from search.models.documents import Document, Job, Status, Version, VersionText
from search.models.index import Cell, Chunk, Index, Posting, Sketch, Tally
from search.models.sharing import Audience, Collection, Manager, Reader

__all__ = [
    "Audience",
    "Cell",
    "Chunk",
    "Collection",
    "Document",
    "Index",
    "Job",
    "Manager",
    "Posting",
    "Reader",
    "Sketch",
    "Status",
    "Tally",
    "Version",
    "VersionText",
]
