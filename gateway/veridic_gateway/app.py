"""The gateway over HTTP: the API, its docs page and the web page."""

from functools import partial

from fastapi import FastAPI

from veridic_core.gateway import BATCH, CHECK, VERIFY
from veridic_core.http.guard import Guard
from veridic_core.http.lifecycle import Lifecycle
from veridic_core.http.routes import Refusal, add_stage, base_app
from veridic_gateway.docs_page import add_docs_page
from veridic_gateway.manuals import BATCH_MANUAL, CHECK_MANUAL, INTRODUCTION, PREDICT_MANUAL, VERIFY_MANUAL
from veridic_gateway.options import GatewayOptions
from veridic_gateway.predict import PREDICT, failure, predict
from veridic_gateway.web.routes import add_page


def gateway_app(options: GatewayOptions, lifecycle: Lifecycle) -> FastAPI:
    guard = Guard(options, public=True)
    gateway = lifecycle.service((VERIFY, BATCH, CHECK))
    app = base_app("Veridic", INTRODUCTION, options, guard, lifecycle)
    add_stage(app, guard, VERIFY, gateway[VERIFY], VERIFY_MANUAL)
    add_stage(app, guard, BATCH, gateway[BATCH], BATCH_MANUAL)
    add_stage(app, guard, CHECK, gateway[CHECK], CHECK_MANUAL)
    add_stage(app, guard, PREDICT, partial(predict, gateway[BATCH]), PREDICT_MANUAL, Refusal(400, failure))
    add_docs_page(app)
    add_page(app, gateway, guard)
    return app
