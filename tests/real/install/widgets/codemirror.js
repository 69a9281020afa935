import {EditorView, basicSetup} from "codemirror";
import {python} from "@codemirror/lang-python";
Object.assign(window, {EditorView, basicSetup, python});
