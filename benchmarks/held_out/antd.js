import React from "react";
import {createRoot} from "react-dom/client";
import * as antd from "antd";
Object.assign(window, {React, createRoot, antd});
