"""The verifier of Taniguchi et al. (2018): DEISTE on each sentence, then a threshold."""
