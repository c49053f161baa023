// Fetches the figures further down once the page can be read, for print and for reading offline.

import { readable } from "./page.js";

await readable;
for (const image of document.querySelectorAll("img[loading=lazy][height]")) image.loading = "eager";
