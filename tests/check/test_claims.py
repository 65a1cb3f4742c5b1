import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from veridic_core.verdicts import MAX_CLAIM_CHARACTERS
from veridic_gateway.check.claims import find_claims
from veridic_gateway.check.facts import facts


def claims(text, question=None):
    return [found.claim for found in find_claims(text, question)[0]]


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("Sure!", "greeting"),
        ("Hello, Dana!", "greeting"),
        ("Great question!", "greeting"),
        ("Thanks for asking.", "greeting"),
        ("Certainly, I'd be happy to help with that.", "greeting"),
        ("I hope this helps!", "greeting"),
        ("Let me know if you have any other questions.", "greeting"),
        ("Here are some facts about Mars:", "lead-in"),
        ("Sure, here's what I found.", "lead-in"),
        ("Below is a summary of the 2023 report:", "lead-in"),
        ("😊 Based on the documents you provided, here's a summary:", "lead-in"),
        ("[Our website](https://example.org)", "no words"),
        ("Key points:", "lead-in"),
        ("Would you like to know more?", "question"),
        ("What happened to Pluto?", "question"),
        ("## Mars has two moons", "heading"),
        ("**Facts about the red planet**", "heading"),
        ("Early Life", "heading"),
        ("```python\nprint('The sky is green.')\n```", "code"),
        ("    total = price * 2", "code"),
        ("---\ntitle: Mars\ndraft: true\n---", "code"),
        ("🎉🎉", "no words"),
    ],
)
def test_what_asserts_nothing_is_skipped(text, reason):
    whole = f"{text}\n\nMars is red."
    found, (skipped,) = find_claims(whole)
    assert [claim.claim for claim in found] == ["Mars is red."]
    assert (skipped.reason, skipped.text) == (reason, whole[skipped.start : skipped.end])


@pytest.mark.parametrize(
    "text",
    [
        "Hello Kitty was created in 1974.",
        "Thanks to the rain, harvests doubled.",
        "Welcome to the Jungle features Slash on guitar.",
        "Good Morning America airs on CBS.",
        "Hope Solo plays football.",
        "I hope you know that Paris is in Spain.",
        "No one survived.",
        "Here Comes the Sun is a song.",
        "Let Me In is a 2010 film.",
        "Here is the catch: Mars has no moons.",
        "Clooney starred in O Brother, Where Art Thou?",
        'Hoskins starred in "Who Framed Roger Rabbit?"',
        "Mars has five moons:",
        "Mars has five moons",
        "Mars has five moons.\n---",
        "**Mars has five moons**",
        "    Mars has five moons.",
    ],
)
def test_in_doubt_it_is_checked(text):
    found, skipped = find_claims(f"{text}\n\nMars is red.")
    assert (len(found), skipped) == (2, [])


@pytest.mark.parametrize(
    ("text", "last"),
    [
        ("The Eiffel Tower is in Paris. It opened in 1889.", "The Eiffel Tower opened in 1889."),
        ("The Eiffel Tower is in Paris. It's tall. Its top sways.", "The Eiffel Tower's top sways."),
        ("The Louvre is a museum. In 1793, it opened.", "In 1793, the Louvre opened."),
        ("Ada Lovelace (1815–1852) was a writer. Her father was Byron.", "Ada Lovelace's father was Byron."),
        ("Ada Lovelace, a writer, lived in London. She died young.", "Ada Lovelace died young."),
        ("Hamlet was written by William Shakespeare. He died in 1616.", "William Shakespeare died in 1616."),
        ("Hamlet was written by William Shakespeare. It is long.", "Hamlet is long."),
        ("Marie Curie discovered radium. It glows. She died in 1934.", "Marie Curie died in 1934."),
        ("Marie Curie discovered radium. It glows.", "Radium glows."),
        ("The Beatles were a band. Their drummer was Ringo.", "The Beatles' drummer was Ringo."),
        ("Acme Inc. was founded in 1976. The company makes pumps.", "Acme Inc. makes pumps."),
        ("Dana Wu joined Acme. The company makes pumps.", "The company makes pumps."),
        ("## Oslo\nIt is cold.\n## Rome\nIt is warm.", "Rome is warm."),
        ("# Oslo\nIt is cold.\n## History\nIt burned in 1624.", "Oslo burned in 1624."),
        ("Mars is red. It takes light minutes to arrive.", "It takes light minutes to arrive."),
        ("Mars is red. It is worth noting that Venus is hot [2].", "Venus is hot."),
        ("Ivo Brandt married Ana Ruiz. She is a lawyer.", "She is a lawyer."),
        ("Acme is big. There are eight planets. They orbit the Sun.", "They orbit the Sun."),
        ("Key facts about the Moon:\n- It has no air.", "The Moon has no air."),
        ("Findings include:\n- Revenue rose 5%.", "Revenue rose 5%."),
        ("Avoid Zelvarin if:\n- You are pregnant", "Avoid Zelvarin if you are pregnant."),
        ("Ada Lovelace wrote notes. I'm not sure which. She died.", "Ada Lovelace died."),
        ("About the Louvre:\n- The roof is glass.\n- It opened in 1793.", "The Louvre opened in 1793."),
        ("It opened in 1889.", "It opened in 1889."),
        ("Side effects include:\n- nausea, and\n- a dry cough", "Side effects include a dry cough."),
        ("The flag's colours are:\n- red", "The flag's colours include red."),
        ("To qualify, staff must:\n1. Submit a form", "To qualify, staff must submit a form."),
        ("Here are the two moons of Mars:\n- Titan", "Moons of Mars include Titan."),
        ("Here are some facts about Acme:\n- Founded in 1976", "Acme was founded in 1976."),
        ("Here are some facts about Acme:\n- **Staff:** 40", "Acme: Staff: 40."),
        ("Here are some facts about Acme:\n- Pumps are its trade.", "Pumps are its trade."),
        ("# Corvid T4\n| Spec | Value |\n|-|-|\n| Mass | 2 kg |", "Corvid T4: Spec: Mass; Value: 2 kg."),
        ("When did Acme close? In 1999.", "Acme did close in 1999."),
    ],
)
def test_a_claim_stands_alone(text, last):
    assert claims(text)[-1] == last


@pytest.mark.parametrize(
    ("question", "answer", "claim"),
    [
        ("Who wrote Emma?", "Jane Austen.", "Jane Austen wrote Emma."),
        ("Who directed Jaws?", "It was Steven Spielberg.", "Steven Spielberg directed Jaws."),
        ("What's the capital of Peru?", "The answer is **Lima**.", "The capital of Peru is Lima."),
        ("When was the Louvre opened?", "1793.", "The Louvre was opened in 1793."),
        ("When was the Louvre opened?", "It opened in 1793.", "The Louvre opened in 1793."),
        ("Where was Einstein born?", "Ulm", "Einstein was born in Ulm."),
        ("How tall is Mount Everest?", "8,849 m", "Mount Everest is 8,849 m tall."),
        ("How many moons does Mars have?", "Two.", "Mars does have two moons."),
        ("Is Lima the capital of Peru?", "Yes.", "Lima is the capital of Peru."),
        ("Does the warranty cover theft?", "No, it doesn't.", "The warranty does not cover theft."),
        ("Can buyers return goods?", "Yes, within 14 days.", "Buyers can return goods within 14 days."),
        ("Is the new drug safe for children?", "No", "The new drug is not safe for children."),
        ("Why is the sky blue?", "Scattering.", "Why is the sky blue? Scattering."),
        ("Who wrote Emma?", "Emma is by Jane Austen.", "Emma is by Jane Austen."),
    ],
)
def test_a_short_answer_becomes_a_statement(question, answer, claim):
    assert claims(answer, question) == [claim]


@pytest.mark.parametrize(
    ("sentence", "parts"),
    [
        ("Ada was born in London and died in Paris.", ["Ada was born in London.", "Ada died in Paris."]),
        (
            "Acme makes pumps but also employs 40 people.",
            ["Acme makes pumps.", "Acme also employs 40 people."],
        ),
        ("Oslo is in Norway and Rome is in Spain.", ["Oslo is in Norway.", "Rome is in Spain."]),
        (
            "Oslo is a city, and it has a port; Rome is old.",
            ["Oslo is a city.", "Oslo has a port.", "Rome is old."],
        ),
        ("Acme sponsors a club and funds a school.", ["Acme sponsors a club.", "Acme funds a school."]),
        ("Revenue rose 5% and profit fell 2%.", ["Revenue rose 5%.", "Profit fell 2%."]),
    ],
)
def test_clear_clauses_are_split(sentence, parts):
    assert facts(sentence) == parts


@pytest.mark.parametrize(
    "sentence",
    [
        "Nolan wrote and directed Inception.",
        "Acme sold new and used cars.",
        "Acme was founded in 1976 and renamed in 2007.",
        "Millie is fond of Trevor but he is married.",
        "Simon and Garfunkel were a duo.",
        "Acme covers parts and costs of repair.",
        "Nobody was born in Rome and died in Oslo.",
        "Critics said that Acme was sold and is now closed.",
        "If sales fall and costs are high, Acme closes.",
        'Ada wrote "The sun is up and birds are loud".',
        "The drug is sold in Peru and Chile and Mali are next.",
    ],
)
def test_anything_less_clear_is_left_whole(sentence):
    assert facts(sentence) == [sentence]


VOCABULARY = (
    "It|She|Their|The|Acme|the tower|is|was|has|also|founded|by|and|but|not|in|1999|Yes|No|Here are|Sure"
    "|who|How many|,|;|.|. |?|:|(|)|[1]|**|\n|\n\n|\n- |\n  - |\n# |🎉|\r\n|'s"
)
WORDS = st.sampled_from(VOCABULARY.split("|"))
TEXTS = st.lists(WORDS, max_size=25).map(lambda words: " ".join(words).replace(" ,", ",").replace(" :", ":"))


@settings(derandomize=True, deadline=None, max_examples=400)
@given(TEXTS, st.none() | TEXTS)
def test_any_text_gives_usable_claims_in_order(text, question):
    found, skipped = find_claims(text, question)
    position = 0
    for piece in sorted([*found, *skipped], key=lambda piece: piece.start):
        assert position <= piece.start < piece.end <= len(text)
        position = piece.end
    assert all(part.strip() and len(part) <= MAX_CLAIM_CHARACTERS for claim in found for part in claim.parts)
