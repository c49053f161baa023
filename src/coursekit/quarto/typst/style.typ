// The look of a printed page, in the typefaces that Typst holds.

#let accent = rgb("#1c6a4f")
#let muted = rgb("#565e6b")
#let hairline = 0.5pt + rgb("#c9c6bd")
#let panel = rgb("#f5f4ef")

#let numbered(chapter, n) = if chapter == none [#n] else [#chapter.#n]
#let divisions = heading.where(level: 1).or(heading.where(level: 2))

// `draw` makes an image. One that is as wide as a web page's column is made as wide as ours.
#let picture(draw, height: 5.6in, zoom: 0.78) = layout(column => {
  let drawn = draw()
  if drawn.has("width") and drawn.width != auto and drawn.width.ratio != 0% { return drawn }
  let size = measure(drawn)
  let factor = calc.min(zoom, column.width / size.width, height / size.height)
  draw(width: factor * size.width, height: factor * size.height)
})

// The last heading of a kind up to the end of this page. Every page asks, so it is a binary search.
#let last-heading(kind) = {
  let found = query(kind)
  let (low, high) = (0, found.len())
  while low < high {
    let middle = calc.div-euclid(low + high, 2)
    if found.at(middle).location().page() <= here().page() { low = middle + 1 } else { high = middle }
  }
  if low > 0 { found.at(low - 1) }
}
#let is-on-this-page(it) = it != none and it.location().page() == here().page()

#let running-head = context {
  let division = last-heading(divisions)
  if division == none or is-on-this-page(division) { return }
  let last = last-heading(divisions.or(heading.where(level: 3)))
  let name(it) = {
    if it.numbering != none { numbering(it.numbering, ..counter(heading).at(it.location())) + h(0.7em) }
    it.body
  }
  set text(size: 9.5pt, fill: muted)
  let folio = text(fill: black, counter(page).display())
  if calc.even(here().page()) [#folio #h(1.5em) #emph(name(division))] else [#h(1fr) #emph(name(last)) #h(1.5em) #folio]
}

// Labels may repeat from one chapter to the next, so each is looked for in its own page.
#let place-in(page, anchor) = {
  let marks = query(<page>)
  let at = marks.position(mark => mark.value.page == page)
  if at == none { return }
  if anchor == "" { return query(heading.where(level: 2).before(marks.at(at).location())).last() }
  let found = selector(label(anchor)).after(marks.at(at).location())
  if at + 1 < marks.len() { found = found.before(marks.at(at + 1).location()) }
  query(found).at(0, default: none)
}

// Points links and references into the PDF, or else at the site, if its `address` is known.
#let resolve-links(page, address, body) = {
  show link: it => {
    if type(it.dest) not in (str, label) { return it }
    let target = if type(it.dest) == label { "#" + str(it.dest) } else { it.dest }
    if target.starts-with(regex("[a-zA-Z][\w+.-]*:|//")) { return it }
    let (path, anchor, ..) = (target + "#").split("#")
    let steps = if path.starts-with("/") { () } else { page.split("/").slice(0, -1) }
    for step in path.split("/") {
      if step == ".." { steps = steps.slice(0, calc.max(0, steps.len() - 1)) } else if step not in ("", ".") { steps.push(step) }
    }
    let name = if path == "" { page } else { steps.join("/", default: "") }
    context {
      let source = name.replace(".html", ".qmd").replace("%20", " ")
      let found = (place-in(source, anchor), place-in(source, "")).find(it => it != none)
      if found != none { link(found.location(), it.body) } else if address == none { text(fill: black, it.body) } else {
        link(address + name.replace(".qmd", ".html") + if anchor != "" { "#" + anchor }, it.body)
      }
    }
  }
  show ref: it => context {
    let found = place-in(page, str(it.target))
    if found == none { return it } // a citation
    let count = counter(if found.func() == figure { figure.where(kind: found.kind) } else { found.func() })
    let words = if it.supplement == auto { found.supplement } else { it.supplement }
    let number = if found.numbering == none { found.body } else { numbering(found.numbering, ..count.at(found.location())) }
    // Quarto's theorems are the package theorion's, which keeps their count itself.
    if type(number) == function { number = (found.numbering)(get-loc: () => found.location())() }
    link(found.location(), if words in (none, []) { number } else [#words~#number])
  }
  body
}

#let linked(page, address, body) = {
  [#metadata((page: page, address: address)) <page>]
  resolve-links(page, address, body)
}

#let pages(lang: "en", region: "", paper: none, body) = {
  set page(width: 7.5in, height: 10in) if paper == none
  set page(paper: paper) if paper != none
  set page(
    margin: (x: 50% - 2.8in, top: 1in, bottom: 0.9in),
    numbering: "1",
    header: running-head,
    footer: context if is-on-this-page(last-heading(heading.where(level: 2))) {
      align(center, text(size: 9.5pt, counter(page).display()))
    },
  )
  set text(font: "Libertinus Serif", size: 11pt, lang: lang, region: if region != "" { region })
  set par(justify: true, leading: 0.62em, spacing: 1.1em)
  set list(indent: 0.6em)
  set enum(indent: 0.3em)
  set footnote.entry(separator: line(length: 25%, stroke: hairline), indent: 0pt)
  // A footnote is set outside its chapter, whose rules therefore do not reach it.
  show footnote.entry: it => context {
    let mark = query(selector(<page>).before(it.note.location())).at(-1, default: none)
    if mark == none { it } else { resolve-links(mark.value.page, mark.value.address, it) }
  }
  show math.equation: set text(size: 0.96em, weight: 400)
  show link: set text(fill: accent)
  show heading: set par(justify: false)
  show heading: set text(weight: "semibold", hyphenate: false)
  show heading.where(level: 3): set text(size: 14pt)
  show heading.where(level: 3): set block(above: 1.7em, below: 0.85em)
  show heading.where(level: 4): set text(size: 12pt)
  show heading: it => block(sticky: true, {
    if it.numbering != none { text(fill: accent, counter(heading).display(it.numbering)) + h(0.8em) }
    it.body
  })
  // The opening of a chapter, or of the contents, the glossary or the bibliography
  show divisions: it => block(below: 0pt, inset: (top: 0.55in), width: 100%, {
    if it.numbering != none { text(size: 44pt, weight: "regular", fill: accent, counter(heading).display(it.numbering)) }
    block(above: 16pt, below: 13pt, text(size: 25pt, it.body))
    line(length: 100%, stroke: 0.8pt + accent)
    v(14pt)
  })
  body
}

// Code is set smaller, down to a limit, so that its longest line fits. A longer line wraps.
#let listing(it) = layout(column => {
  let longest = calc.max(1, ..it.lines.map(line => line.text.clusters().len()))
  set text(size: calc.max(6.5pt, calc.min(7.8pt, column.width / longest / 0.605)))
  set par(justify: false, leading: 0.62em)
  let is-output = it.lang == none
  align(left, block(
    width: 100%, breakable: it.lines.len() > 12, inset: (y: if is-output { 2pt } else { 6pt }), outset: (x: 6pt),
    fill: if not is-output { panel }, stroke: if is-output { (left: 1.5pt + hairline.paint) },
    it.lines.join(linebreak()),
  ))
})

#let anchored(body) = {
  show figure: set figure(placement: none)
  body
}

#let chapter(number, title, subtitle, body) = {
  for kind in ("fig", "tbl", "lst") { counter(figure.where(kind: "quarto-float-" + kind)).update(0) }
  counter(math.equation).update(0)
  counter(footnote).update(0)
  heading(level: 2, numbering: if number != none { (..) => number }, title)
  block(above: 0pt, below: 2.2em, par(justify: false, text(size: 13pt, style: "italic", fill: muted, subtitle)))

  set heading(numbering: (..n) => numbered(number, n.pos().slice(2).map(str).join(".")))
  set figure(numbering: n => numbered(number, n), gap: 0.9em)
  show figure: set block(spacing: 1.4em)
  // A figure floats, so that one which does not fit leaves no gap. It never comes before its text.
  show figure.where(kind: "quarto-float-fig"): set figure(placement: bottom)
  show figure: anchored
  show figure.where(kind: "quarto-float-tbl"): it => context {
    show figure: set block(breakable: true)
    block(breakable: measure(it.body, width: 5.6in).height > 4in, it)
  }
  show figure.caption: it => block(sticky: it.position == top, align(left, text(size: 9.5pt)[
    #text(weight: "semibold", fill: accent)[#it.supplement #context it.counter.display(it.numbering)]#h(0.6em)#it.body
  ]))
  set table(inset: (x: 5pt, y: 3.5pt), stroke: none)
  set table.hline(stroke: hairline)
  show table: set text(size: 9pt, number-width: "tabular")
  show table: set par(justify: false)
  show table.cell.where(y: 0): set text(weight: "semibold")
  show table: it => context block(stroke: (y: 0.7pt), breakable: measure(it, width: 5.6in).height > 4in, it)
  show raw.where(block: true): set block(fill: none, inset: 0pt) // Quarto gives it a panel
  show raw.where(block: true): listing
  show raw.where(block: false): set text(size: 1.03em)
  show math.equation.where(block: true): it => layout(column => {
    let spare = if it.numbering == none { 0pt } else { 3.2em.to-absolute() }
    let width = measure(math.equation(math.display(it.body))).width
    set text(size: 1em * calc.min(1, (column.width - spare) / (width + 0.01pt)))
    it
  })
  body
}

// Typst writes "(2017, )" for a date with no month, and takes BibTeX's "and others" for a name.
#let tidy-entries(entries) = {
  show ", )": ")"
  show ", & others": ", et al"
  entries
}

// What blocks.lua and the engine write

#let diagram(file, alt, ..limits) = picture(image.with(file, alt: alt), ..limits)
#let file-name(name) = block(sticky: true, below: 4pt, width: 100%, align(right, text(size: 8.5pt, fill: muted, emph(name))))
#let margin-note(body) = block(inset: (x: 2em), text(size: 9.5pt, fill: muted, body))
#let takeaway(body) = block(
  breakable: false, spacing: 1.3em, inset: (left: 10pt, y: 3pt), stroke: (left: 2pt + accent), text(weight: "semibold", body),
)
#let key-equation(body) = block(breakable: false, width: 100%, spacing: 1.2em, inset: (y: 7pt), stroke: (y: hairline), body)
#let equation-name(body) = text(size: 10pt, fill: accent, body)
#let concept-question(body) = block(breakable: false, width: 100%, spacing: 1.3em, inset: 10pt, radius: 3pt, stroke: hairline, text(size: 10pt, body))

// In place of Quarto's, which cannot break across pages. Its numbered callouts rely on this nesting.
#let callout(body: [], title: [], icon_color: accent, ..colours) = block(
  width: 100%, spacing: 1.3em, inset: (left: 14pt, y: 3pt), stroke: (left: 0.8pt + icon_color.darken(15%).desaturate(45%)),
  block(sticky: true, below: 0.8em, block[#text(weight: "semibold", fill: icon_color.darken(45%), title) ]) + block(width: 100%, text(size: 10pt, anchored(body))),
)
