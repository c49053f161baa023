// What the features share: making elements, loading the site's own files, and following the theme.

/** The address of a file in the site's assets folder, under whatever path the site is served. */
export const asset = (path) => new URL(`../${path}`, import.meta.url).href;

/** The path of the page that a link or `location` leads to. Some hosts drop the ".html". */
export const pageOf = ({ pathname }) => pathname.replace(/(index)?(\.html)?$/, "");

export const make = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** Add a link to `target` among the page's first tab stops. It shows only while it has the focus. */
export function skipLink(textContent, target) {
  const link = make("a", { className: "skip-link", href: `#${target.id}`, textContent });
  // In the order of their targets, whichever script loads first.
  const earlier = [...document.querySelectorAll(".skip-link")].findLast(({ hash }) =>
    document.querySelector(hash).compareDocumentPosition(target) & Node.DOCUMENT_POSITION_FOLLOWING);
  if (earlier) earlier.after(link);
  else document.body.prepend(link);
}

export const loaded = new Promise((done) => {
  if (document.readyState === "complete") done();
  else addEventListener("load", done);
});

/** Resolves once the page has its fonts too. Large downloads that can wait do so until then. */
export const readable = loaded.then(() => document.fonts.ready);

const loading = new Map();

function load(tag, attributes, path) {
  if (!loading.has(path)) {
    loading.set(path, new Promise((onload, reject) => {
      const onerror = () => reject(new Error(`Could not load ${path}`));
      document.head.append(make(tag, { ...attributes, onload, onerror }));
    }));
  }
  return loading.get(path);
}

export const loadScript = (path) => load("script", { src: asset(path) }, path);
export const loadStyle = (path) => load("link", { rel: "stylesheet", href: asset(path) }, path);

export const isDark = () => document.body.classList.contains("quarto-dark");

export function onThemeChange(callback) {
  let dark = isDark();
  new MutationObserver(() => {
    if (dark !== isDark()) callback((dark = isDark()));
  }).observe(document.body, { attributeFilter: ["class"] });
}
