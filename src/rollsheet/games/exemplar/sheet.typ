// A page from a classical book. Each tier shows the level bought, then the total to use.
#import "parts.typ": *
#import "fighting.typ": other-gear, weapons, weapons-of

#let ink = rgb("#3d2462")
#let rule = line(length: 100%, stroke: 0.6pt + ink)
#let theme = (
  accent: ink,
  tint: rgb("#ece8f2"),
  title: words => block(inset: (bottom: 2pt), grid(
    columns: (1fr, auto, 1fr),
    column-gutter: 2.5mm,
    align: horizon + center,
    rule, text(size: 11pt, fill: ink, strong(caps(words))), rule,
  )),
  not-on-cards: ("budget", "points_spent", "experience", "Story"),
)

#let attribute(group) = block(width: 100%, fill: theme.tint, inset: (x: 2pt, y: 4.2pt), [
  #strong(group.name) #aside(if group.continued { "continued" } else { group.note }) #h(1fr) #score(group)
])

#let tier = skill-row.with(numbers: skill => text(size: 8pt, fill: soft, skill.bought) + h(7pt) + strong(skill.value))

#let sheet(c) = {
  block(width: 100%, inset: (bottom: 2.4pt), stroke: (bottom: 1.4pt + ink), block(width: 100%, inset: (bottom: if c.blank { 0mm } else { 3.5mm }), stroke: (bottom: 0.4pt + ink), {
    set align(center)
    place(right, stamps(c))
    block(below: 3.5mm, text(size: 12pt, fill: ink, caps("— " + c.game + " —")))
    name-plate(c, size: 25pt, rule: none)
  }))
  let body = ("native_language", "weight_lb", "carry_lb", "lift_lb", "walk", "sprint")
  // The budget and what is left of it say what has been spent.
  let others = except(c.facts, ..body, ..if not c.blank { ("points_spent",) })
  block(above: 3.5mm, fields(c, only(c.facts, ..body)) + fields(c, others + c.budgets, across: 9))
  section(c, "Attributes and skills")
  block(above: 1mm, below: 2mm, width: 100%, sticky: true, align(center, aside("Skill, subskill and specialty: the level bought, then in bold the total to use")))
  attribute-flow(c.groups, attribute, row: tier, spare: if c.blank { 4 } else { int(not c.tight) }, height: if c.blank { 5.6mm } else { 4.5mm })
  if weapons-of(c).len() > 0 { weapons(c) }
  let kinds = ("Advantages", "Disadvantages", "Equipment")
  let items(title) = if title == "Equipment" { other-gear(c) } else { items-of(c, title) }
  beside(..kinds.map(title => listing(c, title, items: items(title), lines: 4, spare: 0, height: if c.blank { 5.8mm } else { 4.7mm })))
  listings(c, except(c.listings, ..kinds))
  passages(c, c.passages)
}
