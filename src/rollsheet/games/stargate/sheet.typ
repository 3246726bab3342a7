// A personnel file: each attribute with its snap, over its skills.
#import "parts.typ": *
#import "fighting.typ": other-gear, weapons
#import "tracks.typ": tracks

#let navy = rgb("#16324f")
#let theme = (
  accent: navy,
  tint: rgb("#e4eaf0"),
  label: typed,
  title: words => block(width: 100%, fill: rgb("#e4eaf0"), stroke: (left: 3pt + navy), inset: (x: 6pt, y: 4pt), text(size: 10.5pt, strong(typed(words)))),
  own-tracks: true,
  not-on-cards: ("template", "experience"),
  in-a-fight: ("move",),
)

#let ring = box(width: 21mm, height: 21mm, {
  place(center + horizon, circle(radius: 9.6mm, stroke: 1.3pt + navy))
  place(center + horizon, circle(radius: 7.9mm, stroke: (paint: navy, thickness: 1.1mm, dash: (0.5pt, 3.1pt))))
  place(center + horizon, circle(radius: 6.8mm, stroke: 0.7pt + navy))
  for step in range(9) {
    place(center + horizon, rotate(step * 40deg, move(dy: -9.2mm, polygon(fill: navy, (0mm, 0mm), (3mm, 0mm), (1.5mm, 2.6mm)))))
  }
})

#let attribute(group) = grid.cell(stroke: (top: 2pt + navy, bottom: firm), fill: theme.tint, inset: (x: 4pt, y: 5pt), {
  grid(
    columns: (1fr, auto),
    align: horizon,
    text(size: 14pt, strong(group.name)),
    if group.value == "" { box(width: 17mm, height: 8mm, fill: white, stroke: 0.5pt) } else { text(size: 18pt, strong(group.value)) },
  )
  block(above: 2mm, if group.note == "" { v(4mm) } else { emph(group.note) })
})

// A skill with plus skills is rolled at more than its rating.
#let rated = skill-row.with(numbers: skill => [#if skill.bought != "" { aside("rated " + skill.bought) + h(4pt) }#strong(skill.value)])

#let written = ("Description", "Personality", "Background", "Objectives", "Connections", "Quote")

#let sheet(c) = {
  grid(columns: (1fr, auto), column-gutter: gap, align: horizon, {
    block(below: 4mm)[#text(size: 13pt, fill: navy, strong(typed(upper(c.game)))) #h(2mm) #label-of(c, "Personnel file") #stamps(c)]
    name-plate(c)
  }, ring)
  let personal = (template: "Template", species: "Species", gender: "Gender", age: "Age", height_cm: "Height", weight_kg: "Weight")
  let budgets = if c.blank { () } else { c.budgets }
  let own = personal.pairs().map(((key, name)) => fact(c, key, name))
  block(above: 3mm, fields(c, own + except(c.facts, ..personal.keys()) + budgets, across: 8))
  attribute-columns(c.groups, attribute, across: if c.groups.len() == 4 { 4 } else { 3 }, row: rated, lines: if c.blank { 6 } else if c.tight { 1 } else if c.groups.len() > 4 { 4 } else { 7 }, spare: int(not c.tight))
  tracks(c)
  block(above: 1.5mm, aside("Health's boxes, in order: wounded, wounded twice, incapacitated, mortally wounded, dead."))
  weapons(c)
  let short = c.passages.filter(entry => entry.title in written and entry.text.len() < 700)
  let equipment = listing(c, "Equipment", items: other-gear(c), lines: if c.blank { 12 } else { 3 }, height: if c.blank { 5.8mm } else { 5.2mm })
  let person = for title in written {
    for entry in only(short, title) { passage(c, entry) }
    // Only a sheet that is still to be filled in has a heading for what is not written.
    if not c.finished and only(c.passages, title).len() == 0 { section(c, title) + ruled(1) }
  }
  if person == none { equipment } else { beside(widths: (2fr, 3fr), equipment, person) }
  listings(c, except(c.listings, "Equipment"))
  passages(c, c.passages.filter(entry => entry not in short))
}
