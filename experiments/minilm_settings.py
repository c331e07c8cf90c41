"""The lengths that the files of all-MiniLM-L6-v2 set."""

import json
import os
from pathlib import Path

from device import cpu_only

cpu_only()

folder = Path(os.environ["ASRUN_DOWNLOADS"], "sentence-transformers/all-MiniLM-L6-v2")
tokenizer, transformers, sentences = (
    json.loads((folder / f"{name}.json").read_text(encoding="utf-8"))
    for name in ("tokenizer", "tokenizer_config", "sentence_bert_config")
)
print("padding:", tokenizer["padding"]["strategy"]["Fixed"])
print("truncation:", tokenizer["truncation"]["max_length"])
print("model_max_length:", transformers["model_max_length"])
print("max_seq_length:", sentences["max_seq_length"])
