"""Serves the page. Its form goes through the same guard and the same stages as the API."""

import asyncio
import math
from pathlib import Path

import jinja2
from fastapi import FastAPI, Request
from fastapi.responses import HTMLResponse
from fastapi.staticfiles import StaticFiles

from veridic_core.contracts import Service
from veridic_core.display import wording
from veridic_core.errors import OverloadedError, UnauthorizedError, VeridicError
from veridic_core.gateway import CHECK, VERIFY
from veridic_core.http.guard import Guard
from veridic_core.verdicts import Label
from veridic_gateway.web.form import SMALL_FORM_BYTES, Form, parse_form
from veridic_gateway.web.problems import Problem

_HEADERS = {
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; connect-src 'self'; "
        "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
    ),
    "Cache-Control": "no-store",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


def _template() -> jinja2.Template:
    templates = jinja2.Environment(
        loader=jinja2.PackageLoader(__package__),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.globals.update(wording=wording, Label=Label, problem=None, verdict=None, reply=None)
    return templates.get_template("page.html")


def add_page(app: FastAPI, gateway: Service, guard: Guard) -> None:
    template = _template()

    async def page(form: Form, status: int = 200, **result: object) -> HTMLResponse:
        html = await asyncio.to_thread(template.render, form=form, needs_key=guard.needs_key, **result)
        return HTMLResponse(html.encode(errors="replace"), status, _HEADERS)

    async def answer(form: Form) -> HTMLResponse:
        if form.as_claim:
            return await page(form, verdict=await gateway[VERIFY](form.verify_request()))
        reply = await gateway[CHECK](form.check_request())
        if len(reply.claims) == 1 and not reply.skipped:
            return await page(form, verdict=reply.claims[0])
        return await page(form, reply=reply)

    @app.api_route("/", methods=["GET", "HEAD"], include_in_schema=False)
    async def show() -> HTMLResponse:
        return await page(Form())

    @app.post("/", include_in_schema=False)
    async def submit(request: Request) -> HTMLResponse:
        form, size = Form(), 0
        try:
            size = len(await guard.read_form(request))
            form = await parse_form(request, size)
            async with guard.admit(request, VERIFY if form.as_claim else CHECK, form.key):
                return await answer(form)
        except VeridicError as error:
            # A refusal must stay cheap. The browser still holds what was typed.
            kept = form if size <= SMALL_FORM_BYTES else Form()
            response = await page(kept, error.status, problem=Problem.of(error))
            if isinstance(error, OverloadedError):
                response.headers["Retry-After"] = str(math.ceil(error.retry_after))
            elif error.status == UnauthorizedError.status:
                response.headers["WWW-Authenticate"] = "Bearer"
            return response

    app.mount("/static", StaticFiles(directory=Path(__file__).with_name("static")))
