"""What a build will need later, made ready while it waits for programs."""

import sys
import threading

from mkdocs.config.defaults import MkDocsConfig


def load_chinese_dictionary(config: MkDocsConfig) -> None:
    """Material's search would spend a second on it, when it meets the first Chinese page."""
    translated = getattr(config.plugins.get("i18n"), "build_languages", ())
    languages = [str(config.theme.get("language")), *translated]
    if (jieba := sys.modules.get("jieba")) and any(name.startswith("zh") for name in languages):
        threading.Thread(target=jieba.initialize, daemon=True).start()
