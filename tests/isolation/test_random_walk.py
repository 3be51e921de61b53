"""Random changes in two workspaces, checked against a plain model of who may read what.

WALK_STEPS sets the length, for a long run by hand.
"""

import os
import random
import re
from dataclasses import dataclass

from accounts.actions import groups
from search.actions import collections, documents, sharing
from search.grants import Grantees
from tests.cast import Api

SECRET = re.compile(r"\b7\d{5}\b")
QUESTION = "What is the vault code?"


@dataclass
class Note:
    id: object
    collection: object
    name: str
    secret: str = ""
    restriction: Grantees | None = None
    is_trashed: bool = False


class World:
    """Each method named `change_*` does one thing to both the product and the model."""

    def __init__(self, company, chance, secrets):
        self.company, self.chance, self.secrets, self.owner = (
            company,
            chance,
            secrets,
            company.owner,
        )
        self.people = [company.admin, company.owner, company.teammate, company.outsider]
        self.apis = {person: Api(person) for person in self.people}
        self.groups = {
            company.team.id: {company.teammate.id},
            groups.create_group(company.admin, "B").id: set(),
        }
        self.shelves = {
            each.id: each for each in (collections.create_collection(self.owner, n) for n in "AB")
        }
        self.readers = dict.fromkeys(self.shelves, Grantees())
        self.notes, self.chats, self.holder_of = [], {}, {}

    def some_people(self):
        some = lambda among: [each for each in among if self.chance.random() < 0.3]  # noqa: E731
        return Grantees(
            self.chance.random() < 0.15, some(self.groups), some(p.id for p in self.people)
        )

    def some_note(self, is_trashed=False):
        notes = [note for note in self.notes if note.is_trashed == is_trashed]
        return notes and self.chance.choice(notes)

    def may_read(self, person, note):
        readers = note.restriction or self.readers[note.collection]
        in_group = any(person.id in self.groups[group] for group in readers.groups)
        is_named = person == self.owner or person.id in readers.members
        return not note.is_trashed and (readers.everyone or in_group or is_named)

    def change_text(self):
        note, secret = len(self.notes) >= 5 and self.some_note(), str(next(self.secrets))
        note = note or Note(None, self.chance.choice(list(self.shelves)), f"n{secret}")
        stored = self.company.add(
            f"The vault code is {secret}.", "", note.name, self.shelves[note.collection]
        )
        if note.id is None:
            self.notes.append(note)
        note.id, note.secret, self.holder_of[secret] = stored.id, secret, note

    def change_readers(self):
        collection = self.chance.choice(list(self.shelves))
        self.readers[collection] = self.some_people()
        sharing.set_readers(self.owner, collection, self.readers[collection])

    def change_group(self):
        group, person = self.chance.choice(list(self.groups)), self.chance.choice(self.people)
        self.groups[group] ^= {person.id}
        change = (
            groups.add_to_group if person.id in self.groups[group] else groups.remove_from_group
        )
        change(self.company.admin, group, person.id)

    def change_restriction(self):
        if note := self.some_note():
            note.restriction = self.chance.choice([None, self.some_people(), self.some_people()])
            sharing.restrict_documents(self.owner, [note.id], note.restriction)

    def change_collection(self):
        if note := self.some_note():
            note.collection = self.chance.choice(list(self.shelves))
            sharing.move_documents(self.owner, [note.id], note.collection)

    def change_trash(self):
        if note := self.some_note(self.chance.random() < 0.6):
            if note.is_trashed and self.chance.random() < 0.4:
                documents.purge_documents(self.owner, [note.id])
                self.notes.remove(note)
                return
            (documents.restore_documents if note.is_trashed else documents.trash_documents)(
                self.owner, [note.id]
            )
            note.is_trashed = not note.is_trashed

    def check(self, every_note):
        person = self.chance.choice(self.people)
        api, readable = (
            self.apis[person],
            [note for note in self.notes if self.may_read(person, note)],
        )
        live = {note.secret for note in readable}

        def secrets_in(response):
            return set(
                SECRET.findall(re.sub(r'"score": ?[\d.e-]+|[\da-f-]{36}', "", response.text))
            )

        mode = self.chance.choice(["hybrid", "keyword", "vector"])
        assert (
            secrets_in(api.post("search/", {"query": QUESTION, "mode": mode, "limit": 100})) == live
        )
        call = {"name": "search", "arguments": {"query": QUESTION, "limit": 50}}
        assert (
            secrets_in(api.post("/mcp", {"id": 1, "method": "tools/call", "params": call})) == live
        )
        counts = [api.get(f"collections/{id}/").json().get("counts", {}) for id in self.shelves]
        assert sum(each.get("ready", 0) for each in counts) == len(readable)
        if note := every_note and self.chance.choice(every_note):
            download = api.get(f"documents/{note.id}/file/").getvalue().decode()
            assert set(SECRET.findall(download)) == ({note.secret} if note in readable else set())

        if self.chance.random() < 0.3:
            reply = api.post("ask/", {"question": QUESTION, "conversation": self.chats.get(person)})
            assert secrets_in(reply) <= live
            assert reply.json()["answered"] == bool(live)
            self.chats[person] = reply.json()["conversation"]
        if chat := self.chats.get(person):
            for secret in secrets_in(api.get(f"conversations/{chat}/")):
                assert self.holder_of[secret] in readable


def test_nobody_ever_sees_more_or_less_than_the_model_says(company, rival):
    chance, secrets = random.Random(0), iter(range(700_000, 800_000))
    worlds = [World(each, chance, secrets) for each in (company, rival)]
    changes = [name for name in vars(World) if name.startswith("change_")]
    for _ in range(int(os.environ.get("WALK_STEPS", 150))):
        world = chance.choice(worlds)
        getattr(world, chance.choice(changes))()
        chance.choice([world, *worlds]).check([note for each in worlds for note in each.notes])
    assert all(world.chats and world.holder_of for world in worlds)
