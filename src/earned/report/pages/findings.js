const TONES = {error: "bad", warning: "doubt", unchecked: "doubt", note: "good"};
const CONTEXT = 120;
const filters = document.getElementById("filters");
const byConversation = Map.groupBy(data.findings, (finding) => finding.conversation);

function link(label, follow) {
  const button = make("button", "figure", label);
  button.addEventListener("click", follow);
  return button;
}

function heading(finding) {
  return make("p", "", make("span", `tag ${TONES[finding.severity]}`, finding.rule), make("strong", "", finding.reason),
    finding.severity === "warning" ? make("span", "muted", " (warning)") : null);
}

// `go` is given the message that holds a piece of evidence, and its text.
function evidence(finding, go) {
  return make("p", "evidence", ...finding.evidence.map(([kind, text, message]) =>
    make("span", "", make("span", "muted", `${kind}: `), message === null ? text : link(text, () => go(message, text)))));
}

function excerpt(finding) {
  const message = data.conversations[finding.conversation]?.messages[finding.message];
  if (!message || !finding.span) return finding.text ? make("p", "text", finding.text) : null;
  const characters = Array.from(data.texts[message.text]);
  const [start, end] = finding.span;
  const from = Math.max(0, start - CONTEXT);
  const lead = from ? "…" : "";
  const text = lead + characters.slice(from, end + CONTEXT).join("") + (end + CONTEXT < characters.length ? "…" : "");
  return underlined(text, [[start - from + lead.length, end - from + lead.length]]);
}

function entry(finding) {
  const conversation = data.conversations[finding.conversation];
  const open = (message, text) => showTranscript(finding.conversation, message, text);
  const place = finding.message === null ? "" : `, message ${finding.message}`;
  return make("article", "", heading(finding), excerpt(finding), evidence(finding, open),
    conversation ? make("p", "detail place", link(conversation.title + place, () => open(finding.message))) : null);
}

function turn(message, index, findings, go) {
  const text = data.texts[message.text];
  const spans = findings.filter((finding) => finding.span && finding.severity !== "note").map((finding) => finding.span);
  const body = text ? underlined(text, spans) : null;
  const long = ["system", "tool"].includes(message.role) && text.length > 400;
  const node = make("section", `turn ${message.role}`,
    make("p", "detail", `${index} · ${message.tool ? `result of ${message.tool}` : message.role}`),
    long ? make("details", "", make("summary", "muted", `${Array.from(text.slice(0, 200)).slice(0, 90).join("")}…`), body) : body,
    ...(message.calls ?? []).map((call) => make("p", "text call", data.texts[call])),
    ...findings.map((finding) => make("div", "verdict", heading(finding), evidence(finding, go))));
  node.tabIndex = -1;
  return node;
}

function showTranscript(number, at, quoted) {
  const {title, messages} = data.conversations[number];
  const byMessage = Map.groupBy(byConversation.get(number), (finding) => finding.message);
  const turns = messages.map((message, index) => turn(message, index, byMessage.get(index) ?? [], go));
  function go(index, sought) {
    const text = data.texts[messages[index].text];
    const found = sought && messages[index].role === "system" ? text.indexOf(sought) : -1;
    if (found >= 0) {
      const start = Array.from(text.slice(0, found)).length;
      turns[index].querySelector(".text").replaceWith(underlined(text, [[start, start + Array.from(sought).length]]));
    }
    turns[index].querySelector("details")?.setAttribute("open", "");
    turns[index].focus({preventScroll: true});
    (turns[index].querySelector("mark") ?? turns[index]).scrollIntoView({block: "center"});
  }
  const general = (byMessage.get(null) ?? []).map((finding) => make("div", "verdict", heading(finding), evidence(finding, go)));
  const body = openDetail(title);
  body.replaceChildren();
  for (const node of [...general, ...turns]) body.append(node);
  if (at !== null) go(at, quoted);
}

function searchable(finding) {
  const title = data.conversations[finding.conversation]?.title;
  return finding.searchable ??= [finding.text, finding.reason, title, ...finding.evidence.map((item) => item[1])].join("\n").toLowerCase();
}

function refresh() {
  const chosen = Array.from(filters.querySelectorAll("select")).filter((select) => select.value !== "");
  const sought = filters.elements.search.value.trim().toLowerCase();
  const askedForNotes = chosen.some((select) => ["case", "rule", "severity"].includes(select.name));
  const shown = data.findings.filter((finding) => (finding.rule !== "passed" || askedForNotes)
    && chosen.every((select) => String(finding[select.name]) === select.value) && (!sought || searchable(finding).includes(sought)));
  document.getElementById("count").textContent = `${shown.length.toLocaleString("en")} shown`;
  fill(document.getElementById("findings"), shown, entry);
}

for (const select of filters.querySelectorAll("select")) {
  const values = [...new Set(data.findings.map((finding) => finding[select.name]))].filter((value) => value !== null);
  if (select.name !== "case") values.sort();
  for (const value of values) select.append(new Option(select.name === "case" ? data.cases[value] : value, value));
  select.parentElement.hidden = !values.length;
}
filters.addEventListener("input", refresh);
filters.addEventListener("submit", (event) => event.preventDefault());
filters.addEventListener("reset", () => setTimeout(refresh));
onPick((pick) => {
  for (const control of filters.querySelectorAll("select, input")) control.value = pick[control.name] ?? "";
  refresh();
  document.getElementById("findings-title").focus({preventScroll: true});
  document.getElementById("findings-title").scrollIntoView();
});
refresh();
