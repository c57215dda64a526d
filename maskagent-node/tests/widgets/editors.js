// Rich text and code editors. Each starts with a text that must be replaced.

import { script, style } from "./pages.js";

const typing = (text) => [["TYPE", "textbox", text]];
const NOTE = typing("Dear [PERSON_1], thank you");
const WRITTEN = "Dear Ann Keller, thank you";
// Typed key by key, its brackets would be closed and its lines indented a second time.
const CODE = `function f(a) {\n    return [a, "b"];\n}\n${"// more\n".repeat(60)}f(1)`;

export const EDITORS = {
  Trix: {
    html: `<input id=field type=hidden value=Old><trix-editor input=field></trix-editor>${style("trix/dist/trix.css")}${script("trix/dist/trix.umd.js")}`,
    steps: NOTE,
    state: "document.querySelector('trix-editor').editor.getDocument().toString().trim()",
    is: WRITTEN,
  },
  "Draft.js": {
    module: `import { ContentState, Editor, EditorState } from "draft-js";
      mount(() => { const [state, set] = useState(EditorState.createWithContent(ContentState.createFromText("Old")));
        window.model = state; return <Editor editorState={state} onChange={set} /> });`,
    steps: NOTE,
    state: "model.getCurrentContent().getPlainText()",
    is: WRITTEN,
  },
  TinyMCE: {
    html: `<textarea id=field>Old</textarea>${script("tinymce/tinymce.js", "tinymce.init({ target: field, promotion: false })")}`,
    ready: "tinymce.activeEditor?.initialized",
    steps: NOTE,
    state: "tinymce.activeEditor.getContent()",
    is: `<p>${WRITTEN}</p>`,
  },
  CKEditor: {
    html: `<textarea id=field>Old</textarea>${script("ckeditor4/ckeditor.js", "CKEDITOR.replace(field, { versionCheck: false })")}`,
    ready: "CKEDITOR.instances.field?.status === 'ready'",
    steps: NOTE,
    state: "CKEDITOR.instances.field.getData().trim()",
    is: `<p>${WRITTEN}</p>`,
  },
  "a frame in designMode": {
    html: `<iframe id=frame srcdoc="Old" onload="contentDocument.designMode = 'on'"></iframe>`,
    steps: NOTE,
    state: "frame.contentDocument.body.innerText",
    is: WRITTEN,
  },
  "CodeMirror 5": {
    html: `${style("codemirror5/lib/codemirror.css")}${script("codemirror5/lib/codemirror.js", "const editor = CodeMirror(form, { value: 'Old', lineNumbers: true })")}`,
    steps: typing(CODE),
    state: "editor.getValue()",
    is: CODE,
  },
  "CodeMirror 6": {
    module: `import { basicSetup, EditorView } from "codemirror";
      window.editor = new EditorView({ doc: "Old", extensions: [basicSetup], parent: form });`,
    steps: typing(CODE),
    state: "editor.state.doc.toString()",
    is: CODE,
  },
  Ace: {
    html: `<div id=field style="height: 200px">Old</div>${script("ace-builds/src/ace.js", "const editor = ace.edit(field)")}`,
    steps: typing(CODE),
    state: "editor.getValue()",
    is: CODE,
  },
};
