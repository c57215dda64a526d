"""Takes a file, a stream or a folder through the core, for `redact` and `restore`."""

from __future__ import annotations

import codecs
import json
import os
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from itertools import chain
from pathlib import Path

from .. import MaskAgentError, Redactor, _native
from .._decoding import is_picture, lossless_codec
from .._files import make_folder, replacing
from .._options import to_json
from .._surrogates import Surrogates
from .progress import Progress
from .reading import PAUSE, chunks_of, take_head, take_rest
from .terminal import note

# A message is held in memory whole.
MAX_MAIL = 256_000_000
MAX_PICTURE = 256_000_000


@dataclass
class Converter:
    redactor: Redactor
    mode: str
    form: str | None
    columns: dict[str, str]
    progress: Progress
    is_quiet: bool = False
    on_pause: Callable[[], object] = lambda: None
    used_columns: set[str] = field(default_factory=set)
    unknown_placeholders: set[str] = field(default_factory=set)

    def say(self, message: str) -> None:
        if not self.is_quiet:
            self.progress.clear()
            note(message)

    def check_columns(self, where: str) -> None:
        for name in self.columns.keys() - self.used_columns:
            raise MaskAgentError(f"there is no column {name!r} in {where}", "invalid_option")

    def pieces(self, source: Iterator[bytes], name: str) -> Iterator[bytes]:
        """The new content. `used_columns` is known by the first piece."""
        chunks = self.progress.counting(source)
        head, has_paused = take_head(chunks)
        if is_picture(head):
            yield self._picture(take_rest(head, chunks, MAX_PICTURE), name)
            return
        form = self.form or _native.file_format(name, head)
        options = {"mode": self.mode, "columns": self.columns}
        if form == "mail":
            yield self._mail(take_rest(head, chunks, MAX_MAIL), to_json(options), name)
            return
        codec, errors = lossless_codec(head[:4096], name)
        stream = _native.FileStream(self.redactor._core, to_json({**options, "format": form}))
        # A value from the vault may have come from a file that was no UTF-8.
        text = Surrogates(seen=self.mode == "restore")
        start = [head, PAUSE] if has_paused else [head] if head else []
        for chunk in _decoded(chain(start, chunks), codec, errors, name):
            if chunk is not None:
                piece = text.through(stream.push, chunk)
            else:
                piece = text.out(stream.flush())
                self.on_pause()
            if piece:
                self.used_columns.update(json.loads(stream.remarks())["used_columns"])
                yield piece.encode(codec, errors)
        piece = text.out(stream.finish())
        self._take_remarks(stream.remarks(), name)
        yield piece.encode(codec, errors)
        if text.seen and codec == "utf-8" and self.mode != "restore":
            self.say(f"maskagent: {name} is not UTF-8, and was read as Windows-1252")

    def _picture(self, content: bytes, name: str) -> bytes:
        if len(content) > MAX_PICTURE:
            raise MaskAgentError(f"{name} has over {MAX_PICTURE // 10**6} MB", "limit")
        if self.mode == "restore":
            self.say(f"maskagent: {name} is a picture, in which what is covered stays covered")
            return content
        cover = self.redactor.mask_image if self.mode == "mask" else self.redactor.redact_image
        try:
            return cover(content)
        except MaskAgentError as error:
            raise MaskAgentError(f"{name}: {error}", error.kind) from None

    def _mail(self, content: bytes, options: str, name: str) -> bytes:
        if len(content) > MAX_MAIL:
            raise MaskAgentError(f"{name} has over {MAX_MAIL // 10**6} MB: split it", "limit")
        if lossless_codec(content[:4096], name)[0] != "utf-8":
            raise MaskAgentError(
                f"{name} is in UTF-16 or UTF-32: save it as UTF-8", "invalid_option"
            )
        try:
            converted, remarks = self.redactor._core.convert_mail(options, content)
        except MaskAgentError as error:
            raise MaskAgentError(f"{name}: {error}", error.kind) from None
        self._take_remarks(remarks, name)
        return converted

    def _take_remarks(self, as_json: str, name: str) -> None:
        remarks = json.loads(as_json)
        self.used_columns.update(remarks["used_columns"])
        self.unknown_placeholders.update(remarks["unknown_placeholders"])
        for remark in remarks["notes"]:
            self.say(f"maskagent: {name} {remark}")

    def folder(self, source: Path, target: Path) -> int:
        """Converts each file and its name. Returns how many files had to be left out."""
        if source.resolve() in (target.resolve(), *target.resolve().parents):
            raise MaskAgentError(
                "--output must be outside the folder that is read", "invalid_option"
            )
        if target.exists() and (not target.is_dir() or any(target.iterdir())):
            raise MaskAgentError(f"{target} must be a new or empty folder", "invalid_option")
        make_folder(target)
        paths = sorted(path for path in source.rglob("*") if path.is_symlink() or not path.is_dir())
        size = sum(path.stat().st_size for path in paths if path.is_file())
        if self.mode != "restore":
            self.progress.begin("Looking for values", size)
            self._learn(paths)
        self.progress.begin("Writing", size)
        left_out = 0
        for path in paths:
            try:
                self._file_in_folder(path, path.relative_to(source), target)
            except (MaskAgentError, OSError) as error:
                if isinstance(error, MaskAgentError) and error.kind == "file":
                    raise
                self.say(f"maskagent: left out: {error}")
                left_out += 1
        return left_out

    def _learn(self, paths: list[Path]) -> None:
        """The last file may give away a value in the first. Faults are reported later."""
        learner = Converter(
            self.redactor, "mask", self.form, self.columns, self.progress, is_quiet=True
        )
        for path in filter(Path.is_file, paths):
            with suppress(MaskAgentError, OSError), path.open("rb") as source:
                deque(learner.pieces(chunks_of(source), str(path)), maxlen=0)

    def _file_in_folder(self, path: Path, relative: Path, target: Path) -> None:
        if not path.is_file():
            raise MaskAgentError(f"{path} is no ordinary file", "invalid_option")
        draft = target / ".maskagent-file"
        with path.open("rb") as source, replacing(draft) as output:
            output.writelines(self.pieces(chunks_of(source), str(path)))
        *folders, stem = map(self._convert_name, [*relative.parent.parts, relative.stem])
        folder, copy = make_folder(target.joinpath(*folders)), 1
        while (new := folder / f"{stem}{f' ({copy})' * (copy > 1)}{relative.suffix}").exists():
            copy += 1
        os.replace(draft, new)

    def _convert_name(self, name: str) -> str:
        convert: Callable[[str], str] = getattr(self.redactor, self.mode)
        # A restored value must not lead out of its folder.
        converted = convert(name).replace("/", "_").replace("\\", "_")
        return converted if converted.strip(".") else "_"


def _decoded(chunks: Iterator[bytes], codec: str, errors: str, name: str) -> Iterator[str | None]:
    """A pause becomes `None`."""
    decoder = codecs.getincrementaldecoder(codec)(errors)
    try:
        for chunk in chunks:
            yield None if chunk == PAUSE else decoder.decode(chunk)
        yield decoder.decode(b"", final=True)
    except UnicodeDecodeError:
        message = f"{name} begins as {codec.upper()}, but is damaged or cut short"
        raise MaskAgentError(message, "invalid_option") from None
