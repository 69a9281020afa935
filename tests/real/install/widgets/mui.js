import React from "react";
import {createRoot} from "react-dom/client";
import * as MUI from "@mui/material";
Object.assign(window, {React, createRoot, MUI});
