// The form works without this. With it, the page stays put, and shows one sentence's evidence at a time.

const form = document.getElementById("form");
const result = document.getElementById("result");
const status = document.getElementById("status");
const addSource = document.getElementById("add-source");
let pending;

function choose(sentence) {
  const chosen = result.querySelector(sentence.hash);
  result.querySelector("[aria-current]")?.removeAttribute("aria-current");
  sentence.setAttribute("aria-current", "true");
  for (const card of chosen.parentElement.children) card.hidden = card !== chosen;
  return chosen;
}

function chooseFirst() {
  const sentence = result.querySelector(".marked .refutes") ?? result.querySelector(".marked a");
  if (sentence) choose(sentence);
}

function problem(title, cause) {
  const card = Object.assign(document.createElement("div"), { className: "card problem", role: "alert" });
  card.append(
    Object.assign(document.createElement("h2"), { textContent: title }),
    Object.assign(document.createElement("p"), { textContent: cause }),
  );
  return [card];
}

async function answer(body, signal) {
  try {
    const response = await fetch(form.action, { method: "POST", body, signal });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    const nodes = page.getElementById("result")?.childNodes;
    return nodes ?? problem("Nothing was checked", `The server, or a proxy before it, answered ${response.status}.`);
  } catch {
    return problem("Veridic can't be reached", "Nothing was checked. Check your connection, and try again.");
  }
}

form.addEventListener("submit", async (event) => {
  event.preventDefault();
  pending?.abort();
  const { signal } = (pending = new AbortController());
  result.ariaBusy = "true";
  status.textContent = "Checking…";
  const nodes = await answer(new FormData(form, event.submitter), signal);
  if (signal.aborted) return;
  result.replaceChildren(...nodes);
  result.ariaBusy = "false";
  status.textContent = "";
  chooseFirst();
  result.focus({ preventScroll: true });
  if (result.getBoundingClientRect().top > innerHeight * 0.6) result.scrollIntoView();
});

form.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) {
    event.preventDefault();
    form.requestSubmit();
  }
});

result.addEventListener("click", (event) => {
  const sentence = event.target.closest(".marked a");
  if (!sentence) return;
  event.preventDefault();
  const card = choose(sentence);
  card.focus({ preventScroll: true });
  if (card.getBoundingClientRect().top > sentence.closest(".card").getBoundingClientRect().bottom) {
    card.scrollIntoView();
  }
});

addSource.hidden = false;
addSource.addEventListener("click", () => {
  const sources = document.getElementById("sources");
  const source = sources.lastElementChild.cloneNode(true);
  source.querySelector("legend").textContent = `Source ${sources.children.length + 1}`;
  for (const field of source.elements) field.value = "";
  sources.append(source);
  source.elements[0].focus();
});

chooseFirst();
