// Fields with masks, in several boxes, and with calendars.

import { failure, script, style } from "./pages.js";

const PHONE = "<label>Phone <input id=field name=phone></label>";
const BORN = "<label>Date of birth <input id=field name=born></label>";
const typePhone = [["TYPE", "Phone", "[PHONE_1]"]];
const typeBorn = [["TYPE", "Date of birth", "[DOB_1]"]];
const imask = (options) => script("imask/dist/imask.js", `IMask(field, ${options})`);
const inputmask = (options) =>
  script("inputmask/dist/inputmask.js", `Inputmask(${options}).mask(field)`);
const cleave = (options) => script("cleave.js/dist/cleave.js", `new Cleave(field, ${options})`);
const JQUERY_UI =
  style("jquery-ui/dist/themes/base/jquery-ui.css") +
  script("jquery/dist/jquery.js") +
  script("jquery-ui/dist/jquery-ui.js");
const FLATPICKR = style("flatpickr/dist/flatpickr.css") + script("flatpickr/dist/flatpickr.js");

const boxes = (label, ...sizes) =>
  `<label for=first>${label}</label><div>${sizes.map((size, index) => `<input ${index ? "" : "id=first"} name=part maxlength=${size} size=${size}>`).join(" - ")}</div>`;
const PARTS = "new FormData(form).getAll('part').join()";

export const FIELDS = {
  ...Object.fromEntries(
    Object.entries({
      IMask: imask("{ mask: '(000) 000-0000' }"),
      Inputmask: inputmask("'(999) 999-9999'"),
      Cleave: cleave("{ blocks: [0, 3, 3, 4], delimiters: ['(', ') ', '-'], numericOnly: true }"),
    }).map(([name, mask]) => [
      `a phone number in ${name}`,
      {
        html: PHONE + mask,
        steps: typePhone,
        state: "form.phone.value",
        is: "(415) 555-0173",
        shows: /value="\[PHONE_1\]"/,
      },
    ]),
  ),
  ...Object.fromEntries(
    Object.entries({
      IMask:
        imask(`{ mask: Date, pattern: 'd/\`m/\`Y', format: (date) => date.toLocaleDateString('en-GB'),
        parse: (text) => new Date(text.split('/').reverse().join('-') + 'T12:00') }`),
      Inputmask: inputmask("{ alias: 'datetime', inputFormat: 'dd/mm/yyyy' }"),
      Cleave: cleave("{ date: true, datePattern: ['d', 'm', 'Y'] }"),
    }).map(([name, mask]) => [
      `a date whose order only ${name} knows`,
      { html: BORN + mask, steps: typeBorn, state: "form.born.value", is: "03/11/1984" },
    ]),
  ),
  "a mask that takes a date in any order gets none": {
    html: BORN + imask("{ mask: '00/00/0000' }"),
    steps: [failure(typeBorn[0], /did not accept that value.*empty/)],
    state: "form.born.value",
    is: "",
  },
  "an amount that a mask would divide by 100 is an error": {
    html: `<label>Amount <input id=field></label>${inputmask("'99.99'")}`,
    steps: [failure(["TYPE", "Amount", "1250"], /now holds "12\.50"/)],
    state: "field.value",
    is: "12.50",
  },
  "an amount that a mask only formats": {
    html: `<label>Amount <input id=field></label>${imask("{ mask: Number, thousandsSeparator: ',', radix: '.', padFractionalZeros: true }")}`,
    steps: [["TYPE", "Amount", "1250"]],
    state: "field.value",
    is: "1,250",
  },
  "a code in six boxes": {
    html: boxes("One-time code", 1, 1, 1, 1, 1, 1),
    steps: [["TYPE", "One-time code", "[OTP_1]"]],
    state: PARTS,
    is: "4,8,2,9,1,7",
    hides: /value="\d"/,
  },
  "a code in react-otp-input": {
    module: `import Otp from "react-otp-input";
      mount(() => { const [code, set] = useState(""); window.code = code;
        return <fieldset><legend>One-time code</legend><Otp value={code} onChange={set} numInputs={6}
          renderInput={(props) => <input {...props} aria-label="One-time code" />} /></fieldset> });`,
    steps: [["TYPE", "One-time code", "[OTP_1]"]],
    state: "code",
    is: "482917",
  },
  "a social security number in three boxes": {
    html: boxes("SSN", 3, 2, 4),
    steps: [["TYPE", "SSN", "[SSN_1]"]],
    state: PARTS,
    is: "512,44,9021",
    hides: /512|9021/,
  },
  "a card in four boxes": {
    html: boxes("Card number", 4, 4, 4, 4),
    steps: [["TYPE", "Card number", "[CARD_1]"]],
    state: PARTS,
    is: "4000,0566,5566,5556",
    hides: /0566|5566/,
  },
  "a date is not cut up by the sizes of its boxes": {
    html: boxes("Date of birth", 2, 2, 4),
    steps: [failure(typeBorn[0], /try a part/)],
    state: PARTS,
    is: ",,",
  },
  "a field that the page replaces on each input": {
    html: `<div id=box></div><script>let model = "";
      function draw() { box.innerHTML = "<label>Email <input id=field></label> <label>Note <input id=note></label>"; field.value = model[0] ?? ""; note.value = model[1] ?? "" }
      box.oninput = ({ target: { id } }) => { model = [field.value, note.value]; draw(); window[id].focus() }; draw()</script>`,
    steps: [
      ["TYPE", "Email", "[EMAIL_1]"],
      ["TYPE", "Note", "call back"],
    ],
    state: "model.join()",
    is: "ann.keller@example.com,call back",
    shows: /value="\[EMAIL_1\]"/,
  },
  "a page that echoes each keystroke sees no part of a value": {
    html: `<label>Email <input oninput="log.append(value + ' ')"></label><p id=log></p>`,
    steps: [["TYPE", "Email", "[EMAIL_1]"]],
    state: "log.textContent",
    is: "ann.keller@example.com ",
  },
  "a field that takes only the browser's own keys": {
    only: "playwright",
    html: `<label>Note <input id=field onkeydown="window.real = event.isTrusted" oninput="if (!window.real) value = ''"></label>`,
    steps: [["TYPE", "Note", "call back"]],
    state: "field.value",
    is: "call back",
  },
  "a field for tags is not typed into twice": {
    html: `<label>Topics <input id=field oninput="if (value.endsWith(',')) { tags.append(value); value = '' }"></label><p id=tags></p>`,
    steps: [failure(["TYPE", "Topics", "red,blue"], /taken out of it.*holds "blue"/)],
    state: "tags.textContent",
    is: "red,",
  },
  "a later field that resets an earlier one is reported": {
    html: `<label>Topic <input id=topic></label><label>Note <input oninput="topic.value = ''"></label>`,
    steps: [
      failure(
        ["FILL", { Topic: "red", Note: "blue" }],
        /"Topic" was set, but the page changed it: it is empty/,
      ),
    ],
    state: "topic.value",
    is: "",
  },
  flatpickr: {
    html: `${BORN}${FLATPICKR}<script>const picker = flatpickr(field, { dateFormat: "j F Y" })</script>`,
    steps: typeBorn,
    state: "picker.selectedDates[0].toDateString()",
    is: "Sat Nov 03 1984",
  },
  "jQuery UI's date picker": {
    html: `${BORN.replace("id=", "readonly id=")}${JQUERY_UI}<script>$(field).datepicker()</script>`,
    steps: typeBorn,
    state: "$(field).datepicker('getDate').toDateString()",
    is: "Sat Nov 03 1984",
  },
  "a date picker whose field can be typed into, in its own format": {
    html: `<label>Due <input id=field></label>${JQUERY_UI}<script>$(field).datepicker({ changeYear: true })</script>`,
    steps: [["TYPE", "Due", "2031-02-01"]],
    state: "field.value",
    is: "02/01/2031",
  },
  "a date that the calendar does not offer": {
    html: `<label>Due <input id=field></label>${FLATPICKR}<script>flatpickr(field, { disable: ["2031-02-01"] })</script>`,
    steps: [failure(["TYPE", "Due", "2031-02-01"], /does not offer that date/)],
    state: "field.value",
    is: "",
  },
  "the calendar on a filled birth date is withheld": {
    html: `${BORN}${FLATPICKR}<script>const picker = flatpickr(field, { defaultDate: "1971-06-17" })</script>`,
    steps: [["CLICK", "Date of birth"], ["READ_HTML"]],
    state: "picker.isOpen",
    is: true,
    shows: /calendar is withheld/,
    hides: /June|1971|selected/,
  },
};
