"""Sentence embeddings from all-MiniLM-L6-v2, for a padded batch."""

import os
from pathlib import Path

import torch
import torch.nn.functional as F
from transformers import AutoModel, AutoTokenizer
from transformers.utils import logging

from device import cpu_only

cpu_only()

logging.disable_progress_bar()
logging.set_verbosity_error()
folder = Path(os.environ["ASRUN_DOWNLOADS"], "sentence-transformers/all-MiniLM-L6-v2")

# ANCHOR: run
sentences = ["A cat sleeps on the warm roof of a parked car.", "The kitten naps."]
tokenizer, bert = AutoTokenizer.from_pretrained(folder), AutoModel.from_pretrained(folder)
batch = tokenizer(sentences, padding=True, truncation=True, return_tensors="pt")
with torch.no_grad():
    hidden = bert(**batch).last_hidden_state
mask = batch["attention_mask"].unsqueeze(2)
embeddings = F.normalize((hidden * mask).sum(1) / mask.sum(1))
print("ids:", batch["input_ids"].tolist())
print(f"similarity: {embeddings[0] @ embeddings[1]:.4f}")
# ANCHOR_END: run

print("epsilon:", bert.config.layer_norm_eps)
print("activation:", bert.config.hidden_act)
for name, text in {"short": sentences[1], "long": "word " * 200}.items():
    print(f"{name}:", len(tokenizer(text, padding=True, truncation=True)["input_ids"]))
print("embeddings:", embeddings.double().round(decimals=6).tolist())
print("first states:", hidden[:, 0].double().round(decimals=6).tolist())
