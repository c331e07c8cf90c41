"""Greedy text from distilgpt2."""

import json
import os
from pathlib import Path

import torch
from transformers import AutoModelForCausalLM, AutoTokenizer
from transformers.utils import logging

from device import cpu_only

cpu_only()

logging.disable_progress_bar()
logging.set_verbosity_error()
folder = Path(os.environ["ASRUN_DOWNLOADS"], "distilbert/distilgpt2")

# ANCHOR: run
tokenizer = AutoTokenizer.from_pretrained(folder)
gpt2 = AutoModelForCausalLM.from_pretrained(folder)
prompt = tokenizer("The best way to learn a new language is", return_tensors="pt")
made = gpt2.generate(
    **prompt, max_new_tokens=20, do_sample=False, output_logits=True, return_dict_in_generate=True
)
tokens, logits = made.sequences[0, -20:], torch.cat(made.logits)
print("text:", json.dumps(tokenizer.decode(tokens)))
# ANCHOR_END: run

best, second = logits.topk(2).values.unbind(1)
print("tokens:", tokens.tolist())
print("activation:", gpt2.config.activation_function)
print("tied:", gpt2.lm_head.weight is gpt2.transformer.wte.weight)
print(f"narrowest lead: {(best - second).min():.3f}")
print(f"largest size: {logits.abs().max():.0f}")
print("best logits:", best.double().round(decimals=5).tolist())
samples = logits.double().log_softmax(1)[:, ::1000]
print("log-probabilities:", samples.round(decimals=5).tolist())
with torch.no_grad():
    exact = gpt2.double()(made.sequences).logits[0, -21:-1]
print(f"from float64: {(logits - exact).abs().max():.5f}")
