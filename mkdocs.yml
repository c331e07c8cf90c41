site_name: PyTorch to Rust, as run
site_description: Where candle and burn differ from PyTorch, with the cause and the fix. Every output comes from a recorded run.
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]
repo_url: !ENV REPO_URL

# There is no `nav`: hooks/series makes it from the pages' front matter.

theme:
  name: material
  custom_dir: overrides
  font: false
  logo: assets/logo.svg
  favicon: assets/logo.svg
  features: [content.code.copy, navigation.footer, navigation.sections]
  palette:
    - media: "(prefers-color-scheme: light)"
      scheme: default
      primary: custom
      accent: custom
      toggle: { icon: material/weather-night, name: Switch to dark }
    - media: "(prefers-color-scheme: dark)"
      scheme: slate
      primary: custom
      accent: custom
      toggle: { icon: material/white-balance-sunny, name: Switch to light }

extra_css: [assets/series.css]
extra_javascript: [assets/search-box.js]

hooks:
  - hooks/asrun_hook.py
  - hooks/series_hook.py

validation:
  anchors: warn
  omitted_files: warn

plugins:
  - search:
      separator: '[\s\u200b\u3000\-,:;!=\[\]()<>{}"`/&?.、。，．？！；：（）“”《》]+'
      lang: en # jieba has cut the Chinese into words already
      pipeline: [stopWordFilter]
      fields: { title: { boost: 4 }, text: { boost: 1 }, tags: { boost: 1 } }
  - mermaid2:
      javascript: assets/vendor/mermaid.tiny.js
  - i18n:
      reconfigure_search: false # hooks/series gives each language an index of its own
      languages:
        - { locale: en, name: English, default: true }
        - locale: zh
          name: 中文
          site_name: 从 PyTorch 到 Rust：实测
          site_description: candle、burn 与 PyTorch 的差异，以及原因和解法。每段输出都来自实际运行的记录。
          theme:
            palette: [toggle: { name: 切换到深色 }, toggle: { name: 切换到浅色 }]

markdown_extensions:
  - admonition
  - attr_list
  - md_in_html
  - tables
  - toc:
      permalink: true
      slugify: !!python/object/apply:pymdownx.slugs.slugify { kwds: { case: lower } }
  - pymdownx.arithmatex: { generic: true }
  - pymdownx.details
  - pymdownx.highlight
  - pymdownx.quotes: { callouts: true }
  - pymdownx.superfences:
      custom_fences:
        - name: mermaid
          class: mermaid
          format: !!python/name:mermaid2.fence_mermaid_custom
  - pymdownx.tabbed: { alternate_style: true }
