"""How long MiniLM takes for a batch in PyTorch. It prints as the Rust programs do."""

import os
import time
from pathlib import Path

import torch
import torch.nn.functional as F
from transformers import AutoModel, AutoTokenizer, BatchEncoding
from transformers.utils import logging

MODEL = "sentence-transformers/all-MiniLM-L6-v2"
SENTENCES = ["A cat sleeps on the warm roof of a parked car.", "The kitten naps."] * 4


def encoded() -> BatchEncoding:
    tokenizer = AutoTokenizer.from_pretrained(Path(os.environ["ASRUN_DOWNLOADS"], MODEL))
    batch: BatchEncoding = tokenizer(SENTENCES, padding=True, return_tensors="pt")
    return batch


if __name__ == "__main__":
    logging.disable_progress_bar()
    logging.set_verbosity_error()
    bert, batch = AutoModel.from_pretrained(Path(os.environ["ASRUN_DOWNLOADS"], MODEL)), encoded()
    mask, begun = batch["attention_mask"].unsqueeze(2), time.perf_counter()
    while (start := time.perf_counter()) - begun < 2:
        with torch.inference_mode():
            hidden = bert(**batch).last_hidden_state
            first = F.normalize((hidden * mask).sum(1) / mask.sum(1))[0, 0].item()
        print(time.perf_counter() - start, first)
