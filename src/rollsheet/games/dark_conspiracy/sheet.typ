// A case file: skills under their attributes, a place to mark wounds, and weapons by range band.
#import "parts.typ": *
#import "fighting.typ": figure-of, has, weapon-table
#import "tracks.typ": tracks

#let theme = (
  label: typed,
  own-tracks: true,
  named-on-cards: ("Contacts", "Pulling Strings"),
  in-a-fight: ("unarmed_damage",),
  not-on-cards: ("initiative", "terms", "resource_points", "hits_head", "hits_chest", "hits_other", "Careers"),
  title: words => block(width: 100%, stroke: (bottom: 1.6pt + black), inset: (bottom: 3.5pt), text(size: 10.5pt, strong(typed(words)))),
)

#let attribute(group) = block(width: 100%, fill: luma(232), stroke: (left: 2.5pt + black), inset: (left: 5pt, right: 2pt, y: 4pt), [
  #strong(group.name) #aside(if group.continued { "continued" } else { group.note }) #h(1fr) #score(group, size: 11pt)
])

#let hits = ("hits_head", "hits_chest", "hits_other")

#let bands = ("short", "medium", "long", "extreme")

// A weapon with no ranges has its roll to hit across all four columns.
#let weapons(c, armed) = weapon-table(
  c,
  (1fr, ..(23mm,) * bands.len()),
  ("Accuracy at each range", "Short", "Medium", "Long", "Extreme"),
  armed.map(item => {
    let figures = stats-in-words(except(item.stats, ..bands, ..if has(item, "short") { ("ranges",) }))
    let accuracy(band) = [#for stat in only(item.stats, band) [#strong(stat.value) #aside(stat.name.replace(regex("^\w+ "), ""))]]
    (
      [#text(weight: "semibold", item.name) #h(4pt) #aside(item.note) #figures],
      ..if has(item, "short") { bands.map(accuracy) } else {
        (grid.cell(colspan: bands.len())[#figure-of(item, "skill") #strong(figure-of(item, "to_hit"))],)
      },
    )
  }),
)

#let sheet(c) = {
  set text(size: 9.5pt)
  block(below: 4mm)[
    #box(fill: black, inset: (x: 7pt, y: 5pt), text(size: 14pt, fill: white, strong(typed(upper(c.game)))))
    #h(2mm) #label-of(c, "Subject file") #h(1fr) #stamps(c)
  ]
  name-plate(c, size: 21pt)
  let action = ("initiative", "unarmed_damage", "load_kg", "throw_m", "weight_kg", "resource_points")
  block(above: 3.5mm, fields(c, except(c.facts, ..hits, ..action) + c.budgets) + fields(c, only(c.facts, ..action)))
  block(above: 3.5mm, attribute-flow(c.groups, attribute, across: 4, spare: if c.blank { 4 } else { int(not c.tight) }, height: if c.blank { 5.6mm } else { 5mm }))
  section(c, "Hits and wounds")
  tracks(c, above: 0pt)
  let gear = items-of(c, "Equipment")
  // Initiative has its box above.
  weapons(c + (rolls: except(c.rolls, "initiative")), gear.filter(item => has(item, "damage", "short")))
  let carried = gear.filter(item => not has(item, "damage", "short"))
  let owned = items-of(c, "Careers").len() + carried.len()
  let known = items-of(c, "Contacts").len() + items-of(c, "Pulling Strings").len()
  // A long life gives up its lines to write on, and its loose end goes under the shorter column.
  let long = owned + known > 14
  let list = listing.with(c, height: if c.blank { 6mm } else if long { 4.2mm } else { 4.8mm }, lines: if c.blank { 5 } else { 0 }, spare: if long { 0 } else { 1 })
  let loose-end = passages(c, only(c.passages, "Loose end"))
  set text(size: 8.5pt) if long
  beside(
    widths: (2fr, 3fr),
    list("Careers") + list("Equipment", items: carried, spare: calc.clamp(known - owned - 4, 1, 8)) + if owned + 1 < known { loose-end },
    list("Contacts") + list("Pulling Strings") + if owned + 1 >= known { loose-end },
  )
  listings(c, except(c.listings, "Careers", "Equipment", "Contacts", "Pulling Strings"))
  passages(c, except(c.passages, "Loose end"))
}
