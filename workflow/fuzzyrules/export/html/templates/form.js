// Reads the form, and shows the answer. Users' names reach the page only as text content.

const byId = (id) => document.getElementById(id);
const field = (feature) => byId(`field-${feature.column}`);
const PROMPT = byId("prompt").textContent;
const NUMBER = /^[-+]?(\d+[.,]?\d*|[.,]\d+)(e[-+]?\d+)?$/i;
const MAY_BE_THOUSANDS = /^[-+]?[1-9]\d{0,2}[.,]\d{3}$/;
const NOT_KNOWN = /^(|\?|-|na|n\/a|nan)$/i;

const significant = (x, digits = 3) => String(+x.toPrecision(digits));
const tenths = (x) => (x && Math.abs(x) < 0.05 ? "under 0.1" : String(+x.toFixed(1)));
const points = (x) => `${tenths(x)} point${tenths(x) === "1" ? "" : "s"}`;

// It says 0% only of none, and 100% only of all.
function percent(share) {
  if (share > 0 && share < 0.0005) return "under 0.1%";
  return share < 1 && share >= 0.9995 ? "over 99.9%" : `${+(100 * share).toFixed(1)}%`;
}

function caution(kind, feature, value) {
  const words = { name: feature.name, value, range: feature.range };
  return model.cautions[kind].replace(/\{(\w+)\}/g, (_, key) => words[key]);
}

// {value, remark}, or just a remark if the text is no number. 7,500 is read as in training.
function parseNumber(text, feature) {
  if (!NUMBER.test(text)) return { remark: "Type a number, or leave this empty." };
  const value = Number(text.replace(",", "."));
  if (!MAY_BE_THOUSANDS.test(text) || text.includes(feature.decimal || ".")) return { value };
  const thousands = Number(text.replace(/[.,]/, ""));
  if (!feature.decimal) return { remark: `Type ${value} or ${thousands}.` };
  return { value: thousands, remark: `Read as ${thousands}.` };
}

function readField(feature) {
  const text = field(feature).value.trim().replace("−", "-");
  const missing = { value: NaN, caution: caution("missing", feature) };
  if (NOT_KNOWN.test(text)) return Number.isNaN(feature.blank) ? missing : { value: feature.blank };
  if (feature.isCategorical) {
    if (text !== "other") return { value: Number(text) };
    return { value: NaN, caution: caution("unseen", feature, "something else"), isOdd: true };
  }
  const { value, remark } = parseNumber(text, feature);
  if (value === undefined) return { remark };
  if (feature.markers.includes(value)) return missing;
  const isOdd = value < feature.usual[0] || value > feature.usual[1];
  return { value: clamp(value, ...feature.clip), remark, isOdd, caution: isOdd && caution("far", feature, value) };
}

function showField(feature, entry) {
  field(feature).classList.toggle("odd", Boolean(entry?.isOdd));
  field(feature).setAttribute("aria-invalid", Boolean(entry) && entry.value === undefined);
  if (!feature.isCategorical) byId(`remark-${feature.column}`).textContent = entry?.remark ?? "";
}

function showNumber(element, value, text) {
  element.value = value;
  element.textContent = text;
}

function reason(outcome) {
  const sentences = [];
  if (outcome.isDefault) sentences.push("No rule fires, so the shares of the training cases answer.");
  else if (outcome.shortened) sentences.push("No whole rule fires, so the rules were shortened.");
  if (outcome.decidingRule !== undefined) sentences.push(`Rule ${outcome.decidingRule + 1} decides.`);
  if (model.cut) {
    const place = outcome.predicted === model.positive ? "reaches" : "is below";
    const cut = `${significant(100 * model.cut)}%`;
    sentences.push(`The probability of ${model.classes[model.positive]} ${place} the cut of ${cut}.`);
  } else if (outcome.byCosts) {
    sentences.push("Another class is likelier, but missing this one costs more.");
  }
  return sentences.join(" ");
}

function showAnswer(outcome, cautions) {
  const rows = byId("classes").children;
  const probability = outcome.probabilities[outcome.predicted];
  byId("answer").className = rows[outcome.predicted].className;
  byId("prediction").textContent = model.classes[outcome.predicted];
  byId("probability").textContent = `probability ${percent(probability)}`;
  byId("doubts").textContent = cautions.length ? `${cautions.length} caution${cautions.length > 1 ? "s" : ""}` : "";
  byId("reason").textContent = reason(outcome);
  outcome.probabilities.forEach((share, k) => {
    showNumber(rows[k].querySelector("data"), share, percent(share));
    rows[k].querySelector(".points").textContent = outcome.points ? points(outcome.points[k]) : "";
    rows[k].querySelector("i").style.width = `${100 * share}%`;
  });
  const items = cautions.map((text) => Object.assign(document.createElement("li"), { textContent: text }));
  byId("cautions").replaceChildren(...items);
}

function gives(rule, contribution) {
  if (rule.level !== null) return `${significant(contribution)} for level ${+rule.level.toFixed(3)}`;
  const amount = model.pointsToDouble ? points : significant;
  const given = rule.votes.map((vote, k) => vote && `${amount(contribution * vote)} for ${model.classes[k]}`);
  return given.filter(Boolean).join(", ");
}

function showRule(item, rule, part) {
  item.classList.toggle("idle", Boolean(part) && !fires(part));
  if (!part) return;
  const degree = Math.exp(part.log);
  showNumber(item.querySelector(".gives"), degree * part.weight, fires(part) ? gives(rule, degree * part.weight) : "");
  showNumber(item.querySelector(".met"), degree, degree ? `${percent(degree)} met` : "not met");
  item.querySelector(".part i").style.width = `${100 * degree}%`;
}

// Puts the case on a condition's pictures.
function showCondition(item, values) {
  const condition = model.conditions[item.dataset.condition];
  for (const chip of item.querySelectorAll(".chip")) {
    chip.classList.toggle("chosen", values[chip.parentNode.dataset.column] === Number(chip.dataset.value));
  }
  for (const curve of item.querySelectorAll(".curve")) {
    const [column, low, high] = ["column", "low", "high"].map((key) => Number(curve.dataset[key]));
    const x = values[column] ?? NaN;
    const dot = curve.querySelector("circle");
    dot.setAttribute("visibility", Number.isNaN(x) ? "hidden" : "visible");
    if (Number.isNaN(x)) continue;
    const terms = condition.terms.filter((term) => term.column === column);
    const degree = Math.exp(most(terms.map((term) => logDegree(term, condition, x))));
    const [top, height] = ["y", "height"].map((key) => Number(curve.firstElementChild.getAttribute(key)));
    dot.setAttribute("cx", `${100 * clamp((x - low) / (high - low), 0, 1)}%`);
    dot.setAttribute("cy", top + height * (1 - degree));
  }
}

// An untouched form gets no answer, although an empty one can be asked for.
function update(isAsked = true) {
  const entries = isAsked ? model.features.map(readField) : [];
  const values = {};
  model.features.forEach((feature, j) => {
    showField(feature, entries[j]);
    values[feature.column] = entries[j]?.value;
  });
  const unread = model.features.filter((_, j) => isAsked && entries[j].value === undefined);
  const outcome = isAsked && !unread.length ? decide(values) : undefined;
  byId("prompt").textContent = unread.length ? `No prediction until ${unread[0].name} is a number or empty.` : PROMPT;
  byId("prompt").hidden = Boolean(outcome);
  byId("answer").hidden = byId("details").hidden = !outcome;
  byId("rules").classList.toggle("answered", Boolean(outcome));
  if (outcome) showAnswer(outcome, entries.map((entry) => entry.caution).filter(Boolean));
  document.querySelectorAll(".rule").forEach((item, r) => showRule(item, model.rules[r], outcome?.parts[r]));
  document.querySelectorAll("[data-condition]").forEach((item) => showCondition(item, values));
}

function fill(textOf, isAsked) {
  for (const feature of model.features) field(feature).value = textOf(feature);
  update(isAsked);
}

const typicalText = (feature) => significant(feature.typical, 12).replace(".", feature.decimal || ".");
for (const type of ["input", "change", "submit"]) {
  document.forms[0].addEventListener(type, (event) => {
    event.preventDefault();
    update();
  });
}
byId("typical")?.addEventListener("click", () => fill(typicalText, true));
byId("clear")?.addEventListener("click", () => fill(() => "", false));
byId("only-fired")?.addEventListener("change", (event) => byId("rules").classList.toggle("filtered", event.target.checked));
if (!model.features.length) update();
