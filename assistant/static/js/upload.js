// Sends dropped or chosen files and folders, a few at a time.

const form = document.querySelector("#upload");
const progress = document.querySelector("#upload-progress");
const AT_ONCE = 3;
const waiting = [];
const counts = { all: 0, done: 0, unchanged: 0, refused: 0, sending: 0 };

async function* filesIn(entry) {
  if (entry.isFile) {
    yield [await new Promise((found, failed) => entry.file(found, failed)), entry.fullPath.slice(1)];
    return;
  }
  const reader = entry.createReader();
  for (let entries; (entries = await new Promise((found) => reader.readEntries(found))).length; ) {
    for (const inner of entries) yield* filesIn(inner);
  }
}

function report() {
  const { all, done, unchanged, refused } = counts;
  progress.hidden = false;
  Object.assign(progress.querySelector("progress"), { max: all, value: done, hidden: done === all });
  progress.querySelector("p").textContent = [
    `Sent ${done - refused} of ${all}.`,
    unchanged ? `${unchanged} unchanged.` : "",
    refused ? `${refused} refused.` : "",
  ].join(" ");
}

function refuse(path, reason) {
  counts.refused += 1;
  const note = document.createElement("p");
  note.className = "note error";
  note.textContent = `${path}: ${reason}`;
  progress.append(note);
}

async function sendOne(file, path) {
  const body = new FormData();
  body.set("csrfmiddlewaretoken", form.elements.csrfmiddlewaretoken.value);
  body.set("path", path);
  body.set("file", file);
  try {
    if (file.size > form.dataset.largest) return refuse(path, form.dataset.tooLarge);
    const response = await fetch(form.action, { method: "POST", body });
    const reply = await response.json();
    if (!response.ok) refuse(path, reply.detail);
    else if (!reply.changed) counts.unchanged += 1;
  } catch {
    refuse(path, "It could not be sent. Check the connection and try again.");
  }
}

async function sendWaiting() {
  counts.sending += 1;
  while (waiting.length) {
    await sendOne(...waiting.shift());
    counts.done += 1;
    report();
    htmx.trigger(document.body, "uploaded");
  }
  counts.sending -= 1;
}

function add(file, path) {
  if (path.split("/").some((name) => /^(\.|~\$)|^(Thumbs\.db|desktop\.ini)$/.test(name))) return;
  waiting.push([file, path]);
  counts.all += 1;
  report();
  if (counts.sending < AT_ONCE) sendWaiting();
}

form.addEventListener("click", (event) => form.elements[event.target.dataset.choose]?.click());
form.addEventListener("change", ({ target }) => {
  for (const file of [...target.files]) add(file, file.webkitRelativePath || file.name);
  target.value = "";
});

addEventListener("dragover", (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.add("dropping");
});
addEventListener("dragleave", (event) => event.relatedTarget || document.body.classList.remove("dropping"));
addEventListener("drop", async (event) => {
  if (!event.dataTransfer.types.includes("Files")) return;
  event.preventDefault();
  document.body.classList.remove("dropping");
  const dropped = [...event.dataTransfer.items].map((item) => [item.webkitGetAsEntry(), item.getAsFile()]);
  for (const [entry, file] of dropped) {
    if (entry) for await (const found of filesIn(entry)) add(...found);
    else if (file) add(file, file.name);
  }
});
addEventListener("beforeunload", (event) => counts.sending && event.preventDefault());
