// What the books and the slides share. markup.py writes calls to these functions.

#let settings = json("settings.json")
#let (lang, ..region) = settings.code.split("@").first().split("_")
#let chinese = settings.typography == "chinese"

#let blue = rgb("#00629a")
#let orange = rgb("#b04a00")
#let green = rgb("#00704f")
#let grey = luma(90)

// In Chinese, these marks come from the Chinese font. The apostrophe does not: it occurs in Latin words.
#let family(latin, han) = (if chinese { (name: latin, covers: regex("[^“”—…·]")) } else { latin }, han)
#let serif = family("Libertinus Serif", "Noto Serif CJK SC")
#let sans = family("Noto Sans", "Noto Sans CJK SC")

#let fill-in(pattern, numerals, number) = pattern.replace("{number}", numbering(numerals, int(number)))
#let chapter-name(number) = fill-in(settings.chapter, settings.chapter_numerals, number)

#let basics(body) = {
  // A fixed date keeps the file the same from one build to the next.
  set document(title: settings.title, author: settings.author, date: datetime(year: 2026, month: 12, day: 25))
  set text(lang: lang, region: region.find(part => part.len() == 2))
  show math.equation: set text(font: ("New Computer Modern Math", "Noto Serif CJK SC"), weight: 400)
  show raw: set text(font: ("DejaVu Sans Mono", "Noto Sans CJK SC"))
  show link: set text(blue)
  body
}

#let unindented(body) = { set par(first-line-indent: 0pt); body }
#let continued(body) = par(first-line-indent: 0pt, body)
#let caption-number(body) = text(font: sans, weight: "bold", size: 0.92em, body) + h(0.3em)
#let untranslated(body) = text(orange, size: 0.8em, body)
#let rubric(body) = block(sticky: true, above: 1.2em, text(font: sans, weight: "bold", size: 0.9em, body))
#let citation(body) = block(spacing: 0.8em, {
  set par(first-line-indent: 0pt, hanging-indent: 1.5em, justify: false)
  text(size: 0.92em, body)
})
#let entry(body) = block(spacing: 0.85em, breakable: false, {
  set par(first-line-indent: 0pt, hanging-indent: 1.5em, justify: false)
  text(size: 0.92em, body)
})
#let equivalents(body) = text(grey, size: 0.92em)[\[#body\]]

// A short formula is not split between two lines.
#let formula(source, math-body) = {
  let equation = math.equation(alt: source, math-body.body)
  if source.len() < 28 { box(equation) } else { equation }
}

#let displayed(source, math-body, number, where, sizes: (1em,)) = block(width: 100%, layout(room => {
  let equation = math.equation.with(block: true, alt: source, math-body.body)
  let spare = room.width - if number == none { 0pt } else { 2 * (measure(number).width + 0.4em.to-absolute()) }
  let size = sizes.find(size => measure(text(size: size, equation())).width <= spare)
  assert(size != none, message: where + "this equation runs past the margin. Break it with aligned.")
  text(size: size, equation(numbering: if number != none { (..) => number }))
}))

#let listing(code, python, where) = block(
  width: 100%,
  inset: 0.55em,
  radius: 2pt,
  fill: if python { luma(246) },
  stroke: if not python { 0.5pt + luma(200) },
  breakable: code.split("\n").len() > 20,
  {
    set par(justify: false, first-line-indent: 0pt, leading: 0.55em)
    set text(size: 0.9em)
    layout(room => {
      for line in code.split("\n") {
        let fits = measure(raw(line)).width <= room.width
        assert(fits, message: where + "this line of code runs past the margin: " + line.trim())
      }
      raw(code, block: true, lang: if python { "python" })
    })
  },
)

// Paragraphs in a box are not indented, so they need more room between them than their lines have.
#let boxed-spacing = if chinese { 1.35em } else { 0.95em }

#let panel(kind, title, body) = {
  let colour = (theorem: orange, dated: orange, example: green, solution: green, question: grey).at(kind, default: blue)
  let plain = kind in ("solution", "question")
  block(
    width: 100%,
    above: if kind == "solution" { 0.7em } else { 1.3em },
    below: 1.3em,
    inset: (left: 0.8em, right: if plain { 0em } else { 0.8em }, y: if plain { 0.3em } else { 0.75em }),
    fill: if not plain { colour.lighten(94%) },
    stroke: (left: if plain { 0.6pt } else { 2pt } + colour),
    breakable: kind not in ("question", "theorem", "definition"),
    {
      set par(first-line-indent: 0pt, spacing: boxed-spacing)
      block(sticky: true, below: 0.8em, text(colour, font: sans, weight: "bold", size: 0.88em, title))
      body
    },
  )
}

#let proof(title, body) = block(width: 100%, above: 1.1em, below: 1.3em, {
  set par(first-line-indent: 0pt, spacing: boxed-spacing)
  [#text(font: sans, weight: "bold", size: 0.88em, title) #body#box()#h(1fr)#sym.wj#box(square(size: 0.45em, fill: grey))]
})

#let choices(..items) = enum(numbering: "a)", spacing: 0.75em, tight: false, ..items)
#let feedback(body) = block(above: 0.6em, text(grey, size: 0.9em, body))

#let picture(path, alt) = block(width: 100%, align(center, image(path, alt: alt, width: 96%)))
#let captioned(body) = block(width: 100%, align(left, unindented(text(size: 0.9em, body))))
#let illustration(pictures, caption, floats) = figure(
  pictures,
  caption: caption,
  numbering: none,
  placement: if floats { auto },
)

// Columns get their natural widths if they fit, and otherwise share what is left after their longest words.
#let tabular(rows, sides, longest, caption, where) = block(
  width: 100%,
  spacing: 1.4em,
  breakable: rows.len() > 14,
  {
    set par(justify: false, first-line-indent: 0pt, leading: 0.55em)
    if caption != none { block(sticky: true, below: 0.7em, captioned(caption)) }
    set text(size: 0.92em, hyphenate: false, number-width: "tabular")
    let rows = (rows.first().map(strong), ..rows.slice(1))
    layout(room => {
      let padding = 1em.to-absolute() + 0.1pt
      let natural = range(sides.len()).map(i => calc.max(..rows.map(row => measure(row.at(i)).width)) + padding)
      let least = longest.zip(natural).map(((word, most)) => calc.min(most, measure(strong(word)).width + padding))
      assert(least.sum() <= room.width, message: where + "this table runs past the margin.")
      let share = if natural.sum() <= room.width { 1 } else { (room.width - least.sum()) / (natural.sum() - least.sum()) }
      align(center, table(
        columns: least.zip(natural).map(((low, high)) => low + share * (high - low)),
        align: (x, y) => sides.at(x) + if y == 0 { bottom } else { top },
        inset: (x: 0.5em, y: 0.45em),
        stroke: (_, y) => if y > 1 and share < 1 { (top: 0.3pt + luma(200)) },
        table.hline(stroke: 0.8pt),
        table.header(..rows.first()),
        table.hline(stroke: 0.4pt),
        ..rows.slice(1).flatten(),
        table.hline(stroke: 0.8pt),
      ))
    })
  },
)
