"""Digests and letters by e-mail, over one SMTP connection."""

import smtplib
import socket
import ssl
from contextlib import ExitStack, suppress
from datetime import UTC, datetime
from email.headerregistry import Address
from email.message import EmailMessage
from email.policy import SMTP
from email.utils import format_datetime, make_msgid
from urllib.parse import quote

from graphrec.errors import ServiceError
from graphrec.jobs import render
from graphrec.jobs.channel import MAX_SILENCES, TIMEOUT_SECONDS, DownError, secret
from graphrec.jobs.config import Config
from graphrec.jobs.mailboxes import mailbox
from graphrec.jobs.services import Services
from graphrec.readers.links import mail_links
from graphrec.state.job_records import Digest

# Raw headers stay as they are: folding would turn a long List-Unsubscribe into encoded words.
_POLICY = SMTP.clone(refold_source="none", cte_type="7bit")
_CLOSING = 421


class Mailer:
    def __init__(self, services: Services, config: Config) -> None:
        assert config.smtp
        self._services, self._config, self._smtp = services, config, config.smtp
        self._sender = mailbox(self._smtp.sender)
        self._reply_to = mailbox(self._smtp.reply_to or self._smtp.sender)
        self._connection: smtplib.SMTP | None = None
        self._silences = 0

    def send(self, digest: Digest, place: str, slug: str) -> None:
        app_url = self._config.app_url
        links = mail_links(self._services.access, app_url, digest.reader) if app_url else None
        by_mail = f"mailto:{quote(self._reply_to.addr_spec, '@')}?subject="
        by_mail += quote(f"unsubscribe {digest.reader}"[:60])
        id_ = render.identifier(slug, digest.id, digest.time.timestamp())
        headers = {
            "Message-ID": f"<{id_}@{self._sender.domain}>",
            "List-Unsubscribe": f"<{links.unsubscribe() if links else by_mail}>",
        }
        if links and links.base_url.startswith("https:"):  # RFC 8058, 3.1 allows no other
            headers["List-Unsubscribe-Post"] = "List-Unsubscribe=One-Click"
        self._post(mailbox(place), render.mail(digest, links), headers)

    def send_letter(self, place: str, letter: render.Mail) -> None:
        """A mail that is no digest. It raises as `send` does."""
        self._post(mailbox(place), letter, {"Message-ID": make_msgid(domain=self._sender.domain)})

    def _post(self, recipient: Address, mail: render.Mail, headers: dict[str, str]) -> None:
        message = self._message(recipient, mail, headers).as_bytes()
        while True:
            reused = self._connection is not None
            connection = self.connect()
            try:
                connection.sendmail(self._sender.addr_spec, [recipient.addr_spec], message)
                self._silences = 0
                return
            except OSError as error:
                code, cause = _reply(error)
                if code in (None, _CLOSING):
                    connection.close()
                    self._connection = None
                    # Servers limit the mails of one connection, and refuse the next one.
                    if reused and (code or isinstance(error, smtplib.SMTPServerDisconnected)):
                        continue
                    self._silences += 1
                if self._silences >= MAX_SILENCES or (
                    self._connection and isinstance(error, smtplib.SMTPSenderRefused)
                ):
                    raise DownError(f"{self._smtp.host} takes no mail: {cause}") from None
                raise ServiceError(f"{recipient.addr_spec} was not accepted: {cause}") from None

    def connect(self) -> smtplib.SMTP:
        """The connection, secured and signed in."""
        if self._connection is None:
            host, (security, port) = self._smtp.host, self._smtp.connection
            try:
                self._connection = self._open(host, port, security)
            except UnicodeError:
                raise DownError("the SMTP host, username and password must be ASCII") from None
            except (OSError, ServiceError) as error:
                raise DownError(f"cannot use {host}:{port}: {_reply(error)[1]}") from None
        return self._connection

    def close(self) -> None:
        if self._connection:
            with suppress(OSError):
                self._connection.quit()
            self._connection.close()

    def _open(self, host: str, port: int, security: str) -> smtplib.SMTP:
        smtp = self._smtp
        password = secret(smtp.password_env) if smtp.password_env else ""
        ca_file = self._config.locate(smtp.ca_file) if smtp.ca_file else None
        if ca_file and not ca_file.is_file():
            raise ServiceError(f"there is no file {ca_file}")
        tls = ssl.create_default_context(cafile=ca_file)
        with ExitStack() as on_failure:
            connection = (
                smtplib.SMTP_SSL(host, port, timeout=TIMEOUT_SECONDS, context=tls)
                if security == "tls"
                else smtplib.SMTP(host, port, timeout=TIMEOUT_SECONDS)
            )
            on_failure.callback(connection.close)
            if security == "starttls":
                connection.starttls(context=tls)
            if smtp.username:
                connection.login(smtp.username, password)
            assert connection.sock
            connection.sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
            on_failure.pop_all()
        return connection

    def _message(
        self, recipient: Address, mail: render.Mail, headers: dict[str, str]
    ) -> EmailMessage:
        message = EmailMessage(_POLICY)
        message["Subject"] = mail.subject.replace("=?", "= ?")  # no encoded word
        message["From"], message["To"] = self._sender, recipient
        if self._smtp.reply_to:
            message["Reply-To"] = self._reply_to
        usual = {"Date": format_datetime(datetime.now(UTC)), "Auto-Submitted": "auto-generated"}
        for name, value in (usual | headers).items():
            message.set_raw(name, value)
        message.set_content(mail.text, cte="quoted-printable")
        message.add_alternative(mail.html, subtype="html", cte="quoted-printable")
        return message


def _reply(error: Exception) -> tuple[int | None, str]:
    """The server's code, if it answered, and the cause in words."""
    if isinstance(error, smtplib.SMTPRecipientsRefused):
        ((code, words),) = error.recipients.values()
        error = smtplib.SMTPResponseException(code, words)
    if isinstance(error, smtplib.SMTPAuthenticationError):  # its words may quote what was sent
        return error.smtp_code, f"{error.smtp_code}, the username or password was refused"
    if isinstance(error, smtplib.SMTPResponseException):
        said = error.smtp_error
        said = said.decode(errors="replace") if isinstance(said, bytes) else said
        return error.smtp_code, f"{error.smtp_code} {said}"
    if isinstance(error, ssl.SSLCertVerificationError):
        return None, f"its certificate cannot be verified ({error.verify_message})"
    return None, getattr(error, "strerror", None) or str(error)
