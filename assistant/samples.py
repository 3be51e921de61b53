"""An invented handbook, so that a new workspace has something to ask about."""

from importlib.resources import files

from django.core.files.base import ContentFile

from accounts.models import Member
from search.actions import collections, documents, sharing
from search.grants import Grantees

NAME = "Sample handbook"
QUESTIONS = (
    "How many days of annual leave do I get?",
    "What is the hotel limit in London?",
    "What should I do if my laptop is stolen?",
)


def load(member: Member) -> None:
    collection = collections.create_collection(member, NAME, "Invented. Delete it when you like.")
    sharing.set_readers(member, collection.id, Grantees(everyone=True))
    for page in (files(__package__) / "sample").iterdir():
        file = ContentFile(page.read_bytes(), page.name)
        documents.upload_file(member, collection.id, file, external_id=page.name)
