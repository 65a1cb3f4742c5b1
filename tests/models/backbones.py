"""Small backbones of each real kind, with random weights and the shipped ranker's vocabulary."""

import shutil
import warnings

import torch
import transformers

from veridic_models.backbones import Backbone
from veridic_models.options import ModelOptions
from veridic_ranker.ranking import model_source

with warnings.catch_warnings(action="ignore"):
    from transformers.models.deberta_v2 import modeling_deberta_v2  # noqa: F401

KINDS = {
    "bert": {},
    "roberta": {"max_position_embeddings": 514, "type_vocab_size": 1, "pad_token_id": 1},
    "deberta-v2": {
        "relative_attention": True,
        "position_buckets": 256,
        "norm_rel_ebd": "layer_norm",
        "share_att_key": True,
        "pos_att_type": ["p2c", "c2p"],
        "position_biased_input": False,
        "type_vocab_size": 0,
    },
}


def small_backbone(folder, kind, width=32, layers=3):
    torch.manual_seed(0)
    sizes = {"hidden_size": width, "intermediate_size": 2 * width, "num_attention_heads": 4}
    config = transformers.AutoConfig.for_model(
        kind,
        vocab_size=30522,
        num_hidden_layers=layers,
        num_labels=3,
        initializer_range=width**-0.5,
        **sizes,
        **KINDS[kind],
    )
    transformers.AutoModelForSequenceClassification.from_config(config).save_pretrained(folder)
    vocabulary = model_source(ModelOptions())[0].backbone.fetch(ModelOptions())
    for name in ("tokenizer.json", "tokenizer_config.json"):
        shutil.copyfile(vocabulary / name, folder / name)
    return Backbone(name=str(folder))
