"""Untrained models small enough to make in a test. Texts that share words get similar vectors."""

import string
from pathlib import Path

from search.inference import telemetry

telemetry.switch_off()

MARKERS = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]"]
SYMBOLS = string.ascii_lowercase + string.digits + string.punctuation


def save_encoder(folder, *, width=32, head="BertModel"):
    import torch
    import transformers

    pieces = [*MARKERS, *SYMBOLS, *(f"##{symbol}" for symbol in SYMBOLS)]
    vocabulary = {piece: position for position, piece in enumerate(pieces)}
    transformers.BertTokenizer(vocab=vocabulary, model_max_length=128).save_pretrained(folder)
    config = transformers.BertConfig(
        vocab_size=len(pieces),
        hidden_size=width,
        num_hidden_layers=1,
        num_attention_heads=2,
        intermediate_size=16,
        max_position_embeddings=128,
    )
    torch.manual_seed(0)
    getattr(transformers, head)(config).save_pretrained(folder)
    return str(folder)


def save_embedder(folder, *, width=32, prompts=None, include_prompt=True):
    from sentence_transformers import SentenceTransformer

    model = SentenceTransformer(save_encoder(folder / "encoder", width=width), prompts=prompts)
    model.set_pooling_include_prompt(include_prompt)
    model.save(str(folder / "embedder"), create_model_card=False)
    return str(folder / "embedder")


def offered(name):
    """A model that the tests' installation lets workspaces choose. It is kept between runs."""
    from django.conf import settings

    [folder] = [Path(each) for each in settings.EXTRA_MODELS if each.endswith(name)]
    if not (folder / "config.json").exists():
        head = "BertForMaskedLM" if name == "sparse" else "BertModel"
        save_encoder(folder, width=768 if name == "wide" else 32, head=head)
    return str(folder)
