"""English words that say nothing about a subject by themselves, spelled as `words` gives them."""

STOPWORDS = frozenset(
    """
    a about above after again against all also although am among an and another any are as at be because
    been before being below between both but by can could d did do does doing during each either even ever
    every few for from had has have having he her here hers herself him himself his how however i if in
    into is it its itself just least ll m many may me might more most much must my neither never no none
    nor not of off on once only onto or other others our out over own re s same she should since so some
    such t than that the their theirs them themselves then there these they this those though through to
    too under until up upon ve very was we were what when where whether which while who whom whose why
    will with within without would yet you your
    """.split()  # noqa: SIM905
)
