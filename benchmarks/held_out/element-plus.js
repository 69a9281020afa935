import * as Vue from "vue/dist/vue.esm-bundler.js";
import ElementPlus from "element-plus";
import "element-plus/dist/index.css";
Object.assign(window, {Vue, ElementPlus});
