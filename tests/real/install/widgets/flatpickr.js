import flatpickr from "flatpickr";
import "flatpickr/dist/flatpickr.css";
Object.assign(window, {flatpickr});
