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
#show outline.entry.where(level: 1): it => block(above: 1.2em, sticky: true, text(size: 11pt, weight: "bold", it))
#show outline.entry.where(level: 2): it => block(above: 0.9em, sticky: true, text(weight: "bold", it))

#show math.equation: set text(top-edge: "bounds", bottom-edge: "bounds")
// As one atom, so that no line ends inside it. A box would lose the baseline.
#let term(large: false, body) = math.equation(math.attach(if large { math.display(body) } else { body }))
// A term that is wider than the line is scaled down to it.
#let fit(large: false, body) = context {
  let styled = term(large: large, body)
  let width = measure(styled).width
  if width > 12.8cm { box(scale(12.8cm / width * 100%, reflow: true, box(width: width + 1pt, styled))) } else { styled }
}
#let ragged(size, body) = block(width: 100%, { set par(justify: false); set text(size: size); body })
$if(contents)$
#let opening(body) = {
  page(numbering: none, v(6cm) + align(center, text(size: 25pt)[$title$]) + v(1cm) + pad(x: 2.5cm, body))
  heading(level: 2, outlined: false)[Contents]
  text(size: 9pt, columns(2, outline(title: none, indent: 0.6em)))
}
$else$
#let opening(body) = align(center, block(below: 1.2cm, inset: (top: 1.2cm), text(size: 17pt)[$title$])) + body
$endif$
#let formula(body) = { set par(hanging-indent: 1.5em, leading: 0.6em); ragged(10pt, body) }
#let lead(body) = block(above: 1.2em, sticky: true, body)
#let given(body) = block(sticky: true, formula(body))
#let finding(body) = ragged(9pt, body)
#let remark(body) = ragged(8pt, text(fill: colours.faint, body))
#let byline(body) = block(sticky: true, ragged(9pt, body))
#let minor(body) = block(sticky: true, above: 1.4em, text(weight: "bold", body))
#let legend(body) = pad(x: 1cm, align(center, text(size: 9pt, body)))
#let tabletitle(body) = block(sticky: true, above: 1.4em, width: 100%, legend(body))
// Only a tall figure floats: Typst would move any float to the foot of a page, below the next result.
#let exhibit(body) = context {
  let whole = block(breakable: false, width: 16cm, spacing: 1.4em, align(center, body))
  if measure(whole).height > 11cm { place(bottom, float: true, clearance: 1.4em, whole) } else { whole }
}
#let longrows(body) = align(center, block(stroke: (y: 0.7pt), { set par(justify: false); set text(size: 9pt); body }))
#let comparisons(body) = body
#let shortrows(body) = block(breakable: false, width: 100%, longrows(body))
#let beside(offset, body) = box(width: 0pt, move(dx: offset, box(width: 2cm, body)))
#let verdict-at(offset, verdict) = beside(offset - 2cm, align(right, text(size: 9pt, fill: black, verdict)))
#let step-margins(number, verdict) = {
  beside(-0.9cm, text(size: 8pt, fill: colours.faint, number)) + verdict-at(15.1cm, verdict) + sym.wj
}
#let step(body) = block(breakable: false, spacing: 1em, inset: (left: 0.9cm, right: 1.6cm), {
  set par(justify: false, spacing: 0.55em)
  set block(spacing: 0.55em)
  body
})
#let statement-margins(verdict) = verdict-at(16cm - 12pt, verdict) + sym.wj
#let statement(body) = block(fill: colours.shade, inset: (rest: 6pt, right: 1.9cm), breakable: false, body)

$if(contents)$
// Each chapter is named at the head of every page but its first.
#set page(header: context {
  let chapters = query(heading.where(level: 2)).filter(chapter => chapter.location().page() <= here().page())
  if chapters != () and chapters.last().location().page() < here().page() {
    align(center, text(size: 8pt, fill: colours.faint, chapters.last().body))
  }
})
$endif$

$body$
