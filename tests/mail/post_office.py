"""A post office that a test can drive: it has a clock, takes raw mail, and can refuse a recipient's."""

import time

from referee.mail import maildir, post_office


class PostOffice(post_office.PostOffice):
    def __init__(self, folder, clock=time.time):
        super().__init__(folder)
        self.clock, self._refusing = clock, set()

    def account(self, address):
        settings = super().account(address)
        self.refuse(address, maildir.maildir_of(self.folder, address) in self._refusing)
        return settings

    def open(self, address):
        """The account's mailbox, whose letters arrive by this post office's clock."""
        return maildir.MaildirMailbox(self.account(address), lambda: self.clock())

    def deliver(self, to, raw):
        if refusal := maildir.deliver(self.folder, to, raw, self.clock()):
            raise LookupError(f"{to}: {refusal}")

    def refuse(self, address, refusing=True):
        """A Maildir without `tmp` can be read, and takes no mail."""
        folder = maildir.maildir_of(self.folder, address)
        (folder / "tmp").mkdir(exist_ok=True)
        self._refusing.discard(folder)
        if refusing:
            self._refusing.add(folder)
            (folder / "tmp").rmdir()
