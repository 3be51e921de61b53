"""Outlook messages with their attachments."""

from oxmsg import Message

from search.parsing.draft import Draft
from search.parsing.readers.email import add_body, add_headers
from search.parsing.reading import add_inner_file


def read(data: bytes, draft: Draft) -> None:
    message = Message.load(data)
    recipients = (f"{person.name} <{person.email_address}>" for person in message.recipients)
    headers = {
        "Subject": message.subject,
        "From": message.sender or "",
        "To": ", ".join(recipients),
        "Date": str(message.sent_date or ""),
    }
    add_headers(headers, draft)
    add_body(message.html_body or message.body or "", draft, is_html=bool(message.html_body))
    for attachment in message.attachments:
        name = attachment.file_name or "Attachment"
        if attachment.attached_by_value:
            add_inner_file(attachment.file_bytes or b"", name, draft)
        else:
            draft.note(f"{name}: An embedded Outlook item is not read. Upload it on its own.")
