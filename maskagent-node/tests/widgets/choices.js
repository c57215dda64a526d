// Boxes, lists and sliders.

import { failure, script, style } from "./pages.js";

const MONTHS = [...Array(12).keys()].map((month) =>
  new Date(2001, month).toLocaleString("en", { month: "long" }),
);
const OPTIONS = MONTHS.map((month) => `<option>${month}`).join("");
const SELECT2 =
  style("select2/dist/css/select2.css") +
  script("jquery/dist/jquery.js") +
  script("select2/dist/js/select2.js");
const reactSelect = (name, props) => `import Select from "${name}";
  const options = ${JSON.stringify(MONTHS)}.map((label) => ({ label, value: label }));
  mount(() => <><label htmlFor="month">Birth month</label><Select inputId="month" name="month" ${props} /></>);`;
const BY_PLACEHOLDER = {
  steps: [["SELECT", "Birth month", "[DOB_1.month]"]],
  state: "new FormData(form).get('month')",
  is: "November",
  hides: /November/,
};
const styledBox = (type, hiding, more = "") =>
  `<input type=${type} id=box name=box style="${hiding}" ${more}><label for=box style="padding: 9px">Newsletter</label>`;
const TICKS = {
  steps: [["CHECK", "Newsletter"]],
  state: "new FormData(form).get('box')",
  is: "on",
  shows: /"Newsletter" checked/,
};

export const CHOICES = {
  "a checkbox that is not displayed": { html: styledBox("checkbox", "display: none"), ...TICKS },
  "a radio button without a size": {
    html: styledBox("radio", "opacity: 0; width: 0; height: 0; position: absolute"),
    ...TICKS,
  },
  "a box whose tick the page takes back": {
    html: styledBox("checkbox", "display: none", `onchange="setTimeout(() => checked = false)"`),
    steps: [failure(["CHECK", "Newsletter"], /was clicked, but is not checked/)],
    state: "box.checked",
    is: false,
  },
  "a switch of plain boxes": {
    html: `<div style="display: flex; gap: 20px"><div><b>Dark mode</b><p>Easier at night</div><div id=track onclick="classList.toggle('on')"
      style="width: 40px; height: 20px; border-radius: 10px; background: grey"><div></div></div></div>`,
    steps: [["CHECK", "Dark mode"]],
    state: "track.className",
    is: "on",
    shows: /switch "Dark mode" on>/,
  },
  select2: {
    html: `<label for=month>Birth month</label><select id=month name=month style="width: 200px">${OPTIONS}</select>${SELECT2}<script>$(month).select2()</script>`,
    ...BY_PLACEHOLDER,
  },
  "select2 with several options keeps those that are chosen": {
    html: `<label for=month>Months</label><select id=month multiple style="width: 400px">${OPTIONS}</select>${SELECT2}<script>$(month).select2()</script>`,
    steps: ["May", "July", "May"].map((month) => ["SELECT", "Months", month]),
    state: "$(month).val().join()",
    is: "May,July",
  },
  "react-select": { module: reactSelect("react-select", "options={options}"), ...BY_PLACEHOLDER },
  "react-select without a search": {
    module: reactSelect("react-select", "options={options} isSearchable={false}"),
    ...BY_PLACEHOLDER,
  },
  "react-select that fetches its options": {
    module: reactSelect(
      "react-select/async",
      "loadOptions={(text, give) => void setTimeout(give, 300, options.filter(({ label }) => label.includes(text)))}",
    ),
    steps: [
      failure(["SELECT", "Birth month", "Smarch"], /no such option/),
      ["SELECT", "Birth month", "March"],
    ],
    state: BY_PLACEHOLDER.state,
    is: "March",
  },
  "an ARIA combobox": {
    html: `<p id=name>Birth month</p><input type=hidden name=month>
      <div id=box role=combobox tabindex=0 aria-labelledby=name aria-controls=list aria-expanded=false onclick="list.hidden = !list.hidden">Choose</div>
      <ul id=list role=listbox hidden onclick="form.month.value = box.textContent = event.target.textContent; hidden = true">${MONTHS.map((month) => `<li role=option>${month}`).join("")}</ul>`,
    ...BY_PLACEHOLDER,
  },
  "an ARIA listbox": {
    html: `<ul role=listbox aria-label="Birth month" onclick="event.target.ariaSelected = true">${MONTHS.map((month) => `<li role=option>${month}`).join("")}</ul>`,
    steps: BY_PLACEHOLDER.steps,
    state: "document.querySelector('[aria-selected=true]').textContent",
    is: "November",
    hides: /selected/,
  },
  "a list of plain boxes": {
    html: `<p>Birth month<div><div id=box style="cursor: pointer" onclick="list.hidden = !list.hidden">Choose ▾</div>
      <div id=list hidden style="position: absolute; cursor: pointer; background: white"
        onclick="form.month.value = box.firstChild.data = event.target.textContent; hidden = true">${MONTHS.map((month) => `<div>${month}</div>`).join("")}</div></div>
      <input type=hidden name=month>`,
    ...BY_PLACEHOLDER,
  },
  "a list that ignores the choice": {
    html: `<div role=combobox aria-label=Size aria-controls=list onclick="list.hidden = !list.hidden">Small</div>
      <ul id=list role=listbox hidden onclick="hidden = true"><li role=option>Small<li role=option>Large</ul>`,
    steps: [failure(["SELECT", "Size", "Large"], /does not show it as chosen/)],
    state: "list.hidden",
    is: true,
  },
  "an ARIA slider": {
    html: `<div id=field style="margin: 40px"></div>${style("nouislider/dist/nouislider.css")}${script(
      "nouislider/dist/nouislider.js",
      "noUiSlider.create(field, { start: 77, step: 1, range: { min: 0, max: 100 }, handleAttributes: [{ 'aria-label': 'Volume' }] })",
    )}`,
    steps: [failure(["TYPE", "Volume", "130"], /now holds/), ["TYPE", "Volume", "30"]],
    state: "Number(document.querySelector('[role=slider]').ariaValueNow)",
    is: 30,
    shows: /slider "Volume".* value="30"/,
  },
};
