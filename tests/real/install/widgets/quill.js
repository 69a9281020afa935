import Quill from "quill";
import "quill/dist/quill.snow.css";
Object.assign(window, {Quill});
