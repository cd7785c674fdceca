"""What WhatsApp itself writes into a message: that something was attached, edited, deleted or missed."""

import re

DIRECTION_MARKS = "\u200e\u200f\u202a\u202b\u202c\u2066\u2067\u2068\u2069"
OWN_WORDS = "\u200e"  # an iPhone puts this mark before them
FILE_NAME = (
    r"[^\n]{1,200}\.(?:jpe?g|png|webp|gif|mp[34]|opus|m4a|aac|ogg|pdf|vcf|docx?|xlsx?|pptx?|txt|csv|zip|apk)"
)
# Android has the same forms in every language: <Media omitted>, NAME (file attached), <This message was edited>.
WHOLE_LINE = re.compile(
    r"<[^\W\d][^<>]*>|[^\W\d][\w ]{1,20}: https://maps\.google\.com/\?q=[-\d.,]+"
    rf"|({FILE_NAME}|[A-Z]{{3}}-\d{{8}}-WA\d+\.?\w*) ?[(（][^()\d]{{3,30}}[)）]",
    re.I,
)
EDITED = re.compile(r" <(?![a-z])(?=[^<>]*(?: |[^\x00-\x7f]))[^\W\d][^<>\d@=/]{5,50}>$")
# Nothing but their words tells these from a message.
UNMARKED_NOTE = re.compile(
    "null|this message was deleted( by admin .{1,60})?|you deleted this message|waiting for this message"
    "|missed voice call|missed video call|missed group voice call|missed group video call|live location shared"
    "|diese nachricht wurde gelöscht|du hast diese nachricht gelöscht|verpasster sprachanruf|verpasster videoanruf"
    "|se eliminó este mensaje|este mensaje fue eliminado|eliminaste este mensaje|llamada perdida|videollamada perdida"
    "|ce message a été supprimé|vous avez supprimé ce message|appel vocal manqué|appel vidéo manqué"
    "|mensagem apagada|esta mensagem foi apagada|essa mensagem foi apagada|você apagou esta mensagem"
    "|chamada de voz perdida|chamada de vídeo perdida"
    "|questo messaggio è stato eliminato|hai eliminato questo messaggio"
    "|dit bericht is verwijderd|je hebt dit bericht verwijderd|u hebt dit bericht verwijderd"
    "|ta wiadomość została usunięta|wiadomość została usunięta|bu mesaj silindi|bu mesajı sildiniz"
    "|данное сообщение удалено|это сообщение было удалено|вы удалили данное сообщение"
    "|pesan ini dihapus|pesan ini telah dihapus|anda menghapus pesan ini|anda telah menghapus pesan ini"
)


def typed_text(message: str, is_iphone: bool) -> str:
    """The message without WhatsApp's notes. A picture's caption stays."""
    if is_iphone:
        if message.startswith(OWN_WORDS):
            return ""
        # A document's name and pages, a caption's "image omitted", or "<This message was edited>".
        message = re.sub(
            rf"^{FILE_NAME}(?: •)? {OWN_WORDS}.*|\s{OWN_WORDS}[^\n{OWN_WORDS}]{{,40}}\Z", "", message
        )
        message = re.sub(rf"\s{OWN_WORDS}<[^<>\n]+>\Z", "", message)
    first, _, rest = message.partition("\n")
    if found := WHOLE_LINE.fullmatch(first.strip(DIRECTION_MARKS)):
        # A document's name comes again where the caption would be.
        message = "" if found[1] and rest.strip() in (found[1], found[1].rpartition(".")[0]) else rest
    message = EDITED.sub("", message).strip()
    return "" if UNMARKED_NOTE.fullmatch(message.strip(DIRECTION_MARKS + ".").lower()) else message
