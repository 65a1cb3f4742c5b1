"""The ranker as a service."""

from contextlib import AbstractAsyncContextManager

from veridic_core.contracts import RANK, Passage, RankRequest, Service
from veridic_core.verdicts import Preset
from veridic_models.options import ModelOptions
from veridic_models.runner import is_exported
from veridic_models.serving import serve_model
from veridic_ranker.ranking import CrossEncoderRanker, TfidfRanker, model_source

_PROBE = RankRequest(claim="Water is wet.", passages=(Passage(page="", text="Water is a liquid."),))


def open_service(options: ModelOptions) -> AbstractAsyncContextManager[Service]:
    kind = TfidfRanker if options.preset == Preset.TANIGUCHI2018 else CrossEncoderRanker
    return serve_model(RANK, kind, _PROBE, options)


def is_fetched(options: ModelOptions) -> bool:
    return options.preset == Preset.TANIGUCHI2018 or is_exported(model_source(options)[1], options)
