"""The embedded index: a folder with a manifest, which names the subfolder of the current generation."""

import os
import re
import shutil
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from veridic_core.errors import InvalidInputError, UnavailableError
from veridic_retrieval.backends.interface import Draft, Snapshot, T, no_index
from veridic_retrieval.backends.tantivy_index import TantivyDraft, TantivySnapshot, index_files, write_errors
from veridic_retrieval.manifest import Manifest, new_generation, parse_manifest

_MANIFEST = "veridic-index.json"
_LOCK = ".veridic-index.lock"
_GENERATION = re.compile("generation-[0-9a-f]{16}")
_LEFT_BY_THE_SYSTEM = {"lost+found", ".DS_Store", "Thumbs.db", ".gitkeep"}


class EmbeddedIndex:
    kind = "embedded"

    def __init__(self, folder: Path, *, wait_for_writers: bool = False) -> None:
        self.location = str(folder)
        self._folder = folder
        self._wait_for_writers = wait_for_writers
        self._opening = threading.Lock()
        self._snapshot: TantivySnapshot | None = None

    def manifest(self) -> Manifest | None:
        try:
            return parse_manifest((self._folder / _MANIFEST).read_bytes(), self.location)
        except (FileNotFoundError, NotADirectoryError):
            return None
        except OSError as error:
            raise UnavailableError(f"Cannot read the index at {self.location}: {error.strerror}.") from None

    def read(self, work: Callable[[Snapshot], T]) -> T:
        with self._opening:
            snapshot = self._current()
        try:
            return work(snapshot)
        except ValueError as error:  # How tantivy reports a damaged file.
            raise self._damaged(error) from None

    def close(self) -> None:
        self._snapshot = None

    @contextmanager
    def writing(self) -> Iterator[None]:
        with write_errors(self._folder):
            self._refuse_foreign_folder()
            self._folder.mkdir(parents=True, exist_ok=True)
            lock = FileLock(self._folder / _LOCK, blocking=self._wait_for_writers)
            try:
                lock.acquire()
            except Timeout:
                message = (
                    f"Another process is writing the index at {self.location}. Try again when it is done."
                )
                raise UnavailableError(message) from None
        try:
            self._sweep()
            yield
        finally:
            self._sweep()
            lock.release()

    @contextmanager
    def draft(self, base: Manifest | None) -> Iterator[Draft]:
        generation = new_generation()
        folder = self._generation_folder(generation)
        with write_errors(self._folder):
            folder.mkdir()
            for file in index_files(self._generation_folder(base.generation)) if base else ():
                try:
                    os.link(file, folder / file.name)
                except OSError:  # A file system without hard links.
                    shutil.copyfile(file, folder / file.name)
            draft = TantivyDraft(folder, generation, self._publish)
        try:
            yield draft
        finally:
            with suppress(ValueError):  # A writer that failed has already said why.
                draft.close()

    def _current(self) -> TantivySnapshot:
        while manifest := self.manifest():
            if self._snapshot is not None and self._snapshot.manifest.generation == manifest.generation:
                return self._snapshot
            try:
                self._snapshot = TantivySnapshot(self._generation_folder(manifest.generation), manifest)
            except (OSError, ValueError) as error:
                if self.manifest() == manifest:  # Otherwise a writer retired it while it was being opened.
                    raise self._damaged(error) from None
        raise no_index(self.location)

    def _publish(self, manifest: Manifest) -> None:
        staged = self._generation_folder(manifest.generation) / _MANIFEST
        with write_errors(self._folder):
            with staged.open("w", encoding="utf-8") as file:
                file.write(manifest.model_dump_json(indent=2))
                file.flush()
                os.fsync(file.fileno())
            for private in staged.parent.glob("*.json"):  # tantivy keeps these from every other user.
                with suppress(OSError):  # Some mounts have no modes to set.
                    shutil.copymode(staged, private)
            staged.replace(self._folder / _MANIFEST)

    def _sweep(self) -> None:
        """Deletes retired generations, and the drafts of writers that failed or were killed."""
        try:
            manifest = self.manifest()
        except UnavailableError:  # With no way to tell which generation is current, keep them all.
            return
        current = manifest and self._generation_folder(manifest.generation)
        for entry in self._folder.iterdir():
            if _GENERATION.fullmatch(entry.name) and entry != current:
                shutil.rmtree(entry, ignore_errors=True)

    def _refuse_foreign_folder(self) -> None:
        if not self._folder.exists() or (self._folder / _MANIFEST).exists():
            return
        if not self._folder.is_dir():
            raise InvalidInputError(f"{self.location} is a file. An index needs a new or empty folder.")
        names = {entry.name for entry in self._folder.iterdir()} - _LEFT_BY_THE_SYSTEM - {_LOCK}
        if not all(map(_GENERATION.fullmatch, names)):
            raise InvalidInputError(
                f"{self.location} holds other files. An index needs a new or empty folder."
            )

    def _generation_folder(self, generation: str) -> Path:
        return self._folder / f"generation-{generation}"

    def _damaged(self, error: Exception) -> UnavailableError:
        advice = "Build it again with `veridic index --rebuild`."
        return UnavailableError(f"Cannot read the index at {self.location} ({error}). {advice}")
