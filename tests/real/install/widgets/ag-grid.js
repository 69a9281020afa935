import {AllCommunityModule, ModuleRegistry, createGrid} from "ag-grid-community";
ModuleRegistry.registerModules([AllCommunityModule]);
Object.assign(window, {createGrid});
