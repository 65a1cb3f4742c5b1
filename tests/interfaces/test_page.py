"""The web page in Chromium. Playwright's async API shares the loop that the other tests run on."""

import re
from contextlib import asynccontextmanager

import httpx
import pytest
from playwright.async_api import async_playwright, expect

from interfaces.programs import program

BRIDGE = "The Harbour Bridge opened in 1998."
DRAFT = "# Notes 😀\n\nThe Eiffel Tower is in Paris.\nThe Eiffel Tower is in Rome."

expect.set_options(timeout=30_000)


@pytest.fixture(scope="module")
async def visit():
    chromium = program("chromium", "chromium-browser", "google-chrome")
    async with async_playwright() as playwright:
        browser = await playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])

        @asynccontextmanager
        async def visit(url, **device):
            faults = []
            async with await browser.new_context(**device) as context:
                page = await context.new_page()
                page.on("pageerror", lambda error: faults.append(error))
                page.on("console", lambda line: "Content Security" in line.text and faults.append(line.text))
                page.on(
                    "request", lambda sent: sent.url.startswith("http://127.0.0.1") or faults.append(sent)
                )
                await page.goto(url)
                yield page
            assert faults == []

        yield visit
        await browser.close()


async def check(page, text):
    await page.get_by_label("A claim, or a whole text").fill(text)
    await page.get_by_role("button", name="Check", exact=True).click()


def shown(page):
    return page.locator(".verdict:visible")


async def test_a_claim_gets_its_verdict_evidence_entities_and_corpus(visit, gateway_url):
    async with visit(gateway_url) as page:
        await check(page, "The Eiffel Tower is in Rome.")
        await expect(shown(page).locator("h2")).to_contain_text("REFUTES")
        await expect(page.locator("mark").first).to_contain_text("Paris")
        await expect(page.locator(".chances dd")).to_have_text([re.compile(r"\d+%")] * 3)
        await expect(page.locator(".entities")).to_contain_text("Rome")
        await expect(page.locator(".corpus")).to_contain_text("A model wrote")


async def test_a_text_is_checked_and_explored_by_keyboard_alone(visit, gateway_url):
    async with visit(gateway_url) as page:
        await expect(page.locator("#text")).to_be_focused()
        await page.keyboard.insert_text(DRAFT)
        await page.keyboard.press("Control+Enter")
        await expect(page.locator(".marked a")).to_have_text(
            ["✓supported: The Eiffel Tower is in Paris.", "✗refuted: The Eiffel Tower is in Rome."]
        )
        await expect(shown(page).locator("h2")).to_contain_text("REFUTES")
        await page.keyboard.press("Tab")
        await page.keyboard.press("Enter")
        await expect(shown(page).locator("h2")).to_contain_text("SUPPORTS")
        await expect(shown(page)).to_be_focused()


async def test_the_form_works_without_scripts_and_fits_a_phone(visit, gateway_url):
    phone = {"viewport": {"width": 320, "height": 640}, "color_scheme": "dark", "java_script_enabled": False}
    async with visit(gateway_url, **phone) as page:
        await check(page, text := f"\n{DRAFT} Its name is {'x' * 200}.")
        await page.locator(".marked a").nth(1).click()
        await expect(page.locator(":target h2")).to_contain_text("REFUTES")
        await expect(page.locator("#text")).to_have_value(text)
        assert await page.evaluate("document.documentElement.scrollWidth") == 320


async def test_conflicting_sources_are_explained(visit, gateway_url):
    async with visit(gateway_url) as page:
        await page.get_by_text("Use my own sources").click()
        await page.get_by_role("button", name="Add another source").click()
        for box, text in zip(await page.locator("#sources textarea").all(), ["1998", "2011"], strict=True):
            await box.fill(BRIDGE.replace("1998", text))
        await check(page, BRIDGE)
        await expect(shown(page)).to_contain_text("doesn't make it false")
        assert sorted(await page.locator(".stance").all_text_contents()) == ["✓SUPPORTS", "✗REFUTES"]


async def test_what_is_not_a_claim_can_be_checked_anyway(visit, gateway_url):
    async with visit(gateway_url) as page:
        await check(page, "Is the Eiffel Tower in Paris?")
        await page.get_by_role("button", name="Check it as a claim anyway").click()
        await expect(page.locator(".claim")).to_have_text("Is the Eiffel Tower in Paris?")


async def test_errors_are_explained_and_lose_nothing(visit, gateway_url):
    async with visit(gateway_url) as page:
        await check(page, "   ")
        await expect(page.get_by_role("alert")).to_contain_text("Text is blank")
        await page.context.set_offline(True)
        await check(page, BRIDGE)
        await expect(page.get_by_role("alert")).to_contain_text("can't be reached")
        await expect(page.locator("#text")).to_have_value(BRIDGE)


async def test_a_key_is_asked_for_and_corpus_text_stays_text(visit, newsroom):
    async with visit(newsroom.url) as page:
        await page.get_by_label("API key").fill("wrong")
        await check(page, BRIDGE)
        await expect(page.get_by_role("alert")).to_contain_text("API key wasn't accepted")
        await page.get_by_label("API key").fill(newsroom.key)
        await check(page, BRIDGE)
        await expect(page.locator("cite a").first).to_have_attribute("href", "https://news.example/a?b=1&c=2")
        await expect(page.locator(".corpus")).to_contain_text("<b>Archive</b>, 3 pages, as of 2026-05")

        await check(page, "Zorvan Tower and Zorvan Gate are shut.")
        await expect(page.locator("#result")).to_contain_text("<img src=x onerror=alert(1)>")
        await expect(page.locator("#result")).to_contain_text("javascript:alert(1)")
        assert await page.locator("#result :is(img, script, a:not([href^='https://']))").count() == 0


async def test_only_a_listed_origin_may_call_the_api(visit, newsroom, gateway_url):
    call = """([url, key, claim]) => fetch(`${url}/verify`, {
        method: "POST",
        headers: {"Content-Type": "application/json", "Authorization": `Bearer ${key}`},
        body: JSON.stringify({claim}),
    }).then((reply) => reply.json()).then((body) => body.label ?? body.status, () => "blocked")"""
    async with visit(newsroom.site) as page:
        assert await page.evaluate(call, [newsroom.url, newsroom.key, BRIDGE]) == "SUPPORTS"
        assert await page.evaluate(call, [newsroom.url, "wrong", BRIDGE]) == 401
        assert await page.evaluate(call, [gateway_url, "", BRIDGE]) == "blocked"


@pytest.mark.parametrize(
    ("post", "status"),
    [
        ({"data": {"text": ""}}, 401),
        ({"data": {"text": "</textarea><script>", "key": "open-sesame", "as_claim": "yes"}}, 200),
        ({"data": {"text": BRIDGE, "key": "open-sesame", "source_text": "a " * 600_000}}, 413),
        (
            {
                "data": {"text": BRIDGE, "key": "open-sesame"},
                "files": {"source_text": (None, "a" * 5_100_000)},
            },
            413,
        ),
        ({"data": {"text": "a" * 21_000_000}}, 413),
        ({"data": {"key": "open-sesame"}, "files": {"text": b"A file."}}, 422),
        ({"content": b"\xff" * 99, "headers": {"Content-Type": "multipart/form-data; boundary=b"}}, 422),
    ],
)
def test_every_post_is_answered_with_the_page_under_a_strict_policy(newsroom, post, status):
    response = httpx.post(newsroom.url, trust_env=False, timeout=60, **post)
    policy = response.headers["Content-Security-Policy"]
    assert (response.status_code, "default-src 'none'" in policy, "unsafe" in policy) == (status, True, False)
    assert not any(text in response.text for text in (newsroom.key, "<script>"))


def test_another_site_cannot_post_the_form(gateway_url):
    headers = {"Origin": "https://other.example"}
    assert httpx.post(gateway_url, data={"text": BRIDGE}, headers=headers, trust_env=False).status_code == 403
