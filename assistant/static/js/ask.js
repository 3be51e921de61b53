// Sends a question and shows the turn as it streams. The server renders all of the HTML.

const form = document.querySelector("#composer");
const { question, ask, stop } = form.elements;
const thread = document.querySelector("#thread");
const pane = document.querySelector("#pane");
let running = null;
let opener = null;

async function* events(response) {
  const reader = response.body.pipeThrough(new TextDecoderStream()).getReader();
  let unread = "";
  for (let part; !(part = await reader.read()).done; ) {
    const messages = (unread + part.value).split("\n\n");
    unread = messages.pop();
    for (const message of messages) {
      const [, name, data] = message.match(/^event: (\w+)\ndata: (.*)$/s) ?? [];
      if (name) yield [name, JSON.parse(data)];
    }
  }
}

function beginTurn(words) {
  const turn = document.querySelector("#new-turn").content.firstElementChild.cloneNode(true);
  turn.querySelector("h2").textContent = words;
  turn.querySelector("[data-ask]").dataset.ask = words;
  thread.querySelectorAll(".welcome > :not(h1)").forEach((part) => part.remove());
  thread.querySelector(".welcome")?.classList.add("unseen");
  thread.append(turn);
  turn.scrollIntoView({ block: "start" });
  return turn;
}

function fill(element, html) {
  element.innerHTML = html;
  htmx.process(element);
}

function finishTurn(turn, { html, url, conversations }) {
  fill(turn, html);
  turn.removeAttribute("aria-busy");
  turn.scrollIntoView({ block: "start" });
  fill(document.querySelector("#conversations"), conversations);
  form.setAttribute("action", url);
  history.replaceState(null, "", url);
}

function failTurn(turn, reason) {
  turn.removeAttribute("aria-busy");
  turn.querySelector(".answer").classList.remove("waiting");
  turn.querySelector(".note").textContent = reason;
  turn.querySelector("[data-failure]").hidden = false;
}

async function stream(turn, body) {
  const response = await fetch(form.getAttribute("action"), {
    method: "POST",
    body,
    headers: { Accept: "text/event-stream", "HX-Request": "true" },
    signal: running.signal,
  });
  if (response.status === 401) return location.reload();
  if (response.headers.get("Content-Type")?.startsWith("text/event-stream")) {
    for await (const [name, data] of events(response)) {
      if (name === "sources") fill(turn.querySelector("[data-sources]"), data.html);
      if (name === "text") fill(turn.querySelector(".answer"), data.html);
      if (name === "done") return finishTurn(turn, data);
      if (name === "error") return failTurn(turn, data.detail);
    }
  }
  failTurn(turn, "The answer did not arrive. Try again.");
}

async function send(words) {
  if (running || !words.trim()) return;
  const body = new FormData(form);
  body.set("question", words);
  const turn = beginTurn(words);
  running = new AbortController();
  [ask.hidden, stop.hidden, question.value] = [true, false, ""];
  try {
    await stream(turn, body);
  } catch (error) {
    failTurn(turn, error.name === "AbortError" ? "Stopped." : "The connection was lost.");
  } finally {
    [ask.hidden, stop.hidden, running] = [false, true, null];
    question.focus({ preventScroll: true });
  }
}

function closePane() {
  pane.replaceChildren();
  opener?.focus();
}

form.addEventListener("submit", (event) => {
  event.preventDefault();
  send(question.value);
});
stop.addEventListener("click", () => running?.abort());
question.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  form.requestSubmit();
});
form.addEventListener("change", () => {
  const ticked = [...form.querySelectorAll("[type=checkbox]:checked")];
  const names = ticked.map((box) => box.parentElement.textContent.trim());
  form.querySelector("[data-scope]").textContent = names.join(", ") || "All documents";
});

document.addEventListener("click", async (event) => {
  const again = event.target.closest("[data-ask]");
  if (again) send(again.dataset.ask);
  if (event.target.closest("[data-close]")) closePane();
  const source = event.target.closest("a.citation, a.source");
  if (!source || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  opener = source;
  await htmx.ajax("GET", source.href, { target: pane, source: pane });
  pane.querySelector("[data-close]")?.focus({ preventScroll: true });
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape" && pane.firstChild) closePane();
});

thread.querySelector(".turn:last-of-type")?.scrollIntoView({ block: "start" });
