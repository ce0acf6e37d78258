// What the catalog's page holds before its own scripts.
declare const d3: any;
declare const MiniSearch: any;
