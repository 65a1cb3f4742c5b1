"""Writes a tiny Flair tagger and a tiny REL database to a folder. It runs in Flair's environment."""

import sys
from pathlib import Path

import torch
from flair.data import Dictionary, Sentence
from flair.embeddings import OneHotEmbeddings
from flair.models import SequenceTagger
from REL.db.generic import GenericLookup
from REL.entity_disambiguation import EntityDisambiguation

NAMES = ["Paris", "France", "Beyoncé", "Big Apple", "Atlantis", "Jordan", "It"]
FRAMES = ["{} is near {} .", "They saw {} & amp ; {} .", "That is so ."]
PRIORS = {
    "Paris": {"Paris_(film)": 1.0},
    "France": {"France": 1.0},
    "Beyoncé": {"Beyoncé": 1.0},
    "Big Apple": {"New_York_City": 1.0},
    "Atlantis": {"Atlantis": 1.0},
}


def write_tagger(path):
    sentences = []
    for text in {frame.format(first, second) for frame in FRAMES for first in NAMES for second in NAMES}:
        sentence = Sentence(text)
        for start in range(len(sentence)):
            for span in (sentence[start : start + size] for size in (1, 2) if start + size <= len(sentence)):
                if span.text in NAMES:
                    span.add_label("ner", "LOC")
        sentences.append(sentence)
    vocabulary, tags = Dictionary(), Dictionary(add_unk=False)
    for word in sorted({token.text for sentence in sentences for token in sentence}):
        vocabulary.add_item(word)
    tags.add_item("LOC")
    tags.span_labels = True
    embeddings = OneHotEmbeddings(vocabulary, embedding_length=32)
    tagger = SequenceTagger(
        embeddings, tags, "ner", use_rnn=False, use_crf=False, word_dropout=0, locked_dropout=0
    )
    optimiser = torch.optim.Adam(tagger.parameters(), lr=0.05)
    for _ in range(20):
        for sentence in sentences:
            sentence.clear_embeddings()
        optimiser.zero_grad()
        tagger.forward_loss(sentences)[0].backward()
        optimiser.step()
    tagger.save(path)


def write_rel(folder):
    generic, generated = folder / "generic", folder / "wiki" / "generated"
    (generic / "p_e_m_data").mkdir(parents=True)
    (generic / "p_e_m_data" / "persons.txt").touch()
    generated.mkdir(parents=True)
    entities = [f"ENTITY/{title}" for titles in PRIORS.values() for title in titles]
    for name, place, keys in [
        ("common_drawl", generic, ["in", "#SND/UNK#"]),
        ("entity_word_embedding", generated, ["near", "#WORD/UNK#", "#ENTITY/UNK#", *entities]),
    ]:
        GenericLookup(name, str(place)).insert_batch_emb([(key, torch.randn(300).tolist()) for key in keys])
    columns = {"p_e_m": "blob", "lower": "text", "freq": "INTEGER"}
    priors = GenericLookup("entity_word_embedding", str(generated), table_name="wiki", columns=columns)
    priors.load_wiki(PRIORS, dict.fromkeys(PRIORS, 10))
    untrained = EntityDisambiguation(str(folder), "wiki", {"mode": "train", "model_path": str(folder / "ed")})
    torch.save(untrained.model.state_dict(), folder / "ed.state_dict")


if __name__ == "__main__":
    torch.manual_seed(0)
    write_tagger(Path(sys.argv[1]) / "tagger.pt")
    write_rel(Path(sys.argv[1]))
