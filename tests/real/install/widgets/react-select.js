import React from "react";
import {createRoot} from "react-dom/client";
import Select from "react-select";
Object.assign(window, {React, createRoot, Select});
