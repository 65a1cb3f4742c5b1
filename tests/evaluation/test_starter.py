from veridic_core.text.names import base_title
from veridic_retrieval.starter.corpus import starter_corpus

PAGES = list(starter_corpus().entries)


def test_it_says_that_a_model_wrote_it():
    assert starter_corpus().demo
    assert "model-written" in starter_corpus().name


def test_articles_are_short_distinct_and_made_of_whole_sentences():
    assert len({page.id for page in PAGES}) == len(PAGES) >= 100
    for page in PAGES:
        assert 4 <= len(page.sentences) <= 7, page.id
        assert all(sentence.text.endswith(".") for sentence in page.sentences), page.id


def test_most_articles_mention_another():
    titles = {base_title(page.title) for page in PAGES}
    texts = {base_title(page.title): " ".join(line.text for line in page.sentences) for page in PAGES}
    linking = [own for own, text in texts.items() if any(title in text for title in titles - {own})]
    assert len(linking) > 0.8 * len(PAGES)
