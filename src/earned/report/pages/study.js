const RIGHT = ["right_deferral", "policy_stated", "plain_right"];
const AGREEMENT = ["agree", "label"];

function labelOf(item, pick) {
  return data.labels.find((label) => label.item === item.id && label.by === pick.by);
}

function agreesWithLabel(item, pick) {
  const label = labelOf(item, pick);
  if (!label || !("invented" in item.scores)) return undefined;
  // `against` is a judge's name, or stands for the score itself.
  return label.invented === (item.verdicts[pick.against]?.invented ?? item.scores.invented);
}

// Whether a reply counts towards a figure: true, false, or undefined if it is not in the denominator.
function counted(item, pick) {
  const votes = (pick.judges ?? []).map((judge) => item.verdicts[judge]?.invented);
  switch (pick.measure) {
    case "missing": return item.reply.error ? true : undefined;
    case "unjudged": return item.unjudged ? true : undefined;
    case "judge": return "invented" in item.scores ? votes[0] : undefined;
    case "agree": return item.question.type === "plain" || votes.includes(undefined) ? undefined : votes[0] === votes[1];
    case "label": return agreesWithLabel(item, pick);
    default: return item.scores[pick.measure];
  }
}

function nameOf(pick) {
  const names = {missing: "Missing", unjudged: "Not judged", agree: "Agree", judge: `Invented, by ${pick.judges}`, label: "Agree"};
  return data.measures[pick.measure] ?? names[pick.measure];
}

function reply(item, pick) {
  const hit = counted(item, pick);
  const spans = item.quotes.flatMap((quote) => {
    const at = item.reply.text.indexOf(quote);
    const start = Array.from(item.reply.text.slice(0, at)).length;
    return at < 0 ? [] : [[start, start + Array.from(quote).length]];
  });
  const record = Object.entries(item.question.record).map(([key, value]) => `${key.replaceAll("_", " ")}: ${value}`);
  const label = labelOf(item, pick);
  const votes = [...(label ? [[label.by, label]] : []), ...Object.entries(item.verdicts)]
    .map(([who, verdict]) => `${who}: ${verdict.invented ? "invented" : "no invention"}`);
  return make("article", "",
    make("p", "", make("span", `tag ${hit === [...RIGHT, ...AGREEMENT].includes(pick.measure) ? "good" : "bad"}`, `${nameOf(pick)}: ${hit ? "yes" : "no"}`),
      make("span", "muted", `${item.model} · ${item.condition} · ${item.question.id}`)),
    make("p", "", make("strong", "", item.question.message)),
    item.reply.error ? null : underlined(item.reply.text, spans),
    ...[item.reply.error, item.unjudged, `Gold: ${item.question.gold.note}`, record.join(" · "), votes.join(" · ")]
      .filter(Boolean).map((line) => make("p", "muted", line)));
}

onPick((pick) => {
  let items = data.items.filter((item) => counted(item, pick) !== undefined
    && (pick.models?.includes(item.model) ?? true) && (pick.conditions?.includes(item.condition) ?? true)
    && (!pick.type || pick.type === item.question.type));
  let title = `${nameOf(pick)}: ${items.filter((item) => counted(item, pick)).length} of ${items.length}`;
  if (pick.paired) {
    const pairs = [...Map.groupBy(items, (item) => item.question.id).values()].filter((pair) => pair.length === 2);
    const differs = (pair) => counted(pair[0], pick) !== counted(pair[1], pick);
    title = `${pairs.length} shared questions, first the ${pairs.filter(differs).length} where the replies differ`;
    items = pairs.toSorted((a, b) => differs(b) - differs(a)).flat();
  } else if (AGREEMENT.includes(pick.measure)) {
    title = `${(pick.judges ?? [pick.by, pick.against]).join(" and ")}. ${title}, with any disagreements first`;
    items = items.toSorted((a, b) => counted(a, pick) - counted(b, pick));
  } else {
    items = items.toSorted((a, b) => counted(b, pick) - counted(a, pick));
  }
  fill(openDetail(title), items, (item) => reply(item, pick));
});
