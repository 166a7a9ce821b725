"""What the option `transformer` comes to, for one language on this computer."""

from typing import NamedTuple

from firth.clouds.models.sense_model import Reader, TrainedReader
from firth.clouds.models.transformer import NamedReader
from firth.encoders import sense_encoders
from firth.encoders.hugging_face import require_transformers
from firth.errors import DownloadError, SettingError

AUTO, SENSES, NONE = "auto", "senses", "none"
_PATTERNS = "So these clusters are patterns of phrasing, of which one sense may have several."


class Settled(NamedTuple):
    transformer: str | None  # anything but "auto"
    note: str | None = None  # why the counts stand in for the sense model


def settle(transformer: str | None, language: str, *, may_fetch: bool) -> Settled:
    if transformer not in (AUTO, SENSES):
        return Settled(transformer)
    encoder = sense_encoders.encoder_for(language)
    try:
        if encoder is None:
            raise SettingError(f"Firth has no sense model for the language {language}.")
        if may_fetch:
            encoder.download.fetch(insist=False)
        elif not encoder.download.is_present:
            raise DownloadError("The sense model is not on this computer yet.")
    except (DownloadError, SettingError) as error:
        if transformer == SENSES:
            raise
        return Settled(None, f"{error} {_PATTERNS}")
    return Settled(SENSES)


def reader_for(transformer: str | None, language: str) -> Reader | None:
    if transformer == SENSES and (encoder := sense_encoders.encoder_for(language)):
        return TrainedReader(encoder)
    return NamedReader(transformer) if transformer else None


def is_named(transformer: str | None) -> bool:
    return transformer not in (AUTO, SENSES, None)


def require_runnable(transformer: str | None) -> None:
    if is_named(transformer):
        require_transformers()
