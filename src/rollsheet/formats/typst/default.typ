// The sheet of a game that has no design of its own, and the shortest example of a design.
#import "parts.typ": *
#import "fighting.typ": other-gear, weapons, weapons-of

#let theme = (:)

#let sheet(c) = {
  block(below: 3mm)[#strong(caps(c.game)) #h(1fr) #stamps(c)]
  name-plate(c)
  block(above: 4mm, fields(c, c.facts + c.budgets))
  if c.attributes.len() > 0 {
    section(c, "Attributes")
    fields(c, c.attributes, across: 7, all: true)
  }
  let skilled = c.groups.filter(group => group.skills.len() > 0)
  for group in skilled {
    section(c, group.name)
    skill-columns(group.skills, lines: 2)
  }
  if skilled.len() == 0 {
    section(c, "Skills")
    skill-columns((), lines: 10)
  }
  if weapons-of(c).len() > 0 { weapons(c) }
  listing(c, "Equipment", items: other-gear(c), lines: 4)
  listings(c, except(c.listings, "Equipment"))
  passages(c, c.passages)
}
