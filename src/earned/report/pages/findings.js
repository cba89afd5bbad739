const TONES = {error: "bad", warning: "doubt", unchecked: "doubt", note: "good"};
const CONTEXT = 120;
const FEW = 20;
const filters = document.getElementById("filters");
const dialog = document.getElementById("detail");
const FILTERS = ["severity", "rule", "model", "tool", "case", "group"];
data.findings.forEach((finding, number) => { finding.number = number; });
const byConversation = Map.groupBy(data.findings, (finding) => finding.conversation);

function link(label, follow) {
  const button = make("button", "figure", label);
  button.type = "button";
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

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function command(label, name) {
  const text = `earned dismiss ${name} --why "..."`;
  const code = make("code", "", text);
  const copy = make("button", "", "Copy");
  copy.addEventListener("click", () => {
    getSelection().selectAllChildren(code);
    navigator.clipboard?.writeText(text).then(() => { copy.textContent = "Copied"; }, () => {});
  });
  return make("div", "", make("p", "muted", label), make("p", "command", code, copy));
}

function dismissal(finding) {
  if (!finding.fingerprint || !["error", "warning"].includes(finding.severity)) return null;
  return make("details", "", make("summary", "muted", "Dismiss"),
    command("This finding alone:", finding.fingerprint), command("Its whole group, in any log:", finding.group));
}

function entry(finding, ...more) {
  const conversation = data.conversations[finding.conversation];
  const open = (at, quoted) => navigate({...state(), open: finding.number, at, quoted: quoted && finding.evidence.findIndex((item) => item[1] === quoted)});
  const place = finding.message === null ? "" : `, message ${finding.message}`;
  return make("article", "", heading(finding), excerpt(finding), evidence(finding, open),
    make("div", "actions detail place", ...more,
      conversation ? link(conversation.title + place, () => open(finding.message)) : null, dismissal(finding)));
}

function groupsOf(findings) {
  const groups = Array.from(Map.groupBy(findings, (finding) => finding.group).values(), (members) => ({
    members,
    example: members.find((finding) => finding.severity === "error") ?? members[0],
    touches: new Set(members.map((finding) => finding.conversation).filter((number) => number !== null)).size,
  }));
  const rank = (group) => Object.keys(TONES).indexOf(group.example.severity);
  return groups.sort((a, b) => rank(a) - rank(b) || b.touches - a.touches || b.members.length - a.members.length);
}

function groupEntry({members, example, touches}) {
  const all = link(`See all ${members.length.toLocaleString("en")}`, () => toFindings({...state(), group: example.group}));
  const node = entry(example, members.length > 1 ? all : null);
  const size = [touches ? counted(touches, "conversation") : null, counted(members.length, "finding"), example.tool];
  node.prepend(make("p", "size", size.filter(Boolean).join(" · ")));
  return node;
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

function showTranscript(opened, at, quoted) {
  const {title, messages} = data.conversations[opened.conversation];
  const byMessage = Map.groupBy(byConversation.get(opened.conversation), (finding) => finding.message);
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
    const marks = Array.from(turns[index].querySelectorAll("mark"));
    const target = marks.find((mark) => index === opened.message && Number(mark.dataset.start) === opened.span?.[0]) ?? marks[0];
    const below = dialog.querySelector("form").getBoundingClientRect().bottom + (target ? 80 : 10);
    dialog.scrollTop += (target ?? turns[index]).getBoundingClientRect().top - below;
  }
  const general = (byMessage.get(null) ?? []).map((finding) => make("div", "verdict", heading(finding), evidence(finding, go)));
  const body = openDetail(title);
  document.getElementById("detail-verdict").replaceChildren(heading(opened), evidence(opened, go));
  body.replaceChildren();
  for (const node of [...general, ...turns]) body.append(node);
  if (messages[at]) go(at, quoted);
}

function searchable(finding) {
  const title = data.conversations[finding.conversation]?.title;
  const parts = [finding.rule, finding.text, finding.reason, finding.tool, finding.group, finding.fingerprint, title];
  return finding.searchable ??= [...parts, ...finding.evidence.map((item) => item[1])].join("\n").toLowerCase();
}

// The address holds the whole view, and everything is drawn from it.
function state() {
  return Object.fromEntries(new URLSearchParams(location.hash.slice(1)));
}

function navigate(view, replacing = false) {
  const given = Object.entries(view).filter(([, value]) => ![undefined, null, ""].includes(value));
  history[replacing ? "replaceState" : "pushState"](null, "", `#${new URLSearchParams(given)}`);
  render();
}

function toFindings(view) {
  navigate(view);
  document.getElementById("findings-title").focus({preventScroll: true});
  document.getElementById("findings-title").scrollIntoView();
}

let listed = null;

function drawList(view) {
  const chosen = FILTERS.filter((name) => view[name]);
  const sought = (view.search ?? "").trim().toLowerCase();
  const askedForNotes = chosen.some((name) => ["case", "rule", "severity"].includes(name));
  const isPass = (finding) => finding.severity === "note" && ["passed", "rubric"].includes(finding.rule);
  const shown = data.findings.filter((finding) => (!isPass(finding) || askedForNotes)
    && chosen.every((name) => String(finding[name]) === view[name]) && (!sought || searchable(finding).includes(sought)));
  const canGroup = !view.group && data.findings.length > 0 && data.findings.every((finding) => finding.fingerprint);
  const inGroups = canGroup && (view.view ? view.view === "groups" : shown.length > FEW);
  const groups = inGroups ? groupsOf(shown) : [];
  for (const name of [...FILTERS, "search"]) filters.elements[name].value = view[name] ?? "";
  filters.elements.view.value = inGroups ? "groups" : "all";
  filters.elements.view.parentElement.hidden = !canGroup;
  document.getElementById("count").textContent = counted(shown.length, "finding")
    + (inGroups ? ` in ${counted(groups.length, "group")}` : view.group ? ` in the group ${view.group}` : "");
  const list = document.getElementById("findings");
  if (inGroups) fill(list, groups, groupEntry, 5);
  else fill(list, shown, (finding) => entry(finding));
}

function render() {
  const {open, at, quoted, ...view} = state();
  // Opening a finding leaves the list, and the focus in it, alone.
  if (listed !== (listed = JSON.stringify(view))) drawList(view);
  const opened = data.findings[Number(open)];
  if (data.conversations[opened?.conversation]) showTranscript(opened, Number(at), opened.evidence[Number(quoted)]?.[1]);
  else dialog.close();
}

for (const select of FILTERS.map((name) => filters.elements[name]).filter((control) => control.options)) {
  const values = [...new Set(data.findings.map((finding) => finding[select.name]))].filter((value) => value !== null);
  if (select.name !== "case") values.sort();
  for (const value of values) select.append(new Option(select.name === "case" ? data.cases[value] : value, value));
  select.parentElement.hidden = !values.length;
}
filters.addEventListener("input", ({target}) => {
  navigate({...state(), [target.name]: target.value}, target.name === "search" && "search" in state());
});
filters.addEventListener("submit", (event) => event.preventDefault());
document.getElementById("clear").addEventListener("click", () => navigate({}));
document.getElementById("skip").hidden = false;
document.getElementById("skip").addEventListener("click", () => filters.querySelector("label:not([hidden]) > *").focus());
dialog.addEventListener("close", () => {
  const {open, at, quoted, ...view} = state();
  if (open !== undefined && !dialog.open) navigate(view);
});
addEventListener("popstate", render);
onPick(toFindings);
render();
