"""Work that runs as a job. Each task is both a body of the API and a form of the pages.

A field has the name of the Python API's keyword. A file is always an upload, and never a path.
"""

from collections.abc import Callable
from operator import methodcaller
from pathlib import Path
from types import ModuleType
from typing import Annotated, Any, ClassVar

import pandas as pd
from fastapi import UploadFile
from pydantic import BaseModel, ConfigDict, Field

from regugraph.web import uploads

Text = Annotated[str, Field(min_length=1, max_length=500)]
Study = Annotated[Text, Field(title="Study")]
Count = Annotated[int, Field(ge=0, le=1_000_000_000)]


def asked(title: str, description: str | None = None, default: Any = None) -> Any:
    """A field that may be left out."""
    return Field(default, title=title, description=description)


def rarely(title: str, description: str | None = None, default: Any = None) -> Any:
    """A field that a form keeps folded away."""
    return Field(default, title=title, description=description, json_schema_extra={"x-rare": True})


class Task(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)

    function: ClassVar[str]
    path: ClassVar[str]
    action: ClassVar[str]

    def __init_subclass__(cls, function: str = "", action: str = "") -> None:
        cls.function, cls.path, cls.action = function, function.replace("_", "/"), action

    @classmethod
    def file_fields(cls) -> list[str]:
        return [name for name, field in cls.model_fields.items() if _is_file(field.annotation)]

    def given(self) -> dict[str, Any]:
        """The settings that are not the default, with each file's name in its place."""
        names = {
            name: ", ".join(uploads.plain_name(upload.filename or "") for upload in files)
            for name, files in self._uploads().items()
        }
        return self.model_dump(exclude_defaults=True, exclude=set(names)) | names

    def call(self, folder: Path) -> Callable[[ModuleType], pd.DataFrame]:
        """Save the uploads in `folder`. The result, given `regugraph`, does the work."""
        files = {name: uploads.save(sent, folder / name) for name, sent in self._uploads().items()}
        # An analysis repeats its stored settings only if it is given none, not even a default.
        return self._bind(self.model_dump(exclude=set(files), exclude_defaults=True) | files)

    def _bind(self, keywords: dict[str, Any]) -> Callable[[ModuleType], pd.DataFrame]:
        return methodcaller(self.function, **keywords)

    def _uploads(self) -> dict[str, list[UploadFile]]:
        sent = {name: value for name in self.file_fields() if (value := getattr(self, name))}
        return {name: value if isinstance(value, list) else [value] for name, value in sent.items()}


def _is_file(annotation: Any) -> bool:
    return annotation is UploadFile or UploadFile in getattr(annotation, "__args__", ())
