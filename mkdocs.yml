site_name: PyTorch to Rust, as run
site_url: !ENV [SITE_URL, "http://127.0.0.1:8000/"]

theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, navigation.sections]

hooks:
  - hooks/asrun_hook.py

validation:
  anchors: warn
  omitted_files: warn

plugins:
  - search:
      separator: '[\s\u200b\u3000\-,:;!=\[\]()<>{}"`/&?.、。，．？！；：（）“”《》]+'
  - mermaid2:
      javascript: assets/vendor/mermaid.tiny.js
  - i18n:
      languages:
        - { locale: en, name: English, default: true }
        - locale: zh
          name: 简体中文
          site_name: 从 PyTorch 到 Rust：实测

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
