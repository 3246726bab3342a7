// The party's handout: who is in it, who is best at what, and what nobody has.
#import "parts.typ": *
#import "designs.typ": designs

#let job = json(bytes(sys.inputs.job))
#let most-across = 7

#set document(title: "The party")
#set page(paper: if job.paper == "a4" { "a4" } else { "us-letter" }, margin: (x: 13mm, top: 12mm, bottom: 15mm))
#set text(font: serif, size: 10pt, lang: "en", region: "gb", ligatures: false, hyphenate: false)
#set par(leading: 0.5em)
#set block(spacing: 0pt)
#show heading: it => it.body

#let rows(..cells) = grid(inset: (x: 3pt, y: 3.2pt), stroke: (bottom: hair), ..cells)

#let figure-of(party, cell) = if cell.best {
  grid.cell(fill: party.theme.tint, strong(cell.text + "*"))
} else { text(fill: if cell.held { black } else { soft }, cell.text) }

// A column for each member. A large party takes several tables of about equal width.
#let compared(party, title, strengths) = if strengths.len() > 0 {
  let count = party.members.len()
  for places in range(count).chunks(calc.ceil(count / calc.ceil(count / most-across))) {
    section(party, title)
    rows(
      columns: (42mm,) + (1fr,) * places.len(),
      align: (x, _) => horizon + if x == 0 { left } else { center },
      grid.header([], ..places.map(place => text(size: 9pt, weight: "semibold", party.members.at(place).name))),
      ..strengths.map(each => (
        pad(left: calc.min(each.depth, 4) * 3mm, each.name),
        ..places.map(place => figure-of(party, each.cells.at(place))),
      )).flatten(),
    )
  }
}

#for (party, design) in job.parties.zip(designs) {
  party.theme = plain + design.theme
  let key = ("* the best in the party",) * int(party.members.len() > 1) + ("(in brackets) not learnt",) * int(party.stand-ins)
  set page(footer: text(size: 7.5pt, fill: soft)[#key.join(" · ") #h(1fr) Rollsheet · #context counter(page).display()])
  name-plate((blank: false, portrait: none, name: "The party", summary: party.game))
  section(party, "Members")
  rows(columns: (42mm, 1fr), ..party.members.map(each => (strong(each.name), each.summary)).flatten())
  compared(party, "Attributes", party.attributes)
  compared(party, "Skills", party.skills)
  for (title, words) in (("Nobody has", party.lacking.join(", ")), ("Pooled", party.pooled.join(linebreak()))) {
    if words != none { passage(party, (title: title, text: words, private: false)) }
  }
  pagebreak(weak: true)
}
