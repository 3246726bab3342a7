// A service record: the UPP in a row of hexes, as on a subsector map.
#import "parts.typ": *
#import "fighting.typ": other-gear, weapons
#import "tracks.typ": tracks

#let red = rgb("#a31515")
#let theme = (
  accent: red,
  label: typed,
  own-tracks: true,
  title: words => block(width: 100%, inset: (bottom: 3.5pt), stroke: (bottom: 1pt + red), text(size: 11pt, strong(typed(words)))),
  not-on-cards: ("officer_rank", "setbacks"),
)

#let hex(digit) = box(width: 19mm, height: 16.4mm, {
  place(polygon.regular(vertices: 6, size: 19mm, stroke: 1.3pt + black))
  place(center + horizon, text(font: mono, size: 22pt, weight: "bold", digit))
})

#let characteristics(c) = {
  let digits = fact(c, "upp", "UPP").value.clusters()
  grid(
    columns: (1fr,) * calc.min(c.attributes.len(), 8),
    row-gutter: 3mm,
    align: center,
    ..c.attributes.enumerate().map(((place, stat)) => {
      block(hex(if place < 6 { digits.at(place, default: "") } else { stat.value }))
      block(above: 2mm)[#stat.name #strong(stat.value) #aside(stat.note)]
    }),
  )
}

#let sheet(c) = {
  block(width: 100%, inset: (bottom: 2.5mm), stroke: (bottom: 2.5pt + red), below: 4mm)[
    #text(font: mono, size: 15pt, weight: "bold", style: "italic", fill: red, upper(c.game))
    #h(1fr) #label-of(c, "Personal record") #stamps(c)
  ]
  name-plate(c)
  let service = (fact(c, "upp", "UPP"), fact(c, "career", "Career"), fact(c, "rank", "Rank"), fact(c, "homeworld", "Homeworld"))
  let money = (fact(c, "credits", "Credits"), fact(c, "pension", "Pension"))
  let others = except(c.facts, "upp", "career", "rank", "homeworld", "credits", "pension")
  block(above: 4mm, fields(c, service) + fields(c, others + c.budgets + money, across: 7))
  block(above: 5mm, characteristics(c))
  tracks(c)
  section(c, "Skills")
  skill-columns(all-skills(c), lines: if c.blank { 7 } else { 3 }, height: if c.blank { line-height } else { 5.8mm })
  weapons(c)
  let lined(title, items, least) = listing(c, title, items: items, lines: if c.blank { 7 } else { least })
  // A face that is longer than a rolled one needs the page's whole width.
  let face = c.passages.filter(each => each.title in ("Looks", "Manner", "Motive", "Connections"))
  if face.map(each => each.text.len()).sum(default: 0) > 600 { face = () }
  beside(lined("Equipment", other-gear(c), 4), lined("Loose ends", items-of(c, "Loose ends"), if face == () { 4 } else { 1 }) + passages(c, face))
  listings(c, except(c.listings, "Equipment", "Loose ends"))
  passages(c, c.passages.filter(each => each not in face))
}
