"""The made-up sites that every tool builds."""

LANGUAGES = {
    "en": "The tensor keeps its type, so widen it before you sum. Test with a full batch. ",
    "zh": "张量会保留原来的类型，所以求和之前要先转换。测试时请使用完整的批次。",
}


def mkdocs_yml(plugin: str = "") -> str:
    return f"""
site_name: Bench
theme: {{name: material, font: false}}
markdown_extensions: [pymdownx.highlight, pymdownx.superfences]
plugins:
  - search
  - i18n:
      languages: [{{locale: en, name: English, default: true}}, {{locale: zh, name: 中文}}]
  {plugin and "- " + plugin}
"""


def script(number: int, edit: int = 0) -> str:
    return f"""import torch

x = torch.arange({number + 6}, dtype=torch.float32).reshape(1, -1)
w = torch.ones({number + 6}, 3, requires_grad=True)
loss = (x @ w).relu().mean()
loss.backward()
print(f"loss: {{loss.item():.3f}}")
print("gradient:", list(w.grad.shape))
print("edit: {edit}")
"""


def fence(info: str, text: str) -> str:
    return f"```{info}\n{text}```\n"


def page(number: int, language: str, *blocks: str) -> str:
    prose = LANGUAGES[language] * 3
    parts = (f"## Part {n}\n\n{prose}\n\n{block}\n" for n, block in enumerate(blocks))
    return f"# Page {number}\n\n" + "\n".join(parts)


def home(plugin: str = "") -> dict[str, str]:
    return {"mkdocs.yml": mkdocs_yml(plugin)} | {
        f"docs/index.{x}.md": "# Home\n" for x in LANGUAGES
    }


def experiment(number: int, edit: int = 0) -> dict[str, str]:
    return {
        f"experiments/e{number}.py": script(number, edit),
        f"experiments/e{number}.toml": f'[torch]\nscript = "e{number}.py"\n',
    }


def directives(number: int) -> str:
    return f'{{{{ code("e{number}/torch") }}}}\n\n{{{{ output("e{number}/torch") }}}}\n'


def pasted(number: int, edit: int = 0) -> str:
    printed = f"loss: 15.000\ngradient: [6, 3]\nedit: {edit}\n"
    return fence("python", script(number, edit)) + "\n" + fence("text", printed)
