// On every page. Each feature's code is fetched only by a page that uses it.

const features = {
  "#quarto-content": "./access.js",
  "#quarto-sidebar": "./sidebar.js",
  "#quarto-sidebar, main .concept-question, #exercise-plan, .outline": "./progress.js",
  "#quarto-search": "./search.js",
  ".math.inline": "./punctuation.js",
  "pre.diagram": "./diagrams.js",
  ".reveal .slide-content": "./slides.js",
  ".concept-choices": "./questions.js",
  "[data-explorer]": "./explorer.js",
  "#exercise-plan": "./exercises.js",
  "#post-list input": "./blog.js",
  ".post-body": "./post.js",
  "img[loading=lazy][height]": "./figures.js",
  "[data-chart]": "./charts.js",
};

// Quarto links categories by this path to the site's top, but writes it only if its own search is on.
document.head.append(Object.assign(document.createElement("meta"), {
  name: "quarto:offset",
  content: new URL("../..", import.meta.url).href,
}));

const used = Object.keys(features).filter((selector) => document.querySelector(selector));
await Promise.all(used.map((selector) => import(features[selector])));
document.documentElement.dataset.features = "loaded";
