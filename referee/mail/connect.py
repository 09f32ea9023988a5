"""Opening the kind of mailbox that the settings name. Only that kind's libraries are loaded."""

from referee.mail.mailbox import Mailbox
from referee.mail.settings import MailSettings


def open_mailbox(settings: MailSettings) -> Mailbox:
    """Nothing goes over the network until the mailbox is used."""
    if settings.kind == "jmap":
        from referee.mail.jmap import JmapMailbox

        return JmapMailbox(settings)
    if settings.kind == "imap":
        from referee.mail.imap import ImapMailbox

        return ImapMailbox(settings)
    from referee.mail.maildir import MaildirMailbox

    return MaildirMailbox(settings)
