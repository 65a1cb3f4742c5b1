"""The verifier as a service."""

from contextlib import AbstractAsyncContextManager

from veridic_core.contracts import JUDGE, JudgeReply, JudgeRequest, Passage, Scored, Service
from veridic_core.verdicts import Preset
from veridic_models.options import ModelOptions
from veridic_models.runner import is_exported
from veridic_models.serving import Answerer, serve_model
from veridic_verifier.judging import Judge, model_source

_PROBE = JudgeRequest(
    claim="Water is wet.", evidence=(Scored(passage=Passage(page="", text="Water is a liquid."), score=0),)
)


def open_service(options: ModelOptions) -> AbstractAsyncContextManager[Service]:
    return serve_model(JUDGE, _load, _PROBE, options)


def _load(options: ModelOptions) -> Answerer[JudgeRequest, JudgeReply]:
    if options.preset == Preset.TANIGUCHI2018:
        from veridic_verifier.deiste.judge import open_judge  # It imports torch.

        return open_judge(options)
    return Judge(options)


def is_fetched(options: ModelOptions) -> bool:
    return options.preset == Preset.TANIGUCHI2018 or is_exported(model_source(options)[1], options)
