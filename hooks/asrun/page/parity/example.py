"""A row's call as a whole program: a site's template around it, and all that it needs."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass

from jinja2 import FileSystemLoader, StrictUndefined, Template, TemplateError, TemplateNotFound
from jinja2.sandbox import SandboxedEnvironment

from asrun.base.errors import AsrunError
from asrun.model import Site
from asrun.page.parity.calls import Closure, Source
from asrun.page.parity.feed import Feed
from asrun.page.parity.line import Tensor, parse
from asrun.page.parity.row import Answer, Row
from asrun.page.parity.verdicts import gravest
from asrun.page.parity.whole import whole


@dataclass(frozen=True)
class Example:
    answer: Answer
    input: str
    text: str
    mends: Answer | None = None  # if it is a fix


@dataclass(frozen=True)
class Examples:
    templates: dict[str, Template]  # by address
    feed: Feed

    def of(
        self, row: Row, fixes: list[tuple[Answer, Answer]], source: Callable[[Answer], Source]
    ) -> Iterator[Example]:
        """Each program on the input of its gravest difference, and the reference on all those."""
        telling = [_telling(answer) for answer in row.answers]
        shown = list(dict.fromkeys(filter(None, telling))) or list(row.answers[0].lines)[:1]
        for answer, own in zip(row.answers, telling, strict=True):
            template = self.templates.get(answer.side.address)
            for each in [answer, *(fix for mended, fix in fixes if mended is answer)]:
                if template and each.verified and (closure := source(each).closure):
                    for input in shown if answer is row.answers[0] else [own or shown[0]]:
                        text = self._text(template, each, input, closure)
                        yield Example(each, input, text, None if each is answer else answer)

    def _text(self, template: Template, answer: Answer, input: str, closure: Closure) -> str:
        key = answer.lines[input].key
        try:
            text = template.render(
                call=closure.body,
                parameters=closure.parameters,
                parts=self.feed.parts.get(key, {}),
                inputs=self.feed.parts,
                lines=list(answer.lines.values()),
            )
        except (TemplateError, TypeError, ValueError) as error:
            raise AsrunError(f"in the template {template.name}, for '{key}': {error}.") from None
        return whole(text, closure.path, closure.files)


def read_examples(site: Site, names: Mapping[str, str], feed: Feed) -> Examples:
    jinja = SandboxedEnvironment(
        loader=FileSystemLoader(site.dir / "templates", "utf-8-sig"),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        auto_reload=False,
    )
    jinja.filters["tensor"] = _tensor
    templates = {}
    for address, name in names.items():
        try:
            templates[address] = jinja.get_template(name)
        except TemplateNotFound:
            raise AsrunError(f"there is no file {name} in {site.dir.name}/templates.") from None
        except (TemplateError, UnicodeError) as error:
            raise AsrunError(f"in the template {name}: {error}.") from None
    return Examples(templates, feed)


def _tensor(text: str) -> Tensor:
    [tensor] = parse(f"key: {text}").results
    return tensor


def _telling(answer: Answer) -> str:
    """The first input that shows its gravest difference, if it has one."""
    differs = answer.lines and answer.verdict not in ("same", None)
    return answer.verdicts[gravest(answer.verdicts)][0] if differs else ""
