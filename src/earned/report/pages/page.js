"use strict";
const data = JSON.parse(document.getElementById("data").textContent);

// Strings become text nodes, so nothing from a log is ever read as markup.
function make(tag, className, ...children) {
  const node = document.createElement(tag);
  if (className) node.className = className;
  node.append(...children.filter((child) => child !== null && child !== ""));
  return node;
}

// Spans count code points, as Python does.
function underlined(text, spans) {
  const characters = Array.from(text);
  const node = make("p", "text");
  let position = 0;
  for (const [start, end] of spans.toSorted((a, b) => a[0] - b[0])) {
    if (end <= position) continue;
    const from = Math.max(start, position);
    const mark = make("mark", "", characters.slice(from, end).join(""));
    mark.dataset.start = start;
    node.append(characters.slice(position, from).join(""), mark);
    position = end;
  }
  node.append(characters.slice(position).join(""));
  return node;
}

// A long list is drawn a batch at a time.
function fill(container, entries, draw, first = 50) {
  const more = make("button", "more");
  let shown = 0;
  function showMore() {
    const nodes = entries.slice(shown, (shown += shown ? 50 : first)).map(draw);
    more.before(...nodes);
    more.hidden = shown >= entries.length;
    more.textContent = `Show more (${(entries.length - shown).toLocaleString("en")} left)`;
    return nodes[0];
  }
  more.addEventListener("click", () => {
    const next = showMore();
    next.tabIndex = -1;
    next.focus();
  });
  container.replaceChildren(more);
  showMore();
}

function openDetail(title) {
  document.getElementById("detail-title").textContent = title;
  const dialog = document.getElementById("detail");
  if (!dialog.open) dialog.showModal();
  dialog.scrollTop = 0;
  return document.getElementById("detail-body");
}

function onPick(show) {
  document.addEventListener("click", (event) => {
    const figure = event.target.closest("[data-pick]");
    if (figure) show(JSON.parse(figure.dataset.pick));
  });
}
