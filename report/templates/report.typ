#let colours = (
$for(colours/pairs)$
  $it.key$: rgb("$it.value$"),
$endfor$
)
#set document(title: [$title$])
#set page(paper: "a4", margin: 2.5cm, numbering: "1")
#set text(font: "New Computer Modern", size: 10pt, lang: "en")
#set par(justify: true, leading: 0.55em, spacing: 0.9em)
#set smartquote(enabled: false)
#set math.cases(gap: 0.4em)
#set table(stroke: none, inset: (x: 6pt, y: 3pt))
#set table.hline(stroke: 0.4pt)
#show raw: set text(size: 1.05em)
#show link: set text(fill: colours.link)
#show heading: set par(justify: false)
#show heading: set block(above: 1.7em, below: 0.9em)
#show heading.where(level: 1): it => pagebreak(weak: true) + text(size: 20pt, it)
#show heading.where(level: 2): set text(size: 14pt)
#show heading.where(level: 3): set text(size: 12pt)
#show outline.entry.where(level: 1): it => block(above: 1.2em, sticky: true, text(size: 11pt, strong(it)))
#show outline.entry.where(level: 2): it => block(above: 0.9em, strong(it))

// A term that is wider than the line is scaled down to it.
#let fit(large: false, term) = context {
  let styled = {
    show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
    if large { math.equation(math.display(term)) } else { term }
  }
  let width = measure(styled).width
  if width > 12.8cm { box(scale(12.8cm / width * 100%, reflow: true, box(width: width + 1pt, styled))) } else { styled }
}
#let ragged(size, body) = block(width: 100%, { set par(justify: false); set text(size: size); body })
#let opening(body) = {
  body
$if(contents)$
  heading(level: 2, outlined: false)[Contents]
  text(size: 9pt, columns(2, outline(title: none, indent: 0.6em)))
$endif$
}
#let formula(body) = { set par(hanging-indent: 1.5em, leading: 0.6em); ragged(10pt, body) }
#let given = formula
#let finding(body) = ragged(9pt, body)
#let remark(body) = ragged(8pt, text(fill: colours.faint, body))
#let byline(body) = block(sticky: true, ragged(9pt, body))
#let minor(body) = block(sticky: true, above: 1.4em, text(weight: "bold", body))
#let legend(body) = pad(x: 1cm, align(center, text(size: 9pt, body)))
#let tabletitle(body) = block(sticky: true, above: 1.4em, width: 100%, legend(body))
#let exhibit(body) = block(breakable: false, width: 100%, spacing: 1.4em, align(center, body))
#let longrows(body) = align(center, block(stroke: (y: 0.7pt), { set par(justify: false); set text(size: 9pt); body }))
#let shortrows(body) = block(breakable: false, width: 100%, longrows(body))
#let step(number, verdict, body) = block(breakable: false, spacing: 1em, grid(
  columns: (0.9cm, 13.5cm, 1fr),
  text(size: 8pt, fill: colours.faint, number),
  { set par(justify: false, spacing: 0.55em); set block(spacing: 0.55em); body },
  align(right, text(size: 9pt, verdict)),
))
#let statement(verdict, body) = block(fill: colours.shade, inset: 6pt, breakable: false, grid(
  columns: (13.9cm, 1fr), align: (left + horizon, right + horizon), body, text(size: 9pt, verdict),
))

#align(center, block(above: 0pt, below: 1.2cm, inset: (top: 1.2cm), text(size: 17pt)[$title$]))

$body$
